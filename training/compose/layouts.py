"""Whole training pictures: trays for the finder, close-ups for the tissue network."""

import cv2
import numpy as np

from training.arrays import Rng
from training.compose.clutter import add_clutter
from training.compose.grounds import draw_ground, view_of
from training.compose.paint import Pool, flat, log_uniform, pick
from training.compose.scene import Scene
from training.compose.specimen import Specimen
from training.compose.stock import Stock


class Layouts:
    def __init__(self, stock: Stock) -> None:
        self.stock = stock
        self.grounds = Pool(draw_ground, 500, 0.06)
        self.simple = Pool(stock.simple_leaf, 1200, 0.04)
        self.narrow = Pool(stock.narrow_leaf, 300, 0.08)
        self.compound = Pool(stock.compound_leaf, 300, 0.1)

    def empty(self, rng: Rng, size: int) -> Scene:
        return Scene(rng, view_of(rng, self.grounds.take(rng), size))

    def leafless(self, rng: Rng, size: int) -> Scene:
        """Clutter from close by, as the pipeline sees it when it looks again for small leaves."""
        scene = self.empty(rng, size)
        for _ in range(pick(rng, (1, 2, 3))):
            scene.pixels = add_clutter(rng, scene.pixels, (0.7, 5))
        return scene

    def lay_touching(
        self, rng: Rng, scene: Scene, leaf: Specimen, x: float, y: float, length: float
    ) -> None:
        """Slides a leaf towards (x, y) until it touches or overlaps what lies there."""
        bearing, degrees = rng.uniform(0, 2 * np.pi), rng.uniform(0, 360)
        least = pick(rng, (0.001, 0.001, 0.02, 0.08))
        for reach in np.arange(1.05, 0.3, -0.09) * length:
            at = (x + reach * np.cos(bearing), y + reach * np.sin(bearing))
            if scene.lay(leaf, leaf.placement(*at, length, degrees), (least, 0.25)):
                return

    def tray(self, rng: Rng, size: int) -> Scene:
        scene = self.empty(rng, size)
        kinds = (
            (self.simple, (9, 28), 0.3),
            (self.simple, (28, 130), 0.6),
            (self.simple, (130, 330), 0.6),
            (self.compound, (90, 330), 0.3),
            (self.narrow, (45, 420), 0.15),
        )
        pool, lengths, touching_share = pick(rng, kinds, (1.1, 4.6, 1, 2.1, 1.2))
        length, touching = log_uniform(rng, *lengths), rng.random() < touching_share
        pitch = length * rng.uniform(*((1.1, 1.9) if touching else (0.85, 1.7)))
        if pool is self.narrow:
            pitch = min(pitch, rng.uniform(50, 120))
        across = int(np.clip(size / pitch + 0.5, 1, 4 if touching else 7))
        origin = rng.uniform(0.2, 0.8, 2) * (size - (across - 1) * pitch)
        # Real trays hold leaves of one kind, whose edges are hard to tell apart.
        alike = [pool.take(rng) for _ in range(pick(rng, (1, 2, 8, 8)))]
        heading, disorder = rng.uniform(0, 360), pick(rng, (8, 180))
        for cell in np.ndindex(across, across):
            if across > 1 and rng.random() < 0.12:
                continue
            x, y = origin + (np.array(cell) + rng.normal(0, 0.06, 2)) * pitch
            leaf, own_length = pick(rng, alike), length * rng.uniform(0.7, 1.15)
            placement = leaf.placement(
                x, y, own_length, heading + rng.normal(0, disorder), rng.random() < 0.5
            )
            if scene.lay(leaf, placement, (0, 0.15 if touching else 0.01)) and touching:
                for _ in range(pick(rng, (0, 1, 1, 2) if across < 3 else (0, 1))):
                    self.lay_touching(
                        rng, scene, pick(rng, alike), x, y, length * rng.uniform(0.75, 1.1)
                    )
        return scene

    def real_photos(self, rng: Rng, size: int, across: int, zoom: tuple[float, float]) -> Scene:
        """Leaves on their own paper, with their real shadows, in a grid of tiles."""
        scene, side = self.empty(rng, size), size // across
        for row, column in np.ndindex(across, across):
            leaf = self.stock.as_photographed(rng)
            window = np.s_[row * side : (row + 1) * side, column * side : (column + 1) * side]
            if across == 1 and rng.random() < 0.8:
                scene.pixels = flat((size, size), cv2.mean(leaf.pixels, 1 - leaf.outline)[:3])
            degrees = rng.uniform(0, 360) if rng.random() < 0.6 else 90.0 * rng.integers(4)
            x, y = side * rng.normal(0.5, 0.02, 2)
            placement = leaf.placement(x, y, side * rng.uniform(*zoom), degrees, rng.random() < 0.5)
            scene.lay_photo(leaf, placement, window)
        return scene

    def close_up(self, rng: Rng, size: int) -> Scene:
        """One leaf as the pipeline crops it, at times with neighbours reaching in."""
        scene, middle = self.empty(rng, size), size / 2
        pool = pick(rng, (None, self.compound, self.narrow), (86, 6, 8))
        leaf = pool.take(rng) if pool else self.stock.simple_leaf(rng)
        length = size * (rng.uniform(0.9, 2.3) if pool else rng.uniform(0.72, 1.02))
        scene.lay(
            leaf, leaf.placement(middle, middle, length, rng.uniform(0, 360), rng.random() < 0.5)
        )
        if rng.random() < 0.2:
            neighbour, bearing = self.simple.take(rng), rng.uniform(0, 2 * np.pi)
            x, y = middle + size * rng.uniform(0.6, 0.85) * np.array(
                [np.cos(bearing), np.sin(bearing)]
            )
            scene.lay(neighbour, neighbour.placement(x, y, size * 0.9, rng.uniform(0, 360)))
        return scene
