"""Draws labels or training pictures, to check by eye: `python -m training.contact_sheet`."""

import argparse
from pathlib import Path

import cv2
import numpy as np

from training import finder, tissue
from training.apple.photos import apple_photos
from training.apple.scenes import AppleLayouts, AppleStock
from training.apple.tissue import example as apple_example
from training.arrays import Array
from training.compose.layouts import Layouts
from training.compose.stock import Stock
from training.photos import ANYTHING, BACKGROUND, LEAF, LESION, train_split

COLUMNS, ROWS, SIDE = 8, 6, 192


def outlined(pixels: Array, regions: list[Array]) -> Array:
    drawn = np.ascontiguousarray(pixels).copy()
    for region, colour in zip(
        regions, ((255, 255, 255), (0, 160, 255), (255, 0, 255)), strict=True
    ):
        contours, _ = cv2.findContours(
            region.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE
        )
        cv2.drawContours(drawn, contours, -1, colour)
    return cv2.resize(drawn, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def labelled(pixels: Array, label: Array) -> Array:
    label = label & ANYTHING
    return outlined(pixels, [label != BACKGROUND, label == LEAF, label == LESION])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("teacher", "tissue", "finder", "apple-labels", "apple"))
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng, photos, count = np.random.default_rng(options.seed), train_split(), COLUMNS * ROWS
    if options.what in ("teacher", "apple-labels"):
        if options.what == "teacher":
            photos = [photo for photo in photos if photo.teacher_label_path.exists()]
        else:
            photos = [p for p in apple_photos() if p.mask_kind != "full" and p.label() is not None]
        chosen = [photos[index] for index in sorted(rng.choice(len(photos), count, replace=False))]
        tiles = [labelled(p.pixels(), label) for p in chosen if (label := p.label()) is not None]
    elif options.what == "apple":
        orchard = AppleLayouts(AppleStock(apple_photos()))
        tiles = [labelled(*apple_example(rng, orchard, 256)[:2]) for _ in range(count)]
    elif options.what == "tissue":
        layouts = Layouts(Stock(photos, tissue.SHARES))
        tiles = [labelled(*tissue.example(rng, layouts, 256)) for _ in range(count)]
    else:
        layouts = Layouts(Stock(photos, finder.SHARES))
        examples = [finder.example(rng, layouts) for _ in range(count)]
        tiles = [outlined(pixels, list(truth.transpose(2, 0, 1)[:3])) for pixels, truth in examples]
    sheet = np.vstack(
        [np.hstack(tiles[row * COLUMNS : (row + 1) * COLUMNS]) for row in range(ROWS)]
    )
    cv2.imwrite(str(options.out), cv2.cvtColor(sheet, cv2.COLOR_RGB2BGR))


if __name__ == "__main__":
    main()
