"""A picture under construction, with the truth about each pixel."""

import cv2
import numpy as np

from training.arrays import Array, Rng
from training.compose.paint import blend, lit, softened
from training.compose.specimen import Specimen
from training.photos import BACKGROUND


class Scene:
    def __init__(self, rng: Rng, ground: Array) -> None:
        self.pixels = ground
        self.size = ground.shape[0]
        self.marks = np.full(ground.shape[:2], BACKGROUND, np.uint8)
        self.owner = np.zeros(ground.shape[:2], np.uint8)
        self.areas: list[int] = []
        # One lamp: every leaf's shadow falls the same way.
        self.shadow_depth = rng.uniform(0.1, 0.75) * (rng.random() < 0.55)
        self.shadow_offset = rng.normal(0, 0.03, 2)
        self.shadow_blur = rng.uniform(0.004, 0.03)

    def lay(self, leaf: Specimen, placement: Array, overlap: tuple[float, float] = (0, 1)) -> bool:
        """Lays a leaf on top, unless the share that it overlaps is outside `overlap`."""
        corners = leaf.corners(placement)
        length = float(np.linalg.norm(corners[0] - corners[3])) / 1.4
        left, top = np.clip(corners.min(0) - length * 0.1, 0, self.size).astype(int)
        right, bottom = np.clip(corners.max(0) + length * 0.1 + 1, 0, self.size).astype(int)
        if min(right - left, bottom - top) < 3:
            return False
        window = np.s_[top:bottom, left:right]
        local = placement - np.array([[0, 0, left], [0, 0, top]])
        pixels, marks = leaf.warped(local, right - left, bottom - top)
        covered = marks != BACKGROUND
        hidden = np.bincount(self.owner[window][covered], minlength=len(self.areas) + 1)[1:]
        area = int(covered.sum())
        share = (hidden / np.minimum(self.areas, max(1, area))).max(initial=0)
        if area < 6 or not overlap[0] <= share <= overlap[1]:
            return False

        opacity = pixels[..., 3] / np.float32(255)
        under = self.pixels[window]
        if self.shadow_depth:
            shift = np.column_stack([np.eye(2), self.shadow_offset * length])
            shadow = cv2.warpAffine(opacity, shift, opacity.shape[::-1])
            under = lit(
                under, 1 - self.shadow_depth * softened(shadow, 0.3 + self.shadow_blur * length)
            )
        self.pixels[window] = blend(under, cv2.cvtColor(pixels, cv2.COLOR_RGBA2RGB), opacity)
        self.record(window, marks)
        return True

    def lay_photo(self, leaf: Specimen, placement: Array, window: tuple[slice, slice]) -> None:
        """Fills a window with a leaf and the paper that it was photographed on."""
        size = self.owner[window].shape[::-1]
        pixels, marks = leaf.warped(placement, *size)
        framed = cv2.warpAffine(np.ones(leaf.label.shape, np.float32), placement, size)
        self.pixels[window] = blend(
            self.pixels[window], cv2.cvtColor(pixels, cv2.COLOR_RGBA2RGB), framed * 20 - 19
        )
        self.record(window, marks)

    def record(self, window: tuple[slice, slice], marks: Array) -> None:
        covered = marks != BACKGROUND
        self.areas.append(max(1, int(covered.sum())))
        np.copyto(self.marks[window], marks, where=covered)
        np.copyto(self.owner[window], len(self.areas), where=covered)
