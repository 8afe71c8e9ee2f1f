"""The photos that may be trained on, and what is known of each pixel."""

import csv
import os
import zlib
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from training.arrays import Array

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("LEAFGRADE_TRAINING_DATA", ROOT.parent / "shared/data/leaves"))
RUNS = Path(os.environ.get("LEAFGRADE_TRAINING_RUNS", ROOT / "training/runs"))
TEACHER_LABELS = RUNS / "teacher/labels"

# A label is the set of classes that a pixel may have, so partly labelled photos train too.
BACKGROUND, HEALTHY, LESION = 1, 2, 4
LEAF = HEALTHY | LESION
ANYTHING = BACKGROUND | LEAF

# apple-atldsd is non-commercial: only `training.apple` asks for it.
SOURCES = (
    "potato-plantvillage",
    "potato-pld",
    "tomato-plantvillage",
    "apple-plantvillage",
    "coffee-bracol",
)
CORRECTIONS = "corrections"


@dataclass(frozen=True)
class Photo:
    image: str
    mask: str
    mask_kind: str
    disease: str
    group: str
    folder: Path = DATA

    @property
    def source(self) -> str:
        return self.image.split("/")[0] if self.folder == DATA else CORRECTIONS

    @property
    def held_out(self) -> bool:
        """One group in ten validates. Groups keep all shots of one leaf on one side."""
        return zlib.crc32(self.group.encode()) % 10 == 0

    @property
    def teacher_label_path(self) -> Path:
        return (TEACHER_LABELS / self.image).with_suffix(".png")

    def pixels(self) -> Array:
        return read(self.folder / self.image, cv2.IMREAD_COLOR_RGB)

    def given_label(self) -> Array:
        """What the data set's own mask and class say, and no more."""
        leaf = HEALTHY if self.disease == "healthy" else LEAF
        if not self.mask:
            return np.full(self.pixels().shape[:2], BACKGROUND | leaf, np.uint8)
        meanings = {
            "full": (BACKGROUND, HEALTHY, LESION),
            "outline": (BACKGROUND, leaf, leaf),
            "lesions": (BACKGROUND | HEALTHY, HEALTHY, LESION),
        }[self.mask_kind]
        # Values above 2 are lesions of further diseases.
        values = np.minimum(read(self.folder / self.mask, cv2.IMREAD_GRAYSCALE), 2)
        return np.asarray(np.array(meanings, np.uint8)[values])

    @property
    def needs_teacher(self) -> bool:
        return self.mask_kind in ("", "lesions")

    def label(self) -> Array | None:
        """The given label, completed by the teacher; None where the teacher was unsure."""
        if not self.needs_teacher:
            return self.given_label()
        path = self.teacher_label_path
        return read(path, cv2.IMREAD_GRAYSCALE) if path.exists() else None


def read(path: Path, mode: int) -> Array:
    pixels = cv2.imread(str(path), mode)
    if pixels is None:
        raise FileNotFoundError(f"{path} is missing or is not an image")
    return pixels


def train_split(sources: tuple[str, ...] = SOURCES, folder: Path = DATA) -> list[Photo]:
    """Every usable row of the `train` split. Nothing in this package reads `test`."""
    with (folder / "index.csv").open(newline="") as file:
        photos = [
            Photo(row["image"], row["mask"], row["mask_kind"], row["disease"], row["group"], folder)
            for row in csv.DictReader(file)
            if row["split"] == "train"
        ]
    return [photo for photo in photos if photo.source in sources]
