"""A leaf with its labels, and how to move it about."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from training.arrays import Array
from training.photos import BACKGROUND, Photo

# Bits above the three tissue classes.
CORE, STALK = 8, 16


@dataclass(frozen=True)
class Specimen:
    pixels: Array
    label: Array
    # Set where the specimen was assembled from parts. Otherwise it is one blade.
    anatomy: Array | None = None

    @cached_property
    def outline(self) -> Array:
        return np.asarray(self.label != BACKGROUND).astype(np.uint8)

    @cached_property
    def marks(self) -> Array:
        """The label with its CORE and STALK bits. A core is the inner part of one blade."""
        if self.anatomy is not None:
            return np.asarray(self.label | self.anatomy)
        framed = cv2.copyMakeBorder(self.outline, 1, 1, 1, 1, cv2.BORDER_CONSTANT)
        depth = cv2.distanceTransform(framed, cv2.DIST_L2, 3)[1:-1, 1:-1]
        return np.asarray(self.label | (depth > 0.4 * depth.max()).astype(np.uint8) * CORE)

    @cached_property
    def with_alpha(self) -> Array:
        return cv2.merge([self.pixels, self.outline * 255])

    @cached_property
    def box(self) -> tuple[int, int, int, int]:
        x, y, width, height = cv2.boundingRect(self.outline)
        return x, y, width, height

    def placement(
        self, x: float, y: float, length: float, degrees: float, mirrored: bool = False
    ) -> Array:
        """The affine map that centres the leaf on (x, y) with its longer side `length` long."""
        left, top, width, height = self.box
        linear = cv2.getRotationMatrix2D((0, 0), degrees, length / max(width, height))[:, :2]
        linear = linear @ np.diag([-1 if mirrored else 1, 1])
        shift = np.array([x, y]) - linear @ np.array([left + width / 2, top + height / 2])
        return np.column_stack([linear, shift])

    def corners(self, placement: Array) -> Array:
        left, top, width, height = self.box
        points = [(x, y, 1) for x in (left, left + width) for y in (top, top + height)]
        return np.asarray(np.array(points) @ placement.T)

    def warped(self, placement: Array, width: int, height: int) -> tuple[Array, Array]:
        """RGBA pixels and marks, moved by an affine map. Shrinks first, so as not to alias."""
        pixels, to_target = self.with_alpha, placement.copy()
        while np.linalg.norm(to_target[:, :2], 2) < 0.6 and min(pixels.shape[:2]) >= 4:
            pixels = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            to_target[:, 2] += to_target[:, :2] @ np.array([0.5, 0.5])
            to_target[:, :2] *= 2
        size = (width, height)
        marks = cv2.warpAffine(
            self.marks, placement, size, flags=cv2.INTER_NEAREST, borderValue=(BACKGROUND,)
        )
        return cv2.warpAffine(pixels, to_target, size), marks


def load_specimens(photos: list[Photo]) -> dict[Photo, Specimen]:
    specimens = {}
    for photo in photos:
        label = photo.label()
        if label is None or (label != BACKGROUND).mean() < 0.04:
            continue
        pixels = photo.pixels()
        if label.shape[1] > 512:
            pixels = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            label = np.ascontiguousarray(label[::2, ::2])
        specimens[photo] = Specimen(pixels, label)
    return specimens
