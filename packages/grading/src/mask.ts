import { deflateSync, inflateSync } from 'fflate';
import { BACKGROUND, HEALTHY, LESION } from './severity.ts';

/** A rectangle in whole pixels. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export function middleOf({ x, y, width, height }: Box): { x: number; y: number } {
  return { x: x + width / 2, y: y + height / 2 };
}

/** One leaf's tissue classes: a grid of cells stretched over a window of the upright photo. */
export interface LeafMask {
  window: Box;
  width: number;
  height: number;
  cells: Uint8Array;
  /** What its values mean, from 2 up. With none, lesions are not named. */
  diseases?: string[];
}

/** Stands among a mask's diseases for lesions that have no name. */
export const UNNAMED = 'lesion';

/** The same mask, with its lesions numbered as in `diseases`. Those that it lacks become the first. */
export function renamed<Mask extends Pick<LeafMask, 'cells' | 'diseases'>>(
  mask: Mask,
  diseases: string[],
): Mask {
  const own = mask.diseases?.length ? mask.diseases : [UNNAMED];
  const values = [
    BACKGROUND,
    HEALTHY,
    ...own.map((name) => LESION + Math.max(0, diseases.indexOf(name))),
  ];
  return { ...mask, diseases, cells: mask.cells.map((cell) => values[cell] ?? LESION) };
}

/** How cells are stored and sent: raw DEFLATE of one byte a cell, row by row. */
export function packCells(cells: Uint8Array): Uint8Array<ArrayBuffer> {
  return deflateSync(cells, { level: 4 }) as Uint8Array<ArrayBuffer>;
}

export function unpackCells(packed: Uint8Array): Uint8Array {
  return inflateSync(packed);
}

/** A mask's value at a point of the photo. */
export function valueAt({ window, width, height, cells }: LeafMask, x: number, y: number): number {
  const column = Math.floor(((x - window.x) * width) / window.width);
  const row = Math.floor(((y - window.y) * height) / window.height);
  return (column >= 0 && column < width && cells[row * width + column]) || BACKGROUND;
}

const SAMPLES_ACROSS = 64;

/** The part of a leaf, from 0 to 1, that other leaves cover. */
export function sharedPart(mask: LeafMask, others: LeafMask[]): number {
  const { window } = mask;
  let [own, shared] = [0, 0];
  for (let y = window.y; y < window.y + window.height; y += window.height / SAMPLES_ACROSS) {
    for (let x = window.x; x < window.x + window.width; x += window.width / SAMPLES_ACROSS) {
      if (!valueAt(mask, x, y)) continue;
      own++;
      if (others.some((other) => valueAt(other, x, y))) shared++;
    }
  }
  return shared / (own || 1);
}
