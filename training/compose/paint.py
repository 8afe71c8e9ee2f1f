"""Noise, colour and blending: the brushes that the other modules draw with."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

import cv2
import numpy as np

from training.arrays import Array, Rng

T = TypeVar("T")
Colour = tuple[float, float, float]


def pick(rng: Rng, options: Sequence[T], weights: Sequence[float] | None = None) -> T:
    if weights is None:
        return options[int(rng.integers(len(options)))]
    ends = np.cumsum(weights)
    return options[int(np.searchsorted(ends, rng.random() * ends[-1]))]


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def noise(rng: Rng, shape: Sequence[int], grain: float) -> Array:
    """Smooth noise of about unit spread, whose blobs are `grain` pixels wide."""
    height, width = shape[:2]
    coarse = rng.standard_normal((int(height / grain) + 2, int(width / grain) + 2), np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def rough_noise(rng: Rng, shape: Sequence[int], grain: float) -> Array:
    return noise(rng, shape, grain) + 0.35 * noise(rng, shape, max(2, grain / 3.5))


def near(rng: Rng, colour: Sequence[float], spread: float = 0.05) -> Colour:
    """A colour much like the given one, a little lighter or darker."""
    red, green, blue = np.array(colour) * rng.normal(1, spread, 3) * rng.normal(1, 2 * spread)
    return (min(255, abs(red)), min(255, abs(green)), min(255, abs(blue)))


def any_colour(rng: Rng) -> Colour:
    red, green, blue = rng.uniform(10, 250, 3)
    return (red, green, blue)


def flat(shape: Sequence[int], colour: Sequence[float]) -> Array:
    return np.tile(np.array(colour, np.uint8), (shape[0], shape[1], 1))


def blend(under: Array, over: Array, opacity: Array) -> Array:
    share = np.clip(opacity, 0, 1, dtype=np.float32)
    return cv2.blendLinear(under, over, 1 - share, share)


def lit(pixels: Array, gain: Array) -> Array:
    """Multiplies each pixel by its own gain."""
    gains = cv2.cvtColor(np.maximum(gain, 0, dtype=np.float32), cv2.COLOR_GRAY2RGB)
    return cv2.multiply(pixels, gains, dtype=cv2.CV_8U)


def graded(pixels: Array, gains: Array | Sequence[float], saturation: float = 1.0) -> Array:
    to_grey = np.tile([0.299, 0.587, 0.114], (3, 1))
    return cv2.transform(pixels, np.diag(gains) @ (to_grey + saturation * (np.eye(3) - to_grey)))


def softened(mask: Array, radius: float) -> Array:
    return cv2.GaussianBlur(mask.astype(np.float32), (0, 0), radius)


class Pool(Generic[T]):
    """Reuses things that are slow to draw, and keeps replacing them so that none is memorised."""

    def __init__(self, make: Callable[[Rng], T], size: int, turnover: float) -> None:
        self.make, self.size, self.turnover = make, size, turnover
        self.items: list[T] = []

    def take(self, rng: Rng) -> T:
        if len(self.items) < self.size // 10 or rng.random() < self.turnover:
            self.items = [*self.items[1 - self.size :], self.make(rng)]
            return self.items[-1]
        return pick(rng, self.items)
