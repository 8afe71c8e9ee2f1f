"""Model-labels the photos that have no full mask: `python -m training.teacher`.

The teacher is a U-Net that also reads frozen DINOv2 features, which carry over between labs far
better than pixels do. It never contradicts a data set's own label, and where it is unsure the
label stays open.
"""

import argparse

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel

from training.arrays import Array, Rng
from training.loop import DEVICE, Scores, as_batch, as_labels, half_precision, parse_run, train
from training.losses import tissue_loss
from training.networks import ENCODER_WIDTHS, Segmenter
from training.photos import BACKGROUND, HEALTHY, LEAF, LESION, RUNS, Photo, train_split
from training.scores import mask_scores

SIZE = 256
PATCHES = 16
FEATURES = 384


class Teacher(Segmenter):
    def __init__(self) -> None:
        super().__init__(3)
        self.read_dino = nn.Sequential(
            nn.Conv2d(FEATURES, 192, 1), nn.ReLU(), nn.Conv2d(192, ENCODER_WIDTHS[3], 1)
        )

    def segment(self, pixels: Tensor, dino: Tensor) -> Tensor:
        with half_precision():
            features = self.encoder(pixels)
            features[3] = features[3] + self.read_dino(dino)
            return self.decode(features)


def square(image: Array) -> Array:
    return cv2.resize(image, (SIZE, SIZE), interpolation=cv2.INTER_NEAREST_EXACT)


@torch.no_grad()
def dino_features(images: list[Array]) -> Array:
    cache = RUNS / "teacher/dino.npy"
    if not cache.exists():
        dino = AutoModel.from_pretrained("facebook/dinov2-small", dtype=torch.bfloat16).to(DEVICE)
        parts = []
        for start in range(0, len(images), 8):
            pixels = (as_batch(images[start : start + 8]) - 115) / 58
            pixels = functional.interpolate(pixels, size=PATCHES * 14, mode="bilinear")
            tokens = dino(pixel_values=pixels.bfloat16()).last_hidden_state[:, 1:]
            parts.append(tokens.half().reshape(-1, PATCHES, PATCHES, FEATURES).cpu().numpy())
        cache.parent.mkdir(parents=True, exist_ok=True)
        np.save(cache, np.concatenate(parts))
    return np.asarray(np.load(cache))


def weak_label(photo: Photo) -> Array:
    """PLD centres its leaves, which tells the teacher what that lab's leaves and paper are."""
    label = square(photo.given_label())
    if photo.source == "potato-pld":
        label[108:148, 108:148] &= LEAF
        for rows in (slice(0, 10), slice(-10, None)):
            label[rows, :10] = label[rows, -10:] = BACKGROUND
    return label


def completed_label(photo: Photo, chance: Array) -> Array | None:
    """Narrows the given label by the teacher's class probabilities; None for a vague outline."""
    given = square(photo.given_label())
    on_leaf = (chance[0] < 0.5) | (given == LESION)
    count, parts, sizes, _ = cv2.connectedComponentsWithStats(on_leaf.astype(np.uint8))
    if count < 2:
        return None
    leaf = parts == 1 + sizes[1:, cv2.CC_STAT_AREA].argmax()
    vague = (np.abs(chance[0] - 0.5) < 0.35).sum()
    if vague > 0.1 * leaf.sum() or leaf.sum() < 0.97 * on_leaf.sum():
        return None
    lesion_share = chance[2] / (chance[1] + chance[2] + 1e-6)
    # PLD's early blight is a speckling that no mask covers, so the teacher cannot vouch for it.
    trusted = (photo.source, photo.disease) != ("potato-pld", "early-blight")
    tissue = np.select([lesion_share > 0.7, lesion_share < 0.1], [LESION, HEALTHY], LEAF)
    tissue = tissue if trusted else np.full_like(tissue, LEAF)
    tissue = np.where(given & LEAF == LEAF, tissue, given & LEAF)
    if photo.mask_kind == "lesions":
        # The polygons skip some lesions: do not teach those as healthy.
        tissue[(given != LESION) & (lesion_share > 0.3)] = LEAF
    return np.where(leaf, tissue, BACKGROUND).astype(np.uint8)


def main() -> None:
    run = parse_run("teacher", 2000, 3e-3, argparse.ArgumentParser(description=__doc__))
    photos = [
        photo
        for photo in train_split()
        if photo.source.startswith(("potato", "tomato")) or photo.disease == "healthy"
        if photo.source != "coffee-bracol"
    ]
    images = [square(photo.pixels()) for photo in photos]
    labels = [weak_label(photo) for photo in photos]
    dino = dino_features(images)
    weights = np.array([(3.0 if p.mask else 1.0) * (not p.held_out) for p in photos])
    teacher = Teacher()

    def batch_loss(rng: Rng) -> Tensor:
        chosen = rng.choice(len(photos), 8, p=weights / weights.sum())
        turns, step = int(rng.integers(4)), int(rng.choice([-1, 1]))

        def turned(arrays: list[Array] | Array) -> list[Array]:
            return [np.rot90(arrays[index], turns)[::step] for index in chosen]

        tint = rng.uniform(0.75, 1.25, (8, 3, 1, 1)) * rng.uniform(0.7, 1.3, (8, 1, 1, 1))
        pixels = as_batch(turned(images)) * torch.tensor(tint, device=DEVICE).float()
        logits = teacher.segment(pixels.clamp(0, 255), as_batch(turned(dino)))
        return tissue_loss(logits, as_labels(turned(labels)))

    @torch.no_grad()
    def chances(index: int) -> Array:
        logits = teacher.segment(as_batch([images[index]]), as_batch([dino[index]]))
        return logits[0].float().softmax(0).cpu().numpy()

    def validate() -> Scores:
        held_out = [i for i, p in enumerate(photos) if p.held_out and p.mask_kind == "full"]
        predicted = [1 << chances(index).argmax(0) for index in held_out]
        return mask_scores("potato", predicted, [labels[index] for index in held_out])

    train(run, teacher, batch_loss, validate, encoder_share=0.3)
    for index, photo in enumerate(photos):
        if photo.needs_teacher and (label := completed_label(photo, chances(index))) is not None:
            photo.teacher_label_path.parent.mkdir(parents=True, exist_ok=True)
            cv2.imwrite(str(photo.teacher_label_path), label)


if __name__ == "__main__":
    main()
