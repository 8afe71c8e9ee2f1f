import { BACKGROUND, type Box, HEALTHY, LESION, type LeafMask } from '#grading';
import type { Size } from '../grid/grid.ts';
import { type Regions, runsOf } from '../grid/regions.ts';
import type { Chances } from '../model/networks.ts';
import type { CropPlan } from './crop.ts';

/** Lesions of fewer cells are noise: the labels that the network learned from have none. */
const MIN_LESION_CELLS = Number(process.env.MINLES ?? 8);
const LESION_BIAS = Number(process.env.BIAS ?? 1);
/** A loose piece this much smaller than the leaf is dirt beside it. */
const CRUMB_SHARE = 0.02;

export interface Segmentation {
  mask: LeafMask;
  /** How far severity moves, in points, between a strict and a lenient reading of the network. */
  uncertainty: number;
}

/** For each cell along one side of the crop, the cell of the territory map that it lies in. */
function mapCells(cells: number, start: number, length: number, toMap: number): Int32Array {
  return Int32Array.from({ length: cells }, (_, cell) =>
    Math.floor((start + ((cell + 0.5) * length) / cells) * toMap),
  );
}

function ownCells(
  size: Size,
  window: Box,
  photo: Size,
  territory: Regions,
  region: number,
): Uint8Array {
  const columns = mapCells(size.width, window.x, window.width, territory.width / photo.width);
  const rows = mapCells(size.height, window.y, window.height, territory.height / photo.height);
  const own = new Uint8Array(size.width * size.height);
  for (let y = 0, at = 0; y < size.height; y++) {
    const row = rows[y]! * territory.width;
    for (let x = 0; x < size.width; x++, at++) {
      if (territory.data[row + columns[x]!] === region) own[at] = 1;
    }
  }
  return own;
}

function dropSmallPatches(size: Size, cells: Uint8Array, least: (largest: number) => number): void {
  const { runs, count } = runsOf(size, cells);
  const areas = new Int32Array(count + 1);
  for (const { start, end, patch } of runs) areas[patch]! += end - start;
  const limit = least(areas.reduce((a, b) => Math.max(a, b)));
  for (const { start, end, patch } of runs) if (areas[patch]! < limit) cells.fill(0, start, end);
}

/** One leaf's classes. Tissue in a neighbour's territory is background here. */
export function segment(
  [background, healthy, lesion]: Chances,
  { window, size }: CropPlan,
  photo: Size,
  territory: Regions,
  region: number,
): Segmentation {
  const onLeaf = ownCells(size, window, photo, territory, region);
  for (let at = 0; at < onLeaf.length; at++) if (background[at]! > 127) onLeaf[at] = 0;
  dropSmallPatches(size, onLeaf, (largest) => CRUMB_SHARE * largest);

  const diseased = new Uint8Array(onLeaf.length);
  let [leafCells, doubtfulCells] = [0, 0];
  for (let at = 0; at < onLeaf.length; at++) {
    if (!onLeaf[at]) continue;
    leafCells++;
    if (lesion[at]! * LESION_BIAS > healthy[at]!) diseased[at] = 1;
    if (4 * lesion[at]! > healthy[at]! && 4 * healthy[at]! > lesion[at]!) doubtfulCells++;
  }
  dropSmallPatches(size, diseased, () => MIN_LESION_CELLS);

  const cells = new Uint8Array(onLeaf.length);
  for (let at = 0; at < cells.length; at++) {
    cells[at] = diseased[at] ? LESION : onLeaf[at] ? HEALTHY : BACKGROUND;
  }
  return {
    mask: { window, ...size, cells },
    uncertainty: (100 * doubtfulCells) / (leafCells || 1),
  };
}
