"""Moves real lesions to other leaves, which is how a leaf comes to have two diseases."""

from dataclasses import dataclass

import cv2
import numpy as np

from training.apple.photos import DISEASES, name_bits
from training.arrays import Array, Rng
from training.compose.paint import blend, graded, log_uniform, pick, softened
from training.compose.specimen import Specimen
from training.photos import HEALTHY, LEAF, LESION, Photo

MARGIN = 5
MAX_TRIES = 900


@dataclass(frozen=True)
class Cutting:
    """One lesion and a margin around it. Its alpha is the lesion."""

    pixels: Array
    area: int
    green: Array


def green_of(leaf: Specimen) -> Array:
    healthy = (leaf.label & LEAF == HEALTHY).astype(np.uint8)
    return np.asarray(np.add(cv2.mean(leaf.pixels, healthy)[:3], 20))


def cuttings_of(leaf: Specimen) -> list[Cutting]:
    lesion = (leaf.label & 7 == LESION).astype(np.uint8)
    _, parts, boxes, _ = cv2.connectedComponentsWithStats(lesion)
    green, cuttings = green_of(leaf), []
    for part, (x, y, width, height, area) in enumerate(boxes):
        if part and area >= 25:
            left, top = max(0, x - MARGIN), max(0, y - MARGIN)
            window = np.s_[top : y + height + MARGIN, left : x + width + MARGIN]
            alpha = (parts[window] == part).astype(np.uint8) * 255
            cuttings.append(Cutting(np.dstack([leaf.pixels[window], alpha]), int(area), green))
    return cuttings


@dataclass(frozen=True)
class Manner:
    """How one disease's lesions are laid on one leaf."""

    feather: float
    on_top: bool
    # How far a lesion takes on the light and the green of its new leaf, from 0 to 1.
    matching: float
    green: Array


def stamp(
    rng: Rng, leaf: Specimen, cutting: Cutting, at: Array, zoom: float, bits: int, manner: Manner
) -> int:
    """Draws on the leaf in place, and returns how many pixels it gave to the disease."""
    height, width = cutting.pixels.shape[:2]
    reach = int(zoom * np.hypot(height, width) / 2) + 1
    left, top = np.maximum(at - reach, 0)
    window = np.s_[top : at[1] + reach, left : at[0] + reach]
    label = leaf.label[window]
    move = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(0, 360), zoom)
    move[:, 2] += at - (left, top) - (width / 2, height / 2)
    sampling = cv2.INTER_LINEAR if manner.feather else cv2.INTER_NEAREST
    moved = cv2.warpAffine(cutting.pixels, move, label.shape[::-1], flags=sampling)
    free = label & LEAF > 0 if manner.on_top else label & HEALTHY > 0
    lesion = (moved[..., 3] > 127) & free
    opacity = softened(moved[..., 3], manner.feather) / 255 * free if manner.feather else lesion
    colours = cv2.cvtColor(moved, cv2.COLOR_RGBA2RGB)
    if manner.matching:
        colours = graded(colours, (manner.green / cutting.green) ** manner.matching)
    leaf.pixels[window] = blend(leaf.pixels[window], colours, opacity.astype(np.float32))
    gained = np.count_nonzero(label[lesion] != bits)
    label[lesion] = bits
    return int(gained)


class Lesions:
    def __init__(self, specimens: dict[Photo, Specimen]) -> None:
        self.donors: dict[str, list[list[Cutting]]] = {disease: [] for disease in DISEASES}
        for photo, leaf in specimens.items():
            if photo.disease in DISEASES and (cuttings := cuttings_of(leaf)):
                # Lesions that people outlined are drawn more often than model-labelled ones.
                self.donors[photo.disease] += [cuttings] * (3 if photo.mask_kind == "full" else 1)

    def infected(self, rng: Rng, host: Specimen, disease: str, share: float) -> Specimen:
        """A copy of the leaf with about `share` of it given to the disease."""
        leaf = Specimen(host.pixels.copy(), host.label.copy())
        donors = [pick(rng, self.donors[disease]) for _ in range(pick(rng, (1, 1, 1, 3, 12)))]
        cuttings = [cutting for donor in donors for cutting in donor]
        areas = [cutting.area for cutting in cuttings]
        # Scab is a film that the leaf shows through.
        matching = 1.0 if disease == "scab" else pick(rng, (0.0, 0.0, 0.5))
        feather = pick(rng, (0.0, 0.0, 0.5, 0.9, 1.5))
        manner = Manner(feather, rng.random() < 0.3, matching, green_of(host))
        spots = np.argwhere(host.label[::3, ::3] & HEALTHY)[:, ::-1] * 3
        if len(spots) == 0:
            return leaf
        if rng.random() < 0.4:
            # An outbreak that spreads from one place or side.
            origin = pick(rng, list(spots[:: len(spots) // 9 + 1]))
            nearest = np.argsort(((spots - origin) ** 2).sum(1))
            spots = spots[nearest[: int(len(spots) * (0.15 + 1.1 * share)) + 1]]
        wanted = remaining = share * int(host.outline.sum())
        stamps = log_uniform(rng, 1 + 4 * share, 8 + 110 * share) if rng.random() < 0.6 else np.inf
        least_area = wanted / min(stamps, 90)
        for at in spots[rng.permutation(len(spots))[:MAX_TRIES]]:
            if not leaf.label[at[1], at[0]] & HEALTHY:
                continue
            cutting = pick(rng, cuttings, areas)
            zoom = max(rng.uniform(0.7, 1.3), (least_area / cutting.area) ** 0.5)
            zoom = min(zoom, 9, max(0.6, (2 * remaining / cutting.area) ** 0.5))
            remaining -= stamp(rng, leaf, cutting, at, zoom, LESION | name_bits(disease), manner)
            if remaining <= 0:
                break
        return leaf
