"""What leaves lie on: paper, agar, foam, cloth and bench, in dishes and trays."""

import cv2
import numpy as np

from training.arrays import Array, Rng
from training.compose.clutter import add_clutter
from training.compose.paint import blend, flat, lit, log_uniform, near, noise, pick, rough_noise
from training.compose.surfaces import with_droplets, with_glare

SIZE = 448
MATERIALS = {
    (255, 255, 255): 3.0,  # scanner lid
    (228, 228, 224): 5.0,  # paper
    (165, 162, 165): 3.0,  # wet or grey paper
    (185, 160, 185): 1.0,  # paper under a grow lamp
    (215, 200, 160): 1.5,  # agar
    (105, 112, 122): 2.0,  # agar on a dark bench
    (45, 120, 205): 2.0,  # blue card
    (30, 55, 140): 1.0,
    (18, 18, 18): 3.0,  # black cloth
    (60, 60, 62): 1.0,
    (170, 135, 95): 1.0,  # cardboard and wood
    (190, 70, 70): 0.3,
    (60, 125, 105): 0.4,  # florists' foam and cutting mats
}


def material(rng: Rng) -> Array:
    shape = (SIZE, SIZE)
    base = pick(rng, list(MATERIALS), list(MATERIALS.values()))
    if rng.random() < 0.2:
        return flat(shape, base if rng.random() < 0.5 else near(rng, base))
    gain = 1 + noise(rng, shape, rng.uniform(120, 400)) * rng.uniform(0, 0.12)
    gain += noise(rng, shape, log_uniform(rng, 1, 5)) * log_uniform(rng, 0.004, 0.1)
    texture = rng.random()
    if texture < 0.25:
        wrinkles = np.abs(rough_noise(rng, shape, rng.uniform(20, 90)))
        gain -= np.clip(0.3 - wrinkles, 0, 1) * rng.uniform(-0.3, 0.7)
    elif texture < 0.4:
        gain -= np.clip(rough_noise(rng, shape, rng.uniform(25, 120)) * 3, 0, 1) * rng.uniform(
            0, 0.22
        )
    elif texture < 0.52:
        pitch, depth = int(log_uniform(rng, 4, 50)), rng.uniform(-0.4, 0.5)
        gain[::pitch] -= depth
        gain[:, ::pitch] -= depth * (rng.random() < 0.8)
    elif texture < 0.6:
        gain += cv2.resize(noise(rng, (SIZE, 8), rng.uniform(2, 9)), shape) * rng.uniform(
            0.03, 0.12
        )
    return lit(flat(shape, near(rng, base, 0.035)), gain)


def in_container(rng: Rng, ground: Array) -> Array:
    """Dishes or a tray, with rims, standing on another material."""
    inside = np.zeros(ground.shape[:2], np.uint8)
    if rng.random() < 0.55:
        radius = int(log_uniform(rng, 35, 230))
        start = int(rng.integers(radius // 2, radius + 20))
        for x in range(start, SIZE, 2 * radius + 14):
            for y in range(start, SIZE, 2 * radius + 14):
                cv2.circle(inside, (x, y), radius, (1,), -1)
    else:
        corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * rng.uniform(220, 400, 2)
        cv2.fillPoly(inside, [(corners + 40 + rng.normal(0, 7, (4, 2))).astype(np.int32)], (1,))
    depth = cv2.distanceTransform(inside, cv2.DIST_L2, 3)
    rim = (depth > 0) & (depth < log_uniform(rng, 2, 22))
    ridges = np.sin(depth / rng.uniform(0.6, 3)) * rng.uniform(0.05, 0.35) - rng.uniform(0, 0.2)
    bench = material(rng) if rng.random() < 0.7 else ground
    return lit(blend(bench, ground, depth), 1 + rim * ridges)


def with_dirt(rng: Rng, ground: Array) -> Array:
    specks = noise(rng, ground.shape, rng.uniform(1.5, 4)) + 0.4 * noise(rng, ground.shape, 60)
    return blend(
        ground, flat(ground.shape, near(rng, (80, 70, 50), 0.1)), specks - rng.uniform(2, 3)
    )


def draw_ground(rng: Rng) -> Array:
    ground = material(rng)
    for chance, step in (
        (0.2, with_dirt),
        (0.45, in_container),
        (0.2, with_droplets),
        (0.15, with_glare),
    ):
        if rng.random() < chance:
            ground = step(rng, ground)
    for _ in range(pick(rng, (0, 0, 1, 2, 4, 7))):
        ground = add_clutter(rng, ground)
    return ground


def view_of(rng: Rng, ground: Array, size: int) -> Array:
    side = int(rng.integers(size * 3 // 4, SIZE + 1))
    top, left = rng.integers(0, SIZE - side + 1, 2)
    window = np.rot90(ground[top : top + side, left : left + side], int(rng.integers(4)))
    return cv2.resize(window, (size, size))
