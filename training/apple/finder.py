"""Trains the apple model's finder: `python -m training.apple.finder`.

On a tray it marks every leaf, as the potato finder does. Among foliage it marks the leaf in front,
and a fourth map says which of the two it is looking at.
"""

import argparse

import numpy as np
from torch import Tensor
from torch.nn import functional

from training.apple.photos import apple_photos
from training.apple.scenes import AppleLayouts, AppleStock, partly_cover, photographed_outdoors
from training.arrays import Array, Rng
from training.compose.paint import pick
from training.compose.scene import Scene
from training.finder import SIZE, finder_loss, targets, train_finder
from training.loop import parse_run
from training.networks import Segmenter


def one_leaf(rng: Rng, layouts: AppleLayouts) -> tuple[Scene, bool]:
    stock, length = layouts.stock, rng.uniform(0.42, 1.1)
    if rng.random() < 0.68:
        photo = pick(rng, stock.orchard) if rng.random() < 0.6 else stock.photo(rng)
        leaf = stock.varied(rng, photo) if rng.random() < 0.3 else stock.specimens[photo]
        length = max(leaf.box[2:]) / leaf.label.shape[0] * rng.uniform(0.75, 1.25)
        scene = layouts.in_front(rng, layouts.around(rng, photo, SIZE), leaf, length, 0.06, True)
        orchard = photo in stock.orchard
    else:
        scene, orchard = layouts.elsewhere(rng, SIZE)
        layouts.in_front(rng, scene, stock.varied(rng, stock.photo(rng)), length, 0.06, False)
    if rng.random() < 0.08:
        partly_cover(rng, scene)
    return scene, orchard


def example(rng: Rng, layouts: AppleLayouts) -> tuple[Array, Array]:
    kind = rng.random()
    if kind < 0.7:
        scene, orchard = one_leaf(rng, layouts)
    else:
        scene, orchard = (layouts.leafless if kind < 0.74 else layouts.tray)(rng, SIZE), False
    wanted = np.dstack([targets(scene), np.full_like(scene.owner, orchard)])
    return photographed_outdoors(rng, scene.pixels, 0.5), wanted


def loss(logits: Tensor, wanted: Tensor) -> Tensor:
    orchard = functional.binary_cross_entropy_with_logits(logits[:, 3].float(), wanted[:, 4])
    return finder_loss(logits, wanted) + 0.15 * orchard


def main() -> None:
    run = parse_run("apple-finder", 4500, 1.5e-3, argparse.ArgumentParser(description=__doc__))
    photos = apple_photos()
    layouts = AppleLayouts(AppleStock([photo for photo in photos if not photo.held_out]))
    unseen = AppleLayouts(AppleStock([photo for photo in photos if photo.held_out]))
    held_out = [example(np.random.default_rng(seed), unseen) for seed in range(120)]
    train_finder(run, Segmenter(4), lambda rng: example(rng, layouts), held_out, loss)


if __name__ == "__main__":
    main()
