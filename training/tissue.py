"""Trains the tissue network (background, healthy, lesion): `python -m training.tissue`."""

import argparse
from pathlib import Path

import numpy as np
from torch import Tensor

from training.arrays import Array, Rng
from training.compose.camera import photographed
from training.compose.layouts import Layouts
from training.compose.paint import pick
from training.compose.stock import Stock
from training.export import export_tissue
from training.loop import Scores, as_batch, as_labels, half_precision, parse_run, train
from training.losses import tissue_loss
from training.networks import Segmenter
from training.photos import ANYTHING, CORRECTIONS, LESION, train_split
from training.scores import mask_scores

# Coffee is left out: it tests adapting to a crop that the network has never seen.
SHARES = {
    ("potato-plantvillage", "late-blight"): 42.0,
    ("potato-plantvillage", "early-blight"): 25.0,
    ("potato-plantvillage", "healthy"): 7.0,
    ("potato-pld", "healthy"): 17.0,
    ("potato-pld", "late-blight"): 5.0,
    ("potato-pld", "early-blight"): 0.5,
    ("tomato-plantvillage", "late-blight"): 2.0,
    ("tomato-plantvillage", "healthy"): 2.5,
    ("tomato-plantvillage", "*"): 0.5,
    ("apple-plantvillage", "healthy"): 2.5,
    (CORRECTIONS, "*"): 40.0,
}


def example(rng: Rng, layouts: Layouts, size: int) -> tuple[Array, Array]:
    if rng.random() < 0.03:
        scene = layouts.leafless(rng, size)
        return photographed(rng, scene.pixels), scene.marks
    real = rng.random() < 0.64
    scene = layouts.real_photos(rng, size, 1, (0.75, 1.02)) if real else layouts.close_up(rng, size)
    return photographed(rng, scene.pixels, 0.35 if real else 0.9), scene.marks & ANYTHING


def tissue_of(network: Segmenter, pixels: Array) -> Array:
    return np.asarray(1 << network(as_batch([pixels]))[0].cpu().numpy().argmax(0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corrections", type=Path, help="a lab's own leaves, with an index.csv")
    run = parse_run("tissue", 20000, 2e-3, parser)
    photos = train_split()
    if corrections := parser.parse_args().corrections:
        photos += train_split((CORRECTIONS,), corrections)
    layouts = Layouts(Stock([photo for photo in photos if not photo.held_out], SHARES))
    held_out = [photo for photo in photos if photo.held_out and photo.source.startswith("potato")]
    network = Segmenter(3)

    def batch_loss(rng: Rng) -> Tensor:
        # Small leaves get small crops in the pipeline, so the network learns several sizes.
        size, count = pick(rng, ((256, 8), (192, 10), (128, 16)), (8, 1, 1))
        pixels, labels = zip(*(example(rng, layouts, size) for _ in range(count)), strict=True)
        with half_precision():
            logits = network(as_batch(list(pixels)))
        return tissue_loss(logits, as_labels(list(labels)))

    def validate() -> Scores:
        scores: Scores = {}
        for disease in ("late-blight", "early-blight"):
            masked = [p for p in held_out if p.disease == disease and p.mask_kind == "full"]
            predicted = [tissue_of(network, photo.pixels()) for photo in masked]
            scores |= mask_scores(disease, predicted, [photo.given_label() for photo in masked])
        healthy = [
            tissue_of(network, photo.pixels()) for photo in held_out if photo.disease == "healthy"
        ]
        clean = [(mask == LESION).sum() <= 0.001 * (mask > 1).sum() for mask in healthy]
        return {**scores, "healthy_grade_0": float(np.mean(clean))}

    train(run, network, batch_loss, validate)
    export_tissue(network, run.folder)


if __name__ == "__main__":
    main()
