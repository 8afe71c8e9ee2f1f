"""Things in a lab's photo that are not leaves."""

import string

import cv2
import numpy as np

from training.arrays import Array, Rng
from training.compose.paint import any_colour, blend, flat, lit, log_uniform, near, noise, pick

INKS = ((15, 15, 20), (15, 15, 20), (20, 40, 150), (20, 170, 230), (190, 30, 30), (20, 120, 70))
CARD_PATCHES = ((88, 110, 64), (70, 148, 73), (157, 188, 64), (115, 82, 68), (230, 200, 30))


def write(rng: Rng, sheet: Array, x: int, y: int, height: float, ink: tuple[int, ...]) -> None:
    text = "".join(rng.choice(list(string.ascii_letters + string.digits * 4 + "-- "), 8))
    font = pick(rng, (cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_SCRIPT_SIMPLEX))
    weight = max(1, int(height * rng.uniform(0.05, 0.2)))
    cv2.putText(
        sheet, text[: rng.integers(2, 9)], (x, y), font, height / 24, ink, weight, cv2.LINE_AA
    )


def opaque(pixels: Array) -> Array:
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2RGBA)


def ruler(rng: Rng) -> Array:
    colours = (
        (215, 175, 120),
        (235, 235, 230),
        (110, 115, 110),
        (225, 205, 60),
        (30, 30, 30),
        (70, 170, 90),
    )
    colour, height = near(rng, pick(rng, colours)), int(rng.integers(26, 70))
    sheet = lit(
        flat((height, 480), colour),
        1 + 0.05 * cv2.resize(noise(rng, (height, 20), 2), (480, height)),
    )
    ink = (20, 20, 20) if sum(colour) > 200 else (230, 230, 230)
    for tick, x in enumerate(range(4, 480, int(rng.integers(3, 8)))):
        cv2.line(sheet, (x, 0), (x, height // (3 if tick % 5 == 0 else 6)), ink)
        if tick % 10 == 0:
            cv2.putText(sheet, str(tick // 10), (x - 4, height * 2 // 3), 0, height / 110, ink)
    return opaque(sheet)


def colour_card(rng: Rng) -> Array:
    rows, columns, gap = int(rng.integers(1, 6)), int(rng.integers(4, 8)), int(rng.integers(0, 9))
    pitch = 36 + gap
    frame = near(rng, pick(rng, ((25, 22, 30), (25, 22, 30), (240, 240, 240))))
    sheet = flat((rows * pitch + gap + 16, columns * pitch + gap + 16), frame)
    for row, column in np.ndindex(rows, columns):
        colour = near(rng, pick(rng, CARD_PATCHES)) if rng.random() < 0.35 else any_colour(rng)
        top, left = 8 + gap + row * pitch, 8 + gap + column * pitch
        sheet[top : top + 36, left : left + 36] = colour
    return opaque(sheet)


def tape(rng: Rng) -> Array:
    shape = (int(rng.integers(25, 70)), int(rng.integers(90, 420)))
    colours = ((215, 195, 150), (225, 210, 80), (90, 170, 100), (150, 110, 70), any_colour(rng))
    sheet = lit(flat(shape, near(rng, pick(rng, colours))), 1 + 0.02 * noise(rng, shape, 6))
    if rng.random() < 0.6:
        write(rng, sheet, 8, shape[0] * 3 // 4, shape[0] / 2, pick(rng, INKS))
    return opaque(sheet)


def sticker(rng: Rng) -> Array:
    colour = near(rng, (240, 240, 235)) if rng.random() < 0.4 else any_colour(rng)
    sheet = flat((70, 70), colour)
    if rng.random() < 0.6:
        write(rng, sheet, 10, 45, 18, pick(rng, INKS))
    return cv2.merge([sheet, cv2.circle(np.zeros((70, 70), np.uint8), (35, 35), 33, (255,), -1)])


def qr_label(rng: Rng) -> Array:
    sheet = flat((100, int(rng.integers(100, 260))), near(rng, (245, 245, 245), 0.01))
    modules = (rng.random((21, 21)) < 0.5).astype(np.uint8) * 225 + 15
    sheet[8:92, 8:92] = np.kron(modules, np.ones((4, 4), np.uint8))[..., None]
    for y in (30, 58, 86):
        write(rng, sheet, 100, y, 16, INKS[0])
    return opaque(sheet)


def handwriting(rng: Rng) -> Array:
    strokes = np.zeros((80, 300), np.uint8)
    if rng.random() < 0.5:
        write(rng, strokes, 5, 62, rng.uniform(25, 55), (255,))
    else:
        weight = int(rng.integers(2, 12))
        for left in range(10, int(rng.integers(60, 260)), 48):
            path = rng.uniform((left, 12), (left + 36, 68), (int(rng.integers(3, 7)), 2))
            curve = cv2.resize(path, (2, 40), interpolation=cv2.INTER_CUBIC).astype(np.int32)
            cv2.polylines(strokes, [curve], False, (255,), weight, cv2.LINE_AA)
    return cv2.merge([flat(strokes.shape, near(rng, pick(rng, INKS))), strokes])


def add_clutter(rng: Rng, ground: Array, zoom: tuple[float, float] = (0.25, 1.3)) -> Array:
    thing = pick(rng, (ruler, colour_card, tape, sticker, qr_label, handwriting))(rng)
    height, width = ground.shape[:2]
    degrees = rng.uniform(0, 360) if rng.random() < 0.3 else 90 * rng.integers(4) + rng.normal(0, 2)
    centre = (thing.shape[1] / 2, thing.shape[0] / 2)
    move = cv2.getRotationMatrix2D(centre, degrees, log_uniform(rng, *zoom))
    move[:, 2] += rng.uniform(0, (width, height)) - centre
    placed = cv2.warpAffine(thing, move, (width, height))
    return blend(ground, cv2.cvtColor(placed, cv2.COLOR_RGBA2RGB), placed[..., 3] / np.float32(255))
