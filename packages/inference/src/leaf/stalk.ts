import { LESION, type LeafMask } from '#grading';
import { DEPTH_STEP, depthOf } from '../grid/depth.ts';
import { areasOf, emptyRegions, grow, patchesOf } from '../grid/regions.ts';

/** A stalk is no thicker than twice this share of the blade's half-width. */
const STALK_RADIUS = 0.1;
/** It reaches this many of those radii past the blade. A pointed tip reaches fewer. */
const STALK_REACH = 3;

/** Every other row and column, which is fine enough to show a stalk. */
function halved(mask: LeafMask): LeafMask {
  const [width, height] = [mask.width >> 1, mask.height >> 1];
  const cells = new Uint8Array(width * height);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++) cells[at++] = mask.cells[2 * (y * mask.width + x)]!;
  }
  return { ...mask, width, height, cells };
}

/** The cells of thin parts that stand well out from the blade. */
function stalkCells(mask: LeafMask): number[] {
  const depth = depthOf(mask, mask.cells);
  const radius = Math.max(2, (STALK_RADIUS * depth.reduce((a, b) => Math.max(a, b))) / DEPTH_STEP);
  const blade = emptyRegions(mask);
  const offLeaf = new Uint8Array(depth.length);
  for (let at = 0; at < depth.length; at++) {
    if (depth[at]! > radius * DEPTH_STEP) blade.data[at] = 1;
    if (!depth[at]) offLeaf[at] = 1;
  }
  grow(blade, offLeaf, 0, Math.ceil(radius * (1 + STALK_REACH)));
  const near = blade.data.slice();
  grow(blade, offLeaf, 0);
  const cells: number[] = [];
  for (let at = 0; at < near.length; at++) if (blade.data[at] && !near[at]) cells.push(at);
  return cells;
}

/** Whether one lesion covers the stalk and has spread from it into the blade. */
export function rotsFromStalk(whole: LeafMask): boolean {
  const mask = halved(whole);
  const stalk = stalkCells(mask);
  if (stalk.length < 3) return false;
  const diseased = mask.cells.map((cell) => Number(cell >= LESION));
  const lesions = patchesOf(mask, diseased);
  const areas = areasOf(lesions);
  const leafCells = mask.cells.reduce((sum, cell) => sum + Number(cell > 0), 0);
  const spreading = (at: number) => areas[lesions.data[at]!]! > stalk.length + 0.02 * leafCells;
  return stalk.filter(spreading).length > stalk.length / 2;
}
