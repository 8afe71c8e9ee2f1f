import type { Size } from './grid.ts';

/** Depths are in thirds of a cell: a step across costs 3 and a diagonal one 4. */
export const DEPTH_STEP = 3;

/** Each non-zero cell's distance to the nearest zero cell. The grid's own edge has depth 1 cell. */
export function depthOf({ width, height }: Size, included: Uint8Array): Uint16Array {
  const depth = new Uint16Array(width * height);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      if (!included[at]) continue;
      if (x === 0 || y === 0 || x === width - 1 || y === height - 1) depth[at] = DEPTH_STEP;
      else depth[at] = nearest(depth, at, -1, -width);
    }
  }
  for (let at = depth.length - 1; at >= 0; at--) {
    if (depth[at]! > DEPTH_STEP) depth[at] = Math.min(depth[at]!, nearest(depth, at, 1, width));
  }
  return depth;
}

function nearest(depth: Uint16Array, at: number, along: number, across: number): number {
  const straight = Math.min(depth[at + along]!, depth[at + across]!) + DEPTH_STEP;
  return Math.min(straight, depth[at + across - 1]! + 4, depth[at + across + 1]! + 4);
}
