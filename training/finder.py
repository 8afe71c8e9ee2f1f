"""Trains the leaf finder: `python -m training.finder`.

It marks three things: leaf, the core of each blade, and the seam where two different leaves meet.
The pipeline grows a region from each core, then joins regions that no seam parts. So touching
leaves come apart while the leaflets of one leaf stay together.
"""

import argparse
from collections.abc import Callable

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from training.arrays import Array, Rng
from training.compose.camera import photographed
from training.compose.layouts import Layouts
from training.compose.paint import pick
from training.compose.scene import Scene
from training.compose.specimen import CORE, STALK
from training.compose.stock import Stock
from training.export import export_finder
from training.loop import Run, Scores, as_batch, half_precision, parse_run, train
from training.losses import dice_loss
from training.networks import Segmenter
from training.photos import train_split

SIZE = 256
SHARES = {
    ("potato-plantvillage", "late-blight"): 22.0,
    ("potato-plantvillage", "early-blight"): 10.0,
    ("potato-plantvillage", "healthy"): 8.0,
    ("potato-pld", "healthy"): 14.0,
    ("potato-pld", "*"): 10.0,
    ("tomato-plantvillage", "healthy"): 4.0,
    ("tomato-plantvillage", "*"): 8.0,
    ("apple-plantvillage", "healthy"): 7.0,
    ("apple-plantvillage", "*"): 5.0,
    ("coffee-bracol", "*"): 10.0,
}


def targets(scene: Scene) -> Array:
    """Leaf, core and seam, then where the leaf is thin, as four channels of 0 and 1."""
    three, five = np.ones((3, 3), np.uint8), np.ones((5, 5), np.uint8)
    # A stalk may be under a pixel wide, yet it is all that joins the leaflets.
    stalks = cv2.dilate(scene.owner * (scene.marks & STALK > 0), three)
    owner = np.where(scene.owner > 0, scene.owner, stalks)
    window = five if max(scene.areas, default=0) > 400 else three
    highest = cv2.dilate(owner, window)
    lowest = cv2.erode(np.where(owner > 0, owner, 255).astype(np.uint8), window)
    seam = highest > lowest
    core = (scene.marks & CORE > 0) & (cv2.dilate(seam.astype(np.uint8), window) == 0)
    leaf = (owner > 0).astype(np.uint8)
    thin = leaf > cv2.morphologyEx(leaf, cv2.MORPH_OPEN, np.ones((9, 9), np.uint8))
    return np.stack([leaf, core, seam, thin], -1).astype(np.uint8)


def example(rng: Rng, layouts: Layouts) -> tuple[Array, Array]:
    kind = rng.random()
    if kind < 0.13:
        across = pick(rng, (1, 1, 1, 2, 2, 4))
        scene = layouts.real_photos(rng, SIZE, across, (0.6, 1.35) if across == 1 else (0.6, 0.9))
    else:
        scene = layouts.leafless(rng, SIZE) if kind < 0.25 else layouts.tray(rng, SIZE)
    return photographed(rng, scene.pixels, 0.65), targets(scene)


def finder_loss(logits: Tensor, wanted: Tensor) -> Tensor:
    logits, wanted = logits.float().contiguous(), wanted.contiguous()
    # Stalks and narrow or tiny leaves have few pixels, but each one matters for the count.
    weights = (1 + 4 * wanted[:, 3], 1 + 2 * wanted[:, 3], None)
    leaf, core, seam = (
        functional.binary_cross_entropy_with_logits(logits[:, k], wanted[:, k], weights[k])
        for k in range(3)
    )
    return 2 * leaf + core + 6 * seam + 0.4 * dice_loss(logits[:, 2].sigmoid(), wanted[:, 2])


def train_finder(
    run: Run,
    network: Segmenter,
    draw: Callable[[Rng], tuple[Array, Array]],
    held_out: list[tuple[Array, Array]],
    loss: Callable[[Tensor, Tensor], Tensor] = finder_loss,
) -> None:
    def batch_loss(rng: Rng) -> Tensor:
        pixels, wanted = zip(*(draw(rng) for _ in range(8)), strict=True)
        with half_precision():
            logits = network(as_batch(list(pixels)))
        return loss(logits, as_batch(list(wanted)))

    def validate() -> Scores:
        found = torch.cat([network(as_batch([pixels]))[:, :3] > 0 for pixels, _ in held_out])
        wanted = as_batch([truth[..., :3] for _, truth in held_out]) > 0
        overlap = (found & wanted).sum((0, 2, 3)) / (found | wanted).sum((0, 2, 3))
        return dict(zip(("leaf_iou", "core_iou", "seam_iou"), overlap.tolist(), strict=True))

    train(run, network, batch_loss, validate)
    export_finder(network, run.folder)


def main() -> None:
    run = parse_run("finder", 11000, 3e-3, argparse.ArgumentParser(description=__doc__))
    photos = train_split()
    layouts = Layouts(Stock([photo for photo in photos if not photo.held_out], SHARES))
    unseen = Layouts(Stock([photo for photo in photos if photo.held_out], SHARES))
    held_out = [example(np.random.default_rng(seed), unseen) for seed in range(120)]
    train_finder(run, Segmenter(3), lambda rng: example(rng, layouts), held_out)


if __name__ == "__main__":
    main()
