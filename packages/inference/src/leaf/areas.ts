import { type Box, LESION, type LeafMask, type PixelsByDisease } from '#grading';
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
  /** Empty where lesions are not named. */
  pixelsByDisease: PixelsByDisease;
}

/**
 * Counts in the photo's own pixels: the same as counting the mask once it is painted at full size.
 * `diseases` names the mask values from 2 up. An `untaught` one is left out unless the mask has it.
 */
export function areasInPhoto(
  mask: LeafMask,
  diseases: string[] = [],
  untaught: string[] = [],
): Areas {
  const byValue = new Float64Array(256);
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
      byValue[cell]! += pixels;
      if (x < left) left = x;
      if (y < top) top = y;
      right = Math.max(right, x + widths[column]!);
      bottom = y + heights[row]!;
    }
  }
  const box = { x: left, y: top, width: right - left, height: bottom - top };
  const counts = diseases
    .map((name, index) => [name, byValue[LESION + index]!] as const)
    .filter(([name, pixels]) => pixels || !untaught.includes(name));
  return { box, leafPixels, lesionPixels, pixelsByDisease: Object.fromEntries(counts) };
}
