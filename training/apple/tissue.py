"""Trains the apple model's tissue and diagnosis network: `python -m training.apple.tissue`."""

import argparse
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from training.apple.export import export_apple
from training.apple.network import AppleNetwork, Reading, enlarged, evidence
from training.apple.photos import ATLDSD, DIAGNOSES, NAME_SHIFT, PLANTVILLAGE, apple_photos
from training.apple.scenes import AppleLayouts, AppleStock, partly_cover, photographed_outdoors
from training.arrays import Array, Rng
from training.compose.paint import pick
from training.compose.specimen import load_specimens
from training.diagnosis import fitted_temperature, on_black
from training.loop import DEVICE, Scores, as_batch, as_labels, half_precision, parse_run, train
from training.losses import dice_loss, tissue_loss
from training.photos import ANYTHING, BACKGROUND, LESION
from training.scores import mask_scores
from training.tissue import tissue_of


class Example(NamedTuple):
    pixels: Array
    label: Array
    # How much each diagnosis is wanted. A composed leaf's add up to less than a real one's.
    diagnosis: Array


def diagnosis_of(label: Array, disease: str) -> Array:
    areas = np.bincount(label[label & ANYTHING == LESION] >> NAME_SHIFT, minlength=len(DIAGNOSES))
    shares = areas.astype(np.float32) ** 2
    shares[DIAGNOSES.index(disease)] += 1
    return np.asarray(shares / shares.sum())


def example(rng: Rng, layouts: AppleLayouts, size: int) -> Example:
    stock, composed = layouts.stock, rng.random() < 0.58
    photo = pick(rng, stock.healthy) if composed and rng.random() < 0.85 else stock.photo(rng)
    leaf = stock.with_diseases(rng, photo) if composed else stock.specimens[photo]
    own_ground = rng.random() < (0.55 if composed else 0.85)
    scene = layouts.around(rng, photo, size) if own_ground else layouts.elsewhere(rng, size)[0]
    layouts.in_front(rng, scene, leaf, rng.uniform(0.72, 1.05), 0.02, own_ground)
    if composed and rng.random() < 0.15:
        partly_cover(rng, scene)
    pixels = photographed_outdoors(rng, scene.pixels, 0.45)
    # The diagnosis is made on black, so that the paper cannot give the class away.
    if rng.random() < (0.03 if composed else 0.4):
        outline = (scene.marks != BACKGROUND).astype(np.uint8) * 255
        pixels = on_black(pixels, pick(rng, (cv2.erode, cv2.dilate))(outline, np.ones((2, 2))))
    return Example(
        pixels, scene.marks, diagnosis_of(scene.marks, photo.disease) * (0.05 if composed else 1)
    )


def naming_loss(logits: Tensor, label: Tensor) -> Tensor:
    """A disease's weight on a leaf grows only slowly with its area, since some stay small."""
    # Halving by slices shifts a label by half a pixel, which a lesion's name can bear.
    label = label[:, ::2, ::2]
    names = torch.where(label & ANYTHING == LESION, label >> NAME_SHIFT, 0).long()
    wrong = functional.cross_entropy(
        enlarged(logits, 2).contiguous(), names - 1, reduction="none", ignore_index=-1
    )
    blank, names = torch.zeros(len(label), len(DIAGNOSES), device=DEVICE), names.flatten(1)
    areas = blank.scatter_add(1, names, (names > 0).float())
    sums = blank.scatter_add(1, names, wrong.flatten(1))
    return (sums / (areas + 1) ** 0.75).sum() / ((areas**0.25).sum() + 1)


def small_lesion_loss(logits: Tensor, label: Tensor) -> Tensor:
    """Dice leaf by leaf. Over a whole batch, the composed leaves would drown the real spots."""
    chance, is_lesion = logits.float().softmax(1)[:, 2], label == LESION
    decided = chance * (is_lesion | (label & LESION == 0))
    return torch.stack(list(map(dice_loss, decided, is_lesion.float()))).mean()


def diagnosis_logits(reading: Reading, label: Tensor) -> Tensor:
    lesion = reading.tissue.detach().float().softmax(1)[:, 2:]
    return evidence(reading, (label != BACKGROUND)[:, None].float(), lesion).sum((2, 3))


def main() -> None:
    run = parse_run("apple-tissue", 11000, 2e-3, argparse.ArgumentParser(description=__doc__))
    photos = apple_photos()
    layouts = AppleLayouts(AppleStock([photo for photo in photos if not photo.held_out]))
    held_out = load_specimens([photo for photo in photos if photo.held_out])
    truth = torch.tensor([DIAGNOSES.index(photo.disease) for photo in held_out], device=DEVICE)
    network = AppleNetwork()

    def batch_loss(rng: Rng) -> Tensor:
        size, count = pick(rng, ((256, 8), (192, 12)), (4, 1))
        pixels, labels, diagnoses = zip(
            *(example(rng, layouts, size) for _ in range(count)), strict=True
        )
        label = as_labels(list(labels))
        with half_precision():
            reading = network.read(as_batch(list(pixels)))
        tissue = reading.tissue.float().contiguous()
        diagnosis = functional.cross_entropy(
            diagnosis_logits(reading._replace(tissue=tissue), label),
            as_labels(list(diagnoses)),
            label_smoothing=0.005,
        )
        return (
            tissue_loss(tissue, label & ANYTHING)
            + 0.25 * small_lesion_loss(tissue, label & ANYTHING)
            + 1.2 * naming_loss(reading.diseases, label)
            + 0.35 * diagnosis
        )

    @torch.no_grad()
    def held_out_logits() -> Tensor:
        def logits(pixels: Array, label: Array) -> Tensor:
            reading = network.read(as_batch([on_black(pixels, (label != BACKGROUND) * 255)]))
            return diagnosis_logits(reading, as_labels([label]))

        return torch.cat([logits(leaf.pixels, leaf.label) for leaf in held_out.values()])

    def validate() -> Scores:
        masked = [photo for photo in held_out if photo.source == ATLDSD]
        predicted = [tissue_of(network, photo.pixels()) for photo in masked]
        right = (held_out_logits().argmax(1) == truth).cpu().numpy()
        return mask_scores("apple", predicted, [photo.given_label() for photo in masked]) | {
            source: float(right[[photo.source == source for photo in held_out]].mean())
            for source in (ATLDSD, PLANTVILLAGE)
        }

    train(run, network, batch_loss, validate)
    export_apple(network, fitted_temperature(held_out_logits(), truth), run.folder)


if __name__ == "__main__":
    main()
