"""Trains the diagnosis network: `python -m training.diagnosis`.

It sees only the leaf, on black, because each class in PlantVillage has its own tint of paper.
"""

import argparse

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from training.arrays import Array, Rng
from training.compose.camera import photographed
from training.compose.early_blight import speckled, target_spotted
from training.compose.paint import log_uniform, pick
from training.compose.specimen import Specimen, load_specimens
from training.compose.stock import Stock
from training.compose.surfaces import other_green
from training.export import export_diagnosis
from training.loop import DEVICE, Scores, as_batch, half_precision, parse_run, train
from training.networks import Classifier
from training.photos import train_split

CLASSES = ("healthy", "early-blight", "late-blight")
SOURCES = ("potato-plantvillage", "potato-pld")


def on_black(pixels: Array, alpha: Array) -> Array:
    return np.asarray(np.maximum(pixels, 1) * (alpha[..., None] > 127))


def with_drawn_disease(
    rng: Rng, stock: Stock, leaf: Specimen, disease: str
) -> tuple[Specimen, str]:
    if rng.random() < 0.25:
        leaf = other_green(rng, leaf)
    if disease == "healthy" and rng.random() < 0.35:
        if rng.random() < 0.55:
            return pick(rng, (speckled, target_spotted))(rng, leaf), "early-blight"
    elif disease != "late-blight" or rng.random() < 0.92:
        return leaf, disease
    coverage = min(1, log_uniform(rng, 0.015, 1.6))
    return stock.symptoms.blighted(rng, leaf, coverage), "late-blight"


def example(rng: Rng, stock: Stock, size: int, finishing: bool) -> tuple[Array, int]:
    photo = stock.photo(rng)
    leaf, disease = stock.specimens[photo], photo.disease
    if not finishing or rng.random() < 0.3:
        leaf, disease = with_drawn_disease(rng, stock, leaf, disease)
    length, middle = size * rng.uniform(0.8, 1.1), size / 2
    placement = leaf.placement(middle, middle, length, rng.uniform(0, 360), rng.random() < 0.5)
    # PLD's photos were stretched square: shape must not give the source away.
    squeeze = rng.uniform(0.75, 1)
    placement[0] = placement[0] * squeeze + np.array([0, 0, middle * (1 - squeeze)])
    moved, _ = leaf.warped(placement, size, size)
    pixels = photographed(rng, cv2.cvtColor(moved, cv2.COLOR_RGBA2RGB), 0.3 if finishing else 0.7)
    return on_black(pixels, moved[..., 3]), CLASSES.index(disease)


def fitted_temperature(logits: Tensor, wanted: Tensor) -> float:
    # Bounded, since a validation set with no errors would drive it to zero.
    candidates = np.geomspace(0.4, 3, 60).tolist()
    return float(min(candidates, key=lambda t: functional.cross_entropy(logits / t, wanted).item()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=SOURCES, help="one source, to score on the other")
    parser.add_argument("--finish", action="store_true", help="a last round, nearer to real photos")
    run = parse_run("diagnosis", 6000, 2e-3, parser)
    only, finishing = parser.parse_args().only, parser.parse_args().finish
    sources = (only,) if only else SOURCES
    photos = [photo for photo in train_split() if photo.source in SOURCES]
    shares = {(source, disease): 1.0 for source in sources for disease in CLASSES}
    shares |= {(source, "healthy"): 1.4 for source in sources}
    if finishing:
        # PLD's leaves vary far more than PlantVillage's.
        shares |= {kind: 2 * share for kind, share in shares.items() if kind[0] == "potato-pld"}
    stock = Stock([photo for photo in photos if not photo.held_out], shares)
    held_out = load_specimens([photo for photo in photos if photo.held_out])
    truth = torch.tensor([CLASSES.index(photo.disease) for photo in held_out], device=DEVICE)
    network = Classifier(len(CLASSES))

    def batch_loss(rng: Rng) -> Tensor:
        size = pick(rng, (256, 224, 160), (3, 3, 1))
        pixels, wanted = zip(
            *(example(rng, stock, size, finishing) for _ in range(16)), strict=True
        )
        with half_precision():
            logits = network(as_batch(list(pixels)))
        return functional.cross_entropy(
            logits, torch.tensor(wanted, device=DEVICE), label_smoothing=0.03
        )

    @torch.no_grad()
    def held_out_logits() -> Tensor:
        pictures = (on_black(leaf.pixels, leaf.outline * 255) for leaf in held_out.values())
        return torch.cat([network(as_batch([picture])) for picture in pictures])

    def validate() -> Scores:
        right = (held_out_logits().argmax(1) == truth).cpu().numpy()
        return {s: float(right[[photo.source == s for photo in held_out]].mean()) for s in SOURCES}

    train(run, network, batch_loss, validate, encoder_share=0.3)
    own = [photo.source in sources for photo in held_out]
    export_diagnosis(network, fitted_temperature(held_out_logits()[own], truth[own]), run.folder)


if __name__ == "__main__":
    main()
