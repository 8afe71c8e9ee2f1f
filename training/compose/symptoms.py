"""Paints disease on a leaf, from a speck to wholly dead."""

import cv2
import numpy as np

from training.arrays import Array, Rng
from training.compose.paint import (
    blend,
    flat,
    graded,
    lit,
    log_uniform,
    near,
    noise,
    pick,
    rough_noise,
    softened,
)
from training.compose.specimen import Specimen
from training.photos import BACKGROUND, HEALTHY, LEAF, LESION

DEAD_TISSUE = (
    (92, 66, 46),
    (58, 46, 38),
    (150, 122, 84),
    (112, 98, 78),
    (40, 36, 32),
    (128, 84, 50),
)
WATER_SOAKED = ((70, 68, 44), (88, 84, 56), (56, 56, 44), (128, 122, 92))
SPOTS = ((70, 45, 30), (40, 32, 28), (130, 70, 30), (190, 140, 45), (185, 160, 70), (170, 140, 100))


def recoloured(rng: Rng, leaf: Specimen, colour: tuple[int, int, int]) -> Array:
    """The leaf in another colour, keeping its veins and relief."""
    grey = cv2.cvtColor(leaf.pixels, cv2.COLOR_RGB2GRAY).astype(np.float32)
    relief = (grey / max(1, cv2.mean(grey, leaf.outline)[0]) - 1) * rng.uniform(0.4, 1.1)
    mottle = rough_noise(rng, grey.shape, rng.uniform(8, 50)) * rng.uniform(0.02, 0.14)
    return lit(flat(grey.shape, near(rng, colour, 0.04)), 1 + relief + mottle)


def with_tissue(leaf: Specimen, pixels: Array, lesion: Array, unsure: Array) -> Specimen:
    label = leaf.label.copy()
    label[unsure & (label == HEALTHY)] = LEAF
    label[lesion & (label != BACKGROUND)] = LESION
    return Specimen(pixels, label, leaf.anatomy)


def spreading_front(rng: Rng, leaf: Specimen, coverage: float) -> Array:
    """Signed distance in pixels to a ragged front that takes in `coverage` of the leaf."""
    rows, columns = np.nonzero(leaf.outline[::4, ::4])
    origins = np.ones(leaf.label.shape, np.uint8)
    for index in rng.integers(len(rows), size=pick(rng, (1, 1, 1, 2, 3))):
        origins[rows[index] * 4, columns[index] * 4] = 0
    reach = 5 + 110 * coverage**0.5
    distance = cv2.distanceTransform(origins, cv2.DIST_L2, 5)
    distance += rough_noise(rng, distance.shape, reach / 2) * reach * rng.uniform(0.02, 0.13)
    if coverage >= 1:
        return np.full_like(distance, 99)
    return np.asarray(np.quantile(distance[rows * 4, columns * 4], coverage) - distance, np.float32)


class Symptoms:
    def __init__(self, diseased: list[Specimen]) -> None:
        self.donors = diseased
        self.patches: list[Array] = []
        for donor in diseased:
            lesion = np.pad((donor.label == LESION).astype(np.uint8), 1)
            _, depth, _, (x, y) = cv2.minMaxLoc(cv2.distanceTransform(lesion, cv2.DIST_C, 3))
            if (half := int(depth) - 2) >= 14:
                self.patches.append(donor.pixels[y - half : y + half - 1, x - half : x + half - 1])

    def real_necrosis(self, rng: Rng, shape: tuple[int, ...]) -> Array:
        """The inside of a real lesion, spread over any area."""
        patch = pick(rng, self.patches)
        turn = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), log_uniform(rng, 0.8, 2.2))
        tiled = cv2.warpAffine(patch, turn, (shape[1], shape[0]), borderMode=cv2.BORDER_REFLECT)
        # Bending the tiles hides their symmetry, which no real lesion has.
        rows, columns = np.indices(shape[:2], np.float32)
        across, down = (axis + 9 * noise(rng, shape, 36) for axis in (columns, rows))
        return cv2.remap(tiled, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)

    def blighted(self, rng: Rng, leaf: Specimen, coverage: float) -> Specimen:
        shape, pixels = leaf.label.shape, leaf.pixels
        inside = spreading_front(rng, leaf, coverage)
        on_leaf = softened(leaf.outline, 0.6)
        halo = 0.0
        if rng.random() < 0.35:
            halo = rng.uniform(2, 12)
            pale = graded(pixels, (rng.uniform(1.15, 1.45), rng.uniform(1.05, 1.2), 0.9))
            pixels = blend(pixels, pale, np.clip(1 + inside / halo, 0, 1) * on_leaf)
        look = rng.random()
        if look < 0.5:
            dead = self.real_necrosis(rng, shape)
        else:
            dead = recoloured(rng, leaf, pick(rng, DEAD_TISSUE if look < 0.82 else WATER_SOAKED))
        if rng.random() < 0.4:
            rim = recoloured(rng, leaf, pick(rng, WATER_SOAKED[:3] + DEAD_TISSUE[:2]))
            dead = blend(dead, rim, 1.3 - inside / rng.uniform(4, 25))
        if coverage > 0.04 and rng.random() < 0.25:
            band = np.clip(1.3 - np.abs(inside - 8) / log_uniform(rng, 6, 120), 0, 1)
            fuzz = 0.6 + 0.3 * noise(rng, shape, rng.uniform(1.2, 3)) + 0.2 * noise(rng, shape, 14)
            spores = flat(shape, near(rng, (222, 222, 212), 0.02))
            dead = blend(dead, spores, band * fuzz * rng.uniform(0.4, 1.1))
        edge = log_uniform(rng, 0.7, 2 + 10 * coverage**0.5)
        pixels = blend(pixels, dead, np.clip(0.5 + inside / edge, 0, 1) * on_leaf)
        return with_tissue(leaf, pixels, inside > 0, inside > -halo / 2)

    def transplanted(self, rng: Rng, leaf: Specimen, zoom: tuple[float, float]) -> Specimen:
        """Another leaf's lesions, with the tissue around them."""
        donor = pick(rng, self.donors)
        left, top, width, height = leaf.box
        x, y = left + width * rng.uniform(0.3, 0.7), top + height * rng.uniform(0.3, 0.7)
        length = max(width, height) * log_uniform(rng, *zoom)
        placement = donor.placement(x, y, length, rng.uniform(0, 360))
        moved, marks = donor.warped(placement, *leaf.label.shape[::-1])
        lesion = (marks & 7 == LESION) & (moved[..., 3] > 200)
        reach = softened(lesion, rng.uniform(0.5, 3)) * rng.uniform(1.2, 2.2)
        opacity = np.maximum(reach, lesion) * (moved[..., 3] > 200) * leaf.outline
        pixels = blend(leaf.pixels, np.ascontiguousarray(moved[..., :3]), opacity)
        return with_tissue(leaf, pixels, lesion, opacity > 0.5)

    def spotted(self, rng: Rng, leaf: Specimen) -> Specimen:
        """Pustules and flecks, as rusts and leaf spots make."""
        shape = leaf.label.shape
        field = noise(rng, shape, log_uniform(rng, 3.5, 12)) + 0.5 * noise(rng, shape, 60)
        field -= rng.uniform(0.7, 2.4)
        spots = recoloured(rng, leaf, pick(rng, SPOTS))
        if rng.random() < 0.5:
            spots = blend(spots, recoloured(rng, leaf, pick(rng, SPOTS[:3])), field * 1.5 - 0.6)
        opacity = np.clip(0.5 + field * rng.uniform(1.5, 5), 0, 1) * leaf.outline
        return with_tissue(leaf, blend(leaf.pixels, spots, opacity), field > 0, opacity > 0.3)

    def infect(self, rng: Rng, leaf: Specimen) -> Specimen:
        kind = rng.random()
        if kind < 0.33:
            # Many large lesions together make a nearly dead leaf of real tissue.
            count = pick(rng, (1, 1, 2, 7, 12))
            for _ in range(count):
                leaf = self.transplanted(rng, leaf, (0.9, 1.7) if count > 2 else (0.2, 1.6))
            return leaf
        if kind < 0.48:
            return self.spotted(rng, leaf)
        small, middling, severe = log_uniform(rng, 0.002, 0.03), *rng.uniform((0.03, 0.6), (0.6, 1))
        return self.blighted(rng, leaf, pick(rng, (small, middling, severe, 1.0), (3, 3, 3, 2)))
