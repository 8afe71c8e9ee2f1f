import { deflateSync, inflateSync } from 'fflate';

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
}

/** How cells are stored and sent: raw DEFLATE of one byte a cell, row by row. */
export function packCells(cells: Uint8Array): Uint8Array<ArrayBuffer> {
  return deflateSync(cells, { level: 4 }) as Uint8Array<ArrayBuffer>;
}

export function unpackCells(packed: Uint8Array): Uint8Array {
  return inflateSync(packed);
}
