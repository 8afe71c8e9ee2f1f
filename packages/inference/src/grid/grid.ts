import type { Box } from '#grading';

export interface Size {
  width: number;
  height: number;
}

/** Values row by row. */
export interface Grid<Values> extends Size {
  data: Values;
}

/** Three bytes a pixel, in sRGB. */
export type Picture = Grid<Uint8Array>;

export function longSide({ width, height }: Size): number {
  return Math.max(width, height);
}

/** The networks halve their input five times, so each side must be a multiple of 32. */
export function networkSize({ width, height }: Size, zoom: number): Size {
  const rounded = (side: number) => Math.max(1, Math.round((side * zoom) / 32)) * 32;
  return { width: rounded(width), height: rounded(height) };
}

/** The whole pixels of `to` that cover a box given in the pixels of `from`. */
export function rescaled(box: Box, from: Size, to: Size): Box {
  const [across, down] = [to.width / from.width, to.height / from.height];
  const x = Math.max(0, Math.floor(box.x * across + 1e-6));
  const y = Math.max(0, Math.floor(box.y * down + 1e-6));
  const right = Math.min(to.width, Math.ceil((box.x + box.width) * across - 1e-6));
  const bottom = Math.min(to.height, Math.ceil((box.y + box.height) * down - 1e-6));
  return { x, y, width: Math.max(1, right - x), height: Math.max(1, bottom - y) };
}

/** For each of `count` pixels along a line, which of `cells` equal cells holds its centre. */
export function cellOfPixel(count: number, cells: number): Int32Array {
  const cellOf = new Int32Array(count);
  for (let pixel = 0; pixel < count; pixel++) cellOf[pixel] = ((pixel + 0.5) * cells) / count;
  return cellOf;
}
