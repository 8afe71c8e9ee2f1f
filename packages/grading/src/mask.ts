import { deflateSync, inflateSync } from 'fflate';
import { BACKGROUND, HEALTHY, LESION } from './severity.ts';

/** A rectangle in whole pixels. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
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
