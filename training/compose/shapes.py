"""Leaf forms that the photos lack: discs, blades of grass, lobed and compound leaves."""

import cv2
import numpy as np

from training.arrays import Array, Rng
from training.compose.paint import Colour, flat, log_uniform, near, pick, rough_noise
from training.compose.specimen import CORE, STALK, Specimen
from training.photos import BACKGROUND, HEALTHY, LEAF


def trimmed(leaf: Specimen, keep: Array) -> Specimen:
    return Specimen(leaf.pixels, np.where(keep, leaf.label, BACKGROUND).astype(np.uint8))


def polar_view(leaf: Specimen) -> tuple[Array, Array]:
    """Distance and angle from the leaf's deepest point; 1 is the largest circle that fits."""
    depth = cv2.distanceTransform(np.pad(leaf.outline, 1), cv2.DIST_L2, 3)
    _, radius, _, (x, y) = cv2.minMaxLoc(depth)
    rows, columns = np.indices(leaf.label.shape, np.float32)
    return np.hypot(columns - x, rows - y) / radius, np.arctan2(rows - y, columns - x)


def disc(rng: Rng, leaf: Specimen) -> Specimen:
    return trimmed(leaf, polar_view(leaf)[0] < rng.uniform(0.75, 0.98))


def lobed(rng: Rng, leaf: Specimen) -> Specimen:
    distance, angle = polar_view(leaf)
    lobes = np.abs(np.sin(angle * rng.integers(3, 8) / 2 + rng.uniform(0, 3)))
    return trimmed(leaf, distance < 1.4 - rng.uniform(0.5, 1.05) * lobes ** rng.uniform(0.5, 1))


def holed(rng: Rng, leaf: Specimen) -> Specimen:
    return trimmed(leaf, rough_noise(rng, leaf.label.shape, rng.uniform(14, 30)) < 2)


def narrow(rng: Rng, leaf: Specimen) -> Specimen:
    squeeze = log_uniform(rng, 0.09, 0.6)
    return resized(leaf, int(256 * squeeze), 256)


def strip(rng: Rng, leaf: Specimen) -> Specimen:
    """A cut length of cereal leaf: parallel sides, square ends, and veins that run along it."""
    left, top, width, height = leaf.box
    rows = slice(top + height // 5, top + 4 * height // 5)
    window = (rows, slice(left + width // 3, left + 2 * width // 3))
    return resized(
        Specimen(leaf.pixels[window], leaf.label[window]), int(rng.integers(14, 44)), 400
    )


def resized(leaf: Specimen, width: int, height: int) -> Specimen:
    label = cv2.resize(leaf.label, (width, height), interpolation=cv2.INTER_NEAREST_EXACT)
    return Specimen(cv2.resize(leaf.pixels, (width, height), interpolation=cv2.INTER_AREA), label)


class Assembly:
    """Blades and stalks joined into one specimen."""

    def __init__(self, size: int, colour: Colour) -> None:
        self.size, self.colour = size, colour
        self.pixels = flat((size, size), colour)
        self.marks = np.full((size, size), BACKGROUND, np.uint8)

    def add_stalk(self, points: list[tuple[float, float]], thickness: int, tissue: int) -> None:
        cv2.polylines(self.marks, [np.array(points, np.int32)], False, (tissue | STALK,), thickness)

    def add_blade(self, blade: Specimen, placement: Array) -> None:
        pixels, marks = blade.warped(placement, self.size, self.size)
        covered = (marks != BACKGROUND).astype(np.uint8)
        cv2.copyTo(cv2.cvtColor(pixels, cv2.COLOR_RGBA2RGB), covered, self.pixels)
        cv2.copyTo(marks, covered, self.marks)

    def specimen(self) -> Specimen:
        return Specimen(self.pixels, self.marks & 7, self.marks & (CORE | STALK))


def stalk_look(rng: Rng, blade: Specimen) -> tuple[Colour, int]:
    green = (blade.label == HEALTHY).astype(np.uint8)
    alive = green.sum() > 500
    colour = np.array(cv2.mean(blade.pixels, green if alive else blade.outline)[:3])
    lighter = colour * rng.uniform(1, 1.5) * np.array([1.1, 1, 0.9])
    return near(rng, lighter.tolist(), 0.03), HEALTHY if alive else LEAF


def stalked(rng: Rng, blade: Specimen) -> Specimen:
    colour, tissue = stalk_look(rng, blade)
    leaf = Assembly(320, colour)
    end = (160 + rng.uniform(-30, 30), rng.uniform(250, 318))
    leaf.add_stalk([(160, 110), (160, 220), end], int(rng.integers(3, 12)), tissue)
    leaf.add_blade(blade, blade.placement(160, 110, 205, 0))
    return leaf.specimen()


def compound(rng: Rng, blades: list[Specimen]) -> Specimen:
    """A terminal leaflet and one to four pairs along a rachis, as on potato and tomato."""
    colour, tissue = stalk_look(rng, blades[0])
    leaf = Assembly(400, colour)
    pairs = int(pick(rng, (1, 2, 2, 2, 3, 3, 4)))
    length = rng.uniform(0.85, 1.1) * (150, 125, 100, 82)[pairs - 1]
    thickness, bend = int(rng.integers(2, 8)), rng.uniform(-35, 35)

    def rachis(y: float) -> tuple[float, float]:
        return 200 + bend * (y / 400) ** 2, y

    last = rng.uniform(290, 345) if pairs > 1 else length * rng.uniform(1.3, 1.6)
    base = min(398, last + rng.uniform(15, 100))
    leaf.add_stalk([rachis(y) for y in np.linspace(length / 2, base, 8)], thickness, tissue)
    leaflets = [(200.0, length * 0.57, length * 1.1, rng.uniform(-12, 12))]
    for y in np.linspace(last, length * rng.uniform(1.25, 1.5), pairs):
        for side in (-1, 1):
            size = length * rng.uniform(0.8, 1) * (1.15 - 0.4 * y / 400)
            lean = np.radians(rng.uniform(55, 95))
            reach = size * rng.uniform(0.5, 0.72)
            joint = rachis(y + rng.uniform(-5, 5))
            centre = (joint[0] + side * reach * np.sin(lean), joint[1] - reach * np.cos(lean))
            leaf.add_stalk([joint, centre], max(2, thickness - 1), tissue)
            leaflets.append((*centre, size, -side * float(np.degrees(lean))))
    for x, y, size, degrees in leaflets[::-1]:
        blade = pick(rng, blades)
        leaf.add_blade(blade, blade.placement(x, y, size, degrees, rng.random() < 0.5))
    return leaf.specimen()


def slimmed(rng: Rng, leaf: Specimen) -> Specimen:
    return resized(leaf, int(256 * rng.uniform(0.5, 0.95)), 256)
