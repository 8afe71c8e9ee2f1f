"""Changes to how a leaf looks that are not disease, and so leave its label alone."""

import cv2
import numpy as np

from training.arrays import Array, Rng
from training.compose.clutter import sticker
from training.compose.paint import blend, flat, graded, lit, log_uniform, noise, pick, softened
from training.compose.specimen import Specimen
from training.compose.symptoms import recoloured
from training.photos import BACKGROUND, HEALTHY

# Undersides, glossy dark leaves, young ones, and ones lit from behind.
GREENS = (
    (128, 158, 112),
    (150, 178, 120),
    (34, 62, 38),
    (26, 48, 42),
    (118, 138, 30),
    (90, 140, 40),
)
YELLOWS = ((185, 180, 60), (165, 170, 50), (205, 190, 75))


def other_green(rng: Rng, leaf: Specimen) -> Specimen:
    if rng.random() < 0.5:
        shade = recoloured(rng, leaf, pick(rng, YELLOWS if rng.random() < 0.15 else GREENS))
    else:
        gains = np.array([rng.uniform(0.8, 1.12), 1, rng.uniform(0.4, 1.1)])
        shade = graded(leaf.pixels, gains * rng.uniform(0.7, 1.3))
    if rng.random() < 0.4:
        shade = cv2.addWeighted(shade, 0.25, cv2.GaussianBlur(shade, (0, 0), 2.5), 0.75, 0)
    pixels = blend(leaf.pixels, shade, softened(leaf.label == HEALTHY, 0.8))
    return Specimen(pixels, leaf.label, leaf.anatomy)


def with_sticker(rng: Rng, leaf: Specimen) -> Specimen:
    """A label stuck on the blade. It may count as leaf or not, but never as lesion."""
    left, top, width, height = leaf.box
    x, y = rng.uniform(0.3, 0.7, 2) * (width, height) + (left, top)
    move = cv2.getRotationMatrix2D((35, 35), rng.uniform(0, 360), rng.uniform(0.35, 0.9))
    move[:, 2] += (x - 35, y - 35)
    placed = cv2.warpAffine(sticker(rng), move, leaf.label.shape[::-1])
    covered = (placed[..., 3] > 127) & (leaf.outline > 0)
    pixels = np.where(covered[..., None], placed[..., :3], leaf.pixels)
    return Specimen(pixels, np.where(covered, BACKGROUND | HEALTHY, leaf.label).astype(np.uint8))


def with_droplets(rng: Rng, pixels: Array) -> Array:
    height, width = pixels.shape[:2]
    gain = np.full((height, width), 128, np.uint8)
    shine = np.zeros((height, width), np.uint8)
    largest = log_uniform(rng, 3, 16)
    for _ in range(int(log_uniform(rng, 2, 250 / largest))):
        x, y = int(rng.integers(width)), int(rng.integers(height))
        radius = max(2, int(largest * rng.uniform(0.4, 1)))
        axes = (radius, max(2, int(radius * rng.uniform(0.7, 1))))
        cv2.ellipse(gain, (x, y), axes, 0, 0, 360, (rng.uniform(105, 150),), -1, cv2.LINE_AA)
        cv2.ellipse(gain, (x, y), axes, 0, -20, 200, (rng.uniform(60, 110),), 1 + radius // 9)
        glint = (x - radius // 3, y - radius // 3)
        cv2.circle(shine, glint, radius // 4, (rng.uniform(150, 255),), -1, cv2.LINE_AA)
    wet = lit(pixels, softened(gain, 0.7) / 128)
    return blend(wet, flat(pixels.shape, (255, 255, 255)), softened(shine, 0.6) / 200)


def with_glare(rng: Rng, pixels: Array) -> Array:
    """Highlights: sparkles on a wet surface, or a lamp mirrored in a lid."""
    patches = noise(rng, pixels.shape, rng.uniform(25, 110)) - rng.uniform(0.7, 1.5)
    if rng.random() < 0.6:
        relief = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32)
        sparkle = (relief - softened(relief, 3)) / 12 + 0.5 * noise(rng, pixels.shape, 3)
        patches = np.clip(patches + 0.3, 0, 1) * np.clip(sparkle, 0, 2)
    opacity = np.clip(patches * rng.uniform(0.6, 2), 0, rng.uniform(0.35, 0.8))
    return blend(pixels, flat(pixels.shape, (245, 250, 255)), opacity)


def with_cast_shadow(rng: Rng, pixels: Array) -> Array:
    field = noise(rng, pixels.shape, rng.uniform(90, 300)) * log_uniform(rng, 1, 12)
    return lit(pixels, 1 - np.clip(field, 0, 1) * rng.uniform(0.2, 0.55))
