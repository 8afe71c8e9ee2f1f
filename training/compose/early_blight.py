"""Early blight in both its forms, so that one lab's photos are enough to learn the other's."""

import cv2
import numpy as np

from training.arrays import Rng
from training.compose.paint import blend, graded, lit, log_uniform, noise, pick, softened
from training.compose.specimen import Specimen
from training.compose.symptoms import recoloured, with_tissue

FLECKS = ((52, 40, 40), (70, 52, 52), (40, 38, 36), (88, 62, 44))
TARGETS = ((98, 80, 66), (74, 58, 48), (122, 106, 88), (104, 76, 50))


def speckled(rng: Rng, leaf: Specimen) -> Specimen:
    shape = leaf.label.shape
    field = noise(rng, shape, log_uniform(rng, 2.2, 5)) + 0.45 * noise(rng, shape, 70)
    field -= rng.uniform(0.6, 2.3)
    opacity = np.clip(0.4 + field * 2.5, 0, rng.uniform(0.4, 1)) * leaf.outline
    pixels = blend(leaf.pixels, recoloured(rng, leaf, pick(rng, FLECKS)), opacity)
    return with_tissue(leaf, pixels, field > 0, opacity > 0.2)


def target_spotted(rng: Rng, leaf: Specimen) -> Specimen:
    """Many separate spots, ringed like targets, often on yellowing tissue."""
    shape, largest = leaf.label.shape, rng.uniform(6, 17)
    rows, columns = np.nonzero(leaf.outline[::4, ::4])
    spots = np.zeros(shape, np.float32)
    for index in rng.integers(len(rows), size=int(log_uniform(rng, 7, 45))):
        radius = int(log_uniform(rng, 2.5, largest))
        cv2.circle(spots, (int(columns[index]) * 4, int(rows[index]) * 4), radius, (1,), -1)
    lesion = softened(spots, 2.5) * (1 + 0.35 * noise(rng, shape, 6)) > 0.45
    depth = cv2.distanceTransform(lesion.astype(np.uint8), cv2.DIST_L2, 3)
    rings = 1 + rng.uniform(0, 0.2) * np.sin(depth * rng.uniform(1.3, 2.2) + 3)
    yellowed = graded(leaf.pixels, (1.3, 1.12, 0.9))
    pixels = blend(leaf.pixels, yellowed, softened(lesion, 7) * rng.uniform(0, 3) * leaf.outline)
    dead = lit(recoloured(rng, leaf, pick(rng, TARGETS)), rings)
    pixels = blend(pixels, dead, softened(lesion, 0.9) * rng.uniform(0.7, 1) * leaf.outline)
    return with_tissue(leaf, pixels, lesion, lesion)
