import type { Protocol } from '#grading';
import type { Size } from '../grid/grid.ts';
import {
  addPatches,
  areasOf,
  forEachBorder,
  grow,
  patchesOf,
  type Regions,
  Unions,
} from '../grid/regions.ts';
import type { Chances } from '../model/tissue.ts';

const HALF = 127;
/** A thin stalk is seen only faintly, yet it is all that joins the leaflets. */
const FAINT = 0.35 * 255;
const OFF_LEAF = 255;
/** A border whose mean seam probability is below this runs through one leaf. */
const SEAM_LIMIT = 0.25 * 255;
/** A region this much smaller than its neighbour is a scrap of it. */
const SCRAP_SHARE = 0.1;

interface Border {
  first: number;
  second: number;
  length: number;
  seam: number;
}

/** One region for each blade: the cores, grown outwards so that they meet on the seams. */
export function growBlades(size: Size, [leaf, core, seam]: Chances): Regions {
  const onLeaf = new Uint8Array(leaf.length);
  const seeds = new Uint8Array(leaf.length);
  const cost = new Uint8Array(leaf.length).fill(OFF_LEAF);
  for (let at = 0; at < leaf.length; at++) {
    if (leaf[at]! <= FAINT) continue;
    onLeaf[at] = 1;
    cost[at] = seam[at]! >> 1;
    if (core[at]! > HALF && seam[at]! < 64) seeds[at] = 1;
  }
  const blades = patchesOf(size, seeds);
  for (const limit of [6, 25, 64, 127]) grow(blades, cost, limit);
  // Leaf with no core in reach is a blade too: a narrow one may show none.
  for (let at = 0; at < leaf.length; at++) if (blades.data[at]) onLeaf[at] = 0;
  return addPatches(blades, onLeaf);
}

function bordersOf(blades: Regions, seam: Uint8Array): Border[] {
  const borders = new Map<number, Border>();
  forEachBorder(blades, (here, there) => {
    const first = Math.min(blades.data[here]!, blades.data[there]!);
    const second = Math.max(blades.data[here]!, blades.data[there]!);
    const key = first * (blades.count + 1) + second;
    const border = borders.get(key) ?? { first, second, length: 0, seam: 0 };
    border.length++;
    border.seam += (Math.max(seam[here]!, seam[there]!) - border.seam) / border.length;
    borders.set(key, border);
  });
  return [...borders.values()].sort((a, b) => a.seam - b.seam);
}

/** Joins, in place, the blades that belong to one leaf (or to one leaflet). */
export function joinBlades(blades: Regions, seam: Uint8Array, unit: Protocol['unit']): void {
  const areas = areasOf(blades);
  const unions = new Unions();
  const borders = bordersOf(blades, seam);
  const joinWhere = (belong: (border: Border, smaller: number, larger: number) => boolean) => {
    for (const border of borders) {
      const [first, second] = [unions.root(border.first), unions.root(border.second)];
      const [a, b] = [areas[first]!, areas[second]!];
      if (first === second || !belong(border, Math.min(a, b), Math.max(a, b))) continue;
      unions.join(first, second);
      areas[second] = a + b;
    }
  };
  // Leaflets meet along a stalk or a short overlap; two parts of one blade meet across its width.
  joinWhere(
    (border, smaller) =>
      border.seam < SEAM_LIMIT && (unit === 'leaf' || border.length > Math.sqrt(smaller)),
  );
  joinWhere((_, smaller, larger) => smaller < SCRAP_SHARE * larger);
  unions.apply(blades);
}
