import { type Box, LESION, type LeafMask } from '#grading';
import { cellOfPixel } from '../grid/grid.ts';

/** How many of the photo's pixels each column and each row of a mask stands for. */
export function cellSizes({ window, width, height }: LeafMask): [Int32Array, Int32Array] {
  const sizes = (pixels: number, cells: number) => {
    const counts = new Int32Array(cells);
    for (const cell of cellOfPixel(pixels, cells)) counts[cell]!++;
    return counts;
  };
  return [sizes(window.width, width), sizes(window.height, height)];
}

export interface Areas {
  box: Box;
  leafPixels: number;
  lesionPixels: number;
}

/** Counts in the photo's own pixels: the same as counting the mask once it is painted at full size. */
export function areasInPhoto(mask: LeafMask): Areas {
  const [widths, heights] = cellSizes(mask);
  let [leafPixels, lesionPixels] = [0, 0];
  let [left, top, right, bottom] = [Infinity, Infinity, 0, 0];
  for (let row = 0, y = mask.window.y; row < mask.height; y += heights[row++]!) {
    for (let column = 0, x = mask.window.x; column < mask.width; x += widths[column++]!) {
      const cell = mask.cells[row * mask.width + column]!;
      const pixels = cell && widths[column]! * heights[row]!;
      if (!pixels) continue;
      leafPixels += pixels;
      if (cell >= LESION) lesionPixels += pixels;
      if (x < left) left = x;
      if (y < top) top = y;
      right = Math.max(right, x + widths[column]!);
      bottom = y + heights[row]!;
    }
  }
  const box = { x: left, y: top, width: right - left, height: bottom - top };
  return { box, leafPixels, lesionPixels };
}
