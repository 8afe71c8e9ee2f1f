import { BACKGROUND, HEALTHY, LESION, type LeafMask } from '#grading';
import type { Territory } from '../find/find-leaves.ts';
import type { Size } from '../grid/grid.ts';
import { runsOf } from '../grid/regions.ts';
import type { Tissue } from '../model/tissue.ts';
import type { CropPlan } from './crop.ts';
import { nameLesions } from './name-lesions.ts';

/** Lesions of fewer cells are taken for noise. */
const MIN_LESION_CELLS = 8;
/** A loose piece this much smaller than the leaf is dirt beside it. */
const CRUMB_SHARE = 0.02;
const CERTAIN = 250;

export interface Segmentation {
  mask: LeafMask;
  /** The percent of the leaf whose chance of being lesion lies between 10% and 90%. */
  uncertainty: number;
  /** How many of the photo's pixels the tissue network, by itself, takes for this leaf. */
  seenPixels: number;
}

/** For each cell along one side of the crop, the cell of the territory map that it lies in. */
function mapCells(cells: number, start: number, length: number, toMap: number): Int32Array {
  return Int32Array.from({ length: cells }, (_, cell) =>
    Math.floor((start + ((cell + 0.5) * length) / cells) * toMap),
  );
}

/**
 * The tissue network draws the edge, since it sees more detail. But it can take dark dead tissue
 * for background, so well inside the leaf it must be nearly certain to overrule the finder.
 */
function leafCells(
  background: Uint8Array,
  { window, size }: CropPlan,
  photo: Size,
  territory: Territory,
  region: number,
): { onLeaf: Uint8Array; seenShare: number } {
  const columns = mapCells(size.width, window.x, window.width, territory.width / photo.width);
  const rows = mapCells(size.height, window.y, window.height, territory.height / photo.height);
  const onLeaf = new Uint8Array(size.width * size.height);
  let seen = 0;
  for (let y = 0, at = 0; y < size.height; y++) {
    const row = rows[y]! * territory.width;
    for (let x = 0; x < size.width; x++, at++) {
      const onMap = row + columns[x]!;
      if (territory.data[onMap] !== region) continue;
      if (background[at]! < 128) seen++;
      if (background[at]! < (territory.inland[onMap] ? CERTAIN : 128)) onLeaf[at] = 1;
    }
  }
  return { onLeaf, seenShare: seen / onLeaf.length };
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
  { chances: [background, healthy, lesion], diseases, crop }: Tissue,
  plan: CropPlan,
  photo: Size,
  territory: Territory,
  region: number,
): Segmentation {
  const { window, size } = plan;
  const { onLeaf, seenShare } = leafCells(background, plan, photo, territory, region);
  dropSmallPatches(size, onLeaf, (largest) => CRUMB_SHARE * largest);

  const diseased = new Uint8Array(onLeaf.length);
  let leafCount = 0;
  let doubtfulCount = 0;
  for (let at = 0; at < onLeaf.length; at++) {
    if (!onLeaf[at]) continue;
    leafCount++;
    if (lesion[at]! > healthy[at]!) diseased[at] = 1;
    if (9 * lesion[at]! > healthy[at]! && 9 * healthy[at]! > lesion[at]!) doubtfulCount++;
  }
  dropSmallPatches(size, diseased, () => MIN_LESION_CELLS);

  const cells = new Uint8Array(onLeaf.length);
  for (let at = 0; at < cells.length; at++) {
    cells[at] = diseased[at] ? LESION : onLeaf[at] ? HEALTHY : BACKGROUND;
  }
  const mask = { window, ...size, cells };
  nameLesions(mask, diseases, crop);
  return {
    mask,
    uncertainty: (100 * doubtfulCount) / (leafCount || 1),
    seenPixels: seenShare * window.width * window.height,
  };
}
