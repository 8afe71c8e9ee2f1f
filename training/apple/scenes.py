"""Training pictures of apple leaves: on paper, in the orchard, and with two diseases."""

import cv2
import numpy as np

from training.apple.lesions import Lesions
from training.apple.photos import ATLDSD, DISEASES, PLANTVILLAGE
from training.arrays import Array, Rng
from training.compose.camera import photographed
from training.compose.clutter import add_clutter
from training.compose.layouts import Layouts
from training.compose.paint import (
    any_colour,
    blend,
    flat,
    graded,
    log_uniform,
    near,
    pick,
    softened,
)
from training.compose.scene import Scene
from training.compose.specimen import Specimen
from training.compose.stock import Stock
from training.compose.surfaces import other_green
from training.photos import BACKGROUND, Photo

SHARES = {
    (ATLDSD, "healthy"): 9.0,
    (ATLDSD, "rust"): 11.0,
    (ATLDSD, "alternaria"): 15.0,
    (ATLDSD, "grey-spot"): 16.0,
    (ATLDSD, "brown-spot"): 10.0,
    (PLANTVILLAGE, "healthy"): 9.0,
    (PLANTVILLAGE, "scab"): 10.0,
    (PLANTVILLAGE, "black-rot"): 11.0,
    (PLANTVILLAGE, "rust"): 8.0,
}
DISEASE_SHARES = (0.35, 1.1, 0.35, 1.2, 1.2, 1.2)
# Fingers, twigs and paper.
COVERS = ((205, 160, 135), (140, 95, 70), (95, 75, 60), (230, 230, 225), (120, 120, 120))


def in_orchard(leaf: Specimen) -> bool:
    """Paper is smooth and foliage is not. Black bars that pad a photo are neither."""
    ground = ((leaf.outline == 0) & (leaf.pixels.max(2) > 12)).astype(np.uint8)
    ground = cv2.erode(ground, np.ones((9, 9), np.uint8))
    grey = cv2.cvtColor(leaf.pixels, cv2.COLOR_RGB2GRAY)
    detail = np.abs(softened(grey, 1) - softened(grey, 3))[ground > 0]
    return bool(detail.size and np.median(detail) > 1.5)


class AppleStock(Stock):
    def __init__(self, photos: list[Photo]) -> None:
        super().__init__(photos, SHARES)
        self.lesions = Lesions(self.specimens)
        self.healthy = [photo for photo in self.photos if photo.disease == "healthy"]
        self.orchard = [
            photo
            for photo, leaf in self.specimens.items()
            if photo.source == ATLDSD and in_orchard(leaf)
        ]

    def with_diseases(self, rng: Rng, photo: Photo) -> Specimen:
        """The photo's leaf with up to two diseases in all, at any stage."""
        leaf, healthy = self.specimens[photo], photo.disease == "healthy"
        if rng.random() < 0.15:
            leaf = other_green(rng, leaf)
        room, chances = 0.95, list(DISEASE_SHARES)
        for _ in range(pick(rng, (1, 2, 2, 2, 2, 2, 2)) if healthy else 1):
            share = rng.uniform(0.1, 0.72) if rng.random() < 0.5 else log_uniform(rng, 0.015, 0.3)
            share = min(share, room * rng.uniform(0.7, 1))
            disease = pick(rng, DISEASES, chances)
            chances[DISEASES.index(disease)] = 0
            leaf = self.lesions.infected(rng, leaf, disease, share)
            room -= share
        return leaf

    def varied(self, rng: Rng, photo: Photo) -> Specimen:
        composed = rng.random() < (0.7 if photo.disease == "healthy" else 0.15)
        return self.with_diseases(rng, photo) if composed else self.specimens[photo]

    def compound_leaf(self, rng: Rng) -> Specimen:
        """Apple and pear have none."""
        return self.simple_leaf(rng)


class AppleLayouts(Layouts):
    stock: AppleStock

    def foliage(self, rng: Rng, size: int) -> Scene:
        """An orchard with no leaf in front: that one is filled in from another photo's edges."""
        first, second = (self.stock.specimens[pick(rng, self.stock.orchard)] for _ in range(2))
        side = first.pixels.shape[0]
        filling = np.roll(cv2.resize(second.pixels, (side, side)), side // 2, (0, 1))
        ground = blend(first.pixels, filling, softened(first.outline, 4) * 4)
        ground = np.rot90(ground, int(rng.integers(4)))
        return Scene(rng, cv2.resize(ground, (size, size)))

    def with_leaves_behind(self, rng: Rng, scene: Scene) -> Scene:
        """Adds smaller leaves, out of focus or in shade, which are not to be measured."""
        for _ in range(pick(rng, (2, 4, 7))):
            leaf = self.stock.specimens[self.stock.photo(rng)]
            x, y = scene.size * rng.uniform(0, 1, 2)
            length = scene.size * rng.uniform(0.25, 0.55)
            scene.lay(leaf, leaf.placement(x, y, length, rng.uniform(0, 360)))
        pixels = cv2.GaussianBlur(scene.pixels, (0, 0), log_uniform(rng, 0.4, 2.5))
        return Scene(rng, graded(pixels, [rng.uniform(0.65, 1.05)] * 3))

    def in_front(
        self, rng: Rng, scene: Scene, leaf: Specimen, length: float, stray: float, whole: bool
    ) -> Scene:
        """Lays one leaf near the middle. `whole` brings along the rest of its photo."""
        x, y = scene.size * rng.normal(0.5, stray, 2)
        degrees = rng.uniform(0, 360) if rng.random() < 0.6 else 90.0 * rng.integers(4)
        placement = leaf.placement(x, y, scene.size * length, degrees, rng.random() < 0.5)
        if whole:
            scene.lay_photo(leaf, placement, np.s_[:, :])
        else:
            scene.lay(leaf, placement)
        return scene

    def around(self, rng: Rng, photo: Photo, size: int) -> Scene:
        """What shows beyond the edges of a photo that has been turned or shrunk."""
        leaf = self.stock.specimens[photo]
        if rng.random() < 0.25:
            return Scene(rng, flat((size, size), (0, 0, 0)))
        if photo in self.stock.orchard:
            return self.foliage(rng, size)
        return Scene(rng, flat((size, size), cv2.mean(leaf.pixels, 1 - leaf.outline)[:3]))

    def elsewhere(self, rng: Rng, size: int) -> tuple[Scene, bool]:
        """A ground for a cut-out leaf, and whether it is an orchard."""
        if rng.random() < 0.5:
            return self.empty(rng, size), False
        scene = self.foliage(rng, size)
        if rng.random() < 0.15:
            scene.pixels = add_clutter(rng, scene.pixels)
        return self.with_leaves_behind(rng, scene) if rng.random() < 0.35 else scene, True


def partly_cover(rng: Rng, scene: Scene) -> None:
    """Lays something over the leaf's side. What it hides is not measured."""
    bearing, middle = rng.uniform(0, 2 * np.pi), scene.size / 2
    towards = np.array([np.cos(bearing), np.sin(bearing)])
    tip = middle + towards * scene.size * rng.uniform(0.08, 0.3)
    width, cover = scene.size * log_uniform(rng, 0.03, 0.28), np.zeros_like(scene.owner)
    ends = [(int(x), int(y)) for x, y in (tip, tip + towards * scene.size * rng.uniform(0.1, 1))]
    if rng.random() < 0.6:
        cv2.line(cover, ends[0], ends[1], (1,), int(width) + 1)
    else:
        box = (ends[0], (width, width * rng.uniform(1, 2)), pick(rng, (0, rng.uniform(0, 90))))
        cv2.fillConvexPoly(cover, cv2.boxPoints(box).astype(np.int32), (1,))
    colour = near(rng, pick(rng, COVERS)) if rng.random() < 0.7 else any_colour(rng)
    scene.pixels = blend(scene.pixels, flat(cover.shape, colour), softened(cover, 0.5))
    scene.marks[cover > 0], scene.owner[cover > 0] = BACKGROUND, 0


def photographed_outdoors(rng: Rng, pixels: Array, harshness: float) -> Array:
    """Adds wind and dusk to what a camera does."""
    if rng.random() < 0.1 * harshness:
        streak = np.zeros((9, 9), np.float32)
        dx, dy = (int(step) for step in rng.integers(-4, 5, 2))
        cv2.line(streak, (4 - dx, 4 - dy), (4 + dx, 4 + dy), (1,))
        pixels = cv2.filter2D(pixels, -1, streak / streak.sum())
    pixels = photographed(rng, pixels, harshness)
    if rng.random() < 0.1 * harshness and pixels.mean() > 70:
        pixels = graded(pixels, [rng.uniform(0.4, 0.7)] * 3)
    return pixels
