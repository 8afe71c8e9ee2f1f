"""The apple photos, with labels that also say which disease a lesion is."""

from dataclasses import astuple
from pathlib import Path

import cv2
import numpy as np

from training.arrays import Array
from training.photos import HEALTHY, LEAF, LESION, RUNS, Photo, read, train_split

# In the order of the `apple` protocol, which is the order of mask values.
DISEASES = ("scab", "rust", "black-rot", "alternaria", "grey-spot", "brown-spot")
DIAGNOSES = ("healthy", *DISEASES)
ATLDSD, PLANTVILLAGE = "apple-atldsd", "apple-plantvillage"
MODEL_LABELS = RUNS / "apple-labels"

# A label's top three bits hold the diagnosis that the pixel has if it is lesion, or 0.
NAME_SHIFT = 5


def name_bits(disease: str) -> int:
    return DIAGNOSES.index(disease) << NAME_SHIFT


class ApplePhoto(Photo):
    @property
    def model_label_path(self) -> Path:
        return (MODEL_LABELS / self.image).with_suffix(".png")

    def label(self) -> Array | None:
        if self.mask_kind != "full":
            if not self.model_label_path.exists():
                return None
            label = read(self.model_label_path, cv2.IMREAD_GRAYSCALE)
        else:
            label = self.given_label()
            # Some masks of plainly diseased leaves mark no lesion.
            if self.disease != "healthy" and (label == LESION).sum() < 10:
                label[label == HEALTHY] = LEAF
        return np.where(label & LESION, label | name_bits(self.disease), label).astype(np.uint8)


def apple_photos() -> list[Photo]:
    return [ApplePhoto(*astuple(photo)) for photo in train_split((ATLDSD, PLANTVILLAGE))]
