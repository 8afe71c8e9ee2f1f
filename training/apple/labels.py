"""Model-labels PlantVillage's apple leaves: `python -m training.apple.labels`.

They come with a class and a rough outline. The potato tissue network and each pixel's departure
from the leaf's own green mark the lesions, and where the two leave doubt the label stays open.
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
import torch

from training.apple.photos import ApplePhoto, apple_photos
from training.arrays import Array
from training.compose.paint import softened
from training.loop import DEVICE, as_batch, inherit
from training.networks import Segmenter
from training.photos import BACKGROUND, HEALTHY, LEAF, LESION, RUNS, Photo


def disc(width: int) -> Array:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (width, width))


def opened(mask: Array, width: int) -> Array:
    return np.asarray(cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, disc(width)) > 0)


def widened(mask: Array, width: int) -> Array:
    return np.asarray(cv2.dilate(mask.astype(np.uint8), disc(width)) > 0)


def above_surroundings(values: Array, blade: Array) -> Array:
    """Each value less the median of those around it, with the paper left out."""
    filled = np.where(blade, values, np.median(values[blade]))
    around = cv2.medianBlur(np.clip(filled, 0, 255).astype(np.uint8), 61)
    return np.asarray(values - around)


def lesion_score(photo: Photo, blade: Array, chance: Array) -> Array:
    """1 and above is lesion, and under a half is healthy."""
    pixels = softened(photo.pixels(), 1.2 if photo.disease == "scab" else 0.7) + 8
    red, green, blue = np.log(pixels).transpose(2, 0, 1)
    # Ratios of channels, because shade changes them little.
    browner = above_surroundings(128 + 250 * (red - green), blade) / 250
    if photo.disease != "scab":
        # Glare on a deep green is browner than the rest, yet still green.
        return np.asarray(
            browner / 0.26 * np.clip((red - green + 0.25) / 0.15, 0, 1) + 0.55 * chance
        )
    darker = -above_surroundings(40 * green, blade) / 40
    duller = above_surroundings(160 + 120 * (blue - green), blade) / 120
    # Glare is duller too, but lighter.
    smudge = np.clip(darker / 0.2, -1.5, 0.6) + np.clip(np.minimum(duller, darker) / 0.2, 0, 0.4)
    score = browner / 0.13 + smudge * np.clip(0.4 + browner / 0.05, 0, 1) + 0.4 * chance
    # The midrib is browner than the blade, but no darker.
    return np.asarray(np.minimum(score, 0.7 + darker / 0.1 + chance))


def model_label(photo: Photo, chances: Array) -> Array | None:
    """None where the given outline and the network disagree widely."""
    given, seen = photo.given_label() != BACKGROUND, chances[0] < 0.5
    if (given ^ seen).sum() > 0.2 * given.sum():
        return None
    # The given outlines are bitten, and take in the stalk, which apple-atldsd's leave out.
    blade = opened(given | seen, 11)
    sure = blade & given | opened(chances[0] < 0.1, 11)
    tissue = np.full(given.shape, HEALTHY, np.uint8)
    if photo.disease != "healthy":
        score = lesion_score(photo, sure, chances[2])
        inside = ~widened(~sure, 5)
        lesion = opened((score >= 1) & (inside | (chances[2] > 0.7)), 3)
        tissue[opened(score > 0.55, 3) | widened(lesion, 3) & (score > 0.55)] = LEAF
        tissue[lesion] = LESION
    label = np.where(sure, tissue, BACKGROUND)
    return np.where(blade & ~sure, tissue | BACKGROUND, label).astype(np.uint8)


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tissue", type=Path, default=RUNS / "tissue/weights.pt")
    network = Segmenter(3, pretrained=False)
    inherit(network, parser.parse_args().tissue)
    network.to(DEVICE).eval()
    for photo in apple_photos():
        if isinstance(photo, ApplePhoto) and photo.mask_kind != "full":
            chances = network(as_batch([photo.pixels()]))[0].softmax(0).cpu().numpy()
            if (label := model_label(photo, chances)) is not None:
                photo.model_label_path.parent.mkdir(parents=True, exist_ok=True)
                cv2.imwrite(str(photo.model_label_path), label)


if __name__ == "__main__":
    main()
