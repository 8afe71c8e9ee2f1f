import type { LeafMask } from '#grading';
import { cellOfPixel, type Grid, type Size } from '../grid/grid.ts';
import type { MeasuredPhoto } from '../measure-photo.ts';
import { fromRaw } from '../photo/sharp.ts';

/** Copies a mask's leaf cells into its window of a larger grid. */
export function paintMask(target: Grid<Uint8Array>, mask: LeafMask): void {
  const { window } = mask;
  const columns = cellOfPixel(window.width, mask.width);
  const rows = cellOfPixel(window.height, mask.height);
  for (let y = 0; y < window.height; y++) {
    const from = rows[y]! * mask.width;
    const to = (window.y + y) * target.width + window.x;
    for (let x = 0; x < window.width; x++) {
      const cell = mask.cells[from + columns[x]!]!;
      if (cell) target.data[to + x] = cell;
    }
  }
}

export function blankGrid({ width, height }: Size): Grid<Uint8Array> {
  return { width, height, data: new Uint8Array(width * height) };
}

/** Every leaf's classes at the upright photo's size. */
export function wholeMask(photo: MeasuredPhoto): Grid<Uint8Array> {
  const whole = blankGrid(photo);
  for (const { mask } of photo.leaves) paintMask(whole, mask);
  return whole;
}

export function maskPng(photo: MeasuredPhoto): Promise<Buffer> {
  return fromRaw(wholeMask(photo), 1).toColourspace('b-w').png({ compressionLevel: 3 }).toBuffer();
}
