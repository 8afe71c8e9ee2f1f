"""What light, lenses and JPEG do to a scene."""

import cv2
import numpy as np

from training.arrays import Array, Rng
from training.compose.paint import graded, lit, log_uniform, noise
from training.compose.surfaces import with_cast_shadow, with_droplets, with_glare


def photographed(rng: Rng, scene: Array, harshness: float = 1.0) -> Array:
    def happens(chance: float) -> bool:
        return rng.random() < chance * harshness

    for chance, effect in ((0.1, with_droplets), (0.12, with_glare), (0.12, with_cast_shadow)):
        if happens(chance):
            scene = effect(rng, scene)
    if happens(0.2):
        scene = lit(scene, 1 + 0.15 * noise(rng, scene.shape, 200))
    strength = 1.0 if happens(0.6) else 0.3
    warmth, green = rng.uniform(-0.2, 0.2) * strength, rng.uniform(-0.05, 0.05) * strength
    gains = np.array([1 + warmth, 1 + green, 1 - warmth]) * log_uniform(rng, 0.5, 1.5) ** strength
    scene = graded(scene, gains, log_uniform(rng, 0.75, 1.4) ** strength)
    if happens(0.3):
        haze = rng.uniform(0, 0.22) * (rng.random() < 0.4)
        curve = np.linspace(0, 1, 256) ** log_uniform(rng, 0.75, 1.35) * (1 - haze) + haze * 0.85
        scene = cv2.LUT(scene, (curve * 255).astype(np.uint8))
    if happens(0.3):
        scene = cv2.GaussianBlur(scene, (0, 0), log_uniform(rng, 0.5, 2))
    if happens(0.15):
        scene = lit(scene, 1 + rng.uniform(0.01, 0.06) * noise(rng, scene.shape, 1))
    if happens(0.25):
        _, jpeg = cv2.imencode(".jpg", scene, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 95))])
        scene = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    return scene
