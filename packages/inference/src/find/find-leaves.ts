import type { Box, Protocol } from '#grading';
import { longSide, networkSize, type Picture, type Size } from '../grid/grid.ts';
import { areasOf, boxesOf, grow, type Regions } from '../grid/regions.ts';
import type { Model } from '../model/networks.ts';
import type { Chances } from '../model/tissue.ts';
import { fromRaw, stretched, toPicture } from '../photo/sharp.ts';
import { amongFoliage, leafInFront } from './front.ts';
import { growBlades, joinBlades } from './separate.ts';

/** Sizes are in the cells of the territory map. */
export interface FoundLeaf {
  region: number;
  box: Box;
  area: number;
  /** Area of its largest blade, which is the whole of a simple leaf. */
  bladeArea: number;
  /** Whether the finder is sure enough that it needs no second opinion. */
  certain: boolean;
}

export interface Territory extends Regions {
  /** Non-zero well inside a leaf that the finder is sure of. */
  inland: Uint8Array;
}

export interface Finding {
  leaves: FoundLeaf[];
  /** Which leaf each cell belongs to, with a margin in which the tissue network draws the edge. */
  territory: Territory;
}

interface Look {
  chances: Chances;
  blades: Regions;
  bladeAreas: Int32Array;
  /** The side of a square as large as a typical blade, less for a narrow one; 0 with none. */
  bladeSide: number;
}

/** The finder is most exact on blades between these sizes, and looks again to bring them there. */
const BLADE_SIDES = {
  least: 24,
  ideal: 40,
  most: 210,
};
const MAX_SIDE = 1600;
const SURE = 0.9 * 255;
const MIN_AREA = 24;
/** Anything this much smaller than a typical leaf is debris. */
const DEBRIS_SHARE = 0.04;
const MIN_MEAN_CHANCE = 0.7 * 255;

/** The area of the region that the median leaf cell lies in: specks do not pull it down. */
function typicalArea(areas: Int32Array): number {
  let remaining = areas.reduce((sum, area) => sum + area, 0) / 2;
  for (const area of areas.toSorted()) {
    remaining -= area;
    if (remaining < 0) return area;
  }
  return 0;
}

async function look(model: Model, picture: Picture, side: number): Promise<Look> {
  const size = networkSize(picture, side / longSide(picture));
  const chances = await model.find(await toPicture(stretched(fromRaw(picture), size)));
  const blades = growBlades(size, chances);
  const bladeAreas = areasOf(blades);
  const area = typicalArea(bladeAreas);
  const { width, height } = boxesOf(blades)[bladeAreas.indexOf(area)]!;
  const breadth = area / Math.hypot(width, height);
  return { chances, blades, bladeAreas, bladeSide: Math.min(Math.sqrt(area), 2 * breadth) };
}

async function bestLook(model: Model, picture: Picture): Promise<Look> {
  const side = Math.min(model.manifest.finderSide, Math.max(256, longSide(picture)));
  const first = await look(model, picture, side);
  const orchard = amongFoliage(first.chances);
  if ((orchard || first.bladeSide > BLADE_SIDES.most) && side > 256)
    return look(model, picture, 256);
  if (orchard || first.bladeSide >= BLADE_SIDES.least) return first;
  const zoom = first.bladeSide ? BLADE_SIDES.ideal / first.bladeSide : 2.5;
  const closer = Math.min(side * zoom, MAX_SIDE, 1.5 * longSide(picture));
  return closer > 1.2 * side ? look(model, picture, closer) : first;
}

function inlandOf({ width }: Size, leaf: Uint8Array): Uint8Array {
  const inland = new Uint8Array(leaf.length);
  for (let at = width; at < leaf.length - width; at++) {
    if (leaf[at]! < SURE) continue;
    if (Math.min(leaf[at - 1]!, leaf[at + 1]!, leaf[at - width]!, leaf[at + width]!) >= SURE)
      inland[at] = 1;
  }
  return inland;
}

export async function findLeaves(
  model: Model,
  picture: Picture,
  unit: Protocol['unit'],
): Promise<Finding> {
  const { chances, blades, bladeAreas, bladeSide } = await bestLook(model, picture);
  const [leafChance, , seam] = chances;
  const territory = { ...blades, data: blades.data.slice() };
  const orchard = amongFoliage(chances);
  // Among foliage, a second blade is a neighbour and not a leaflet.
  joinBlades(territory, seam, orchard ? 'leaflet' : unit);

  const [areas, boxes] = [areasOf(territory), boxesOf(territory)];
  const largestBlade = new Int32Array(areas.length);
  const chanceSums = new Float64Array(areas.length);
  for (let at = 0; at < leafChance.length; at++) {
    const region = territory.data[at]!;
    largestBlade[region] = Math.max(largestBlade[region]!, bladeAreas[blades.data[at]!]!);
    chanceSums[region]! += leafChance[at]!;
  }
  const least = Math.max(MIN_AREA, DEBRIS_SHARE * typicalArea(areas));
  const candidates = boxes
    .map((box, region) => ({
      region,
      box,
      area: areas[region]!,
      bladeArea: largestBlade[region]!,
      certain: chanceSums[region]! >= SURE * areas[region]!,
    }))
    .filter(({ region, area }) => area >= least && chanceSums[region]! >= MIN_MEAN_CHANCE * area);
  const leaves = orchard ? leafInFront(candidates, territory) : candidates;
  const isLeaf = new Uint8Array(areas.length);
  for (const { region } of leaves) isLeaf[region] = 1;

  const { data } = territory;
  for (let at = 0; at < data.length; at++) if (!isLeaf[data[at]!]) data[at] = 0;
  grow(territory, leafChance, 255, Math.ceil(2 + bladeSide / 12));
  return { leaves, territory: { ...territory, inland: inlandOf(territory, leafChance) } };
}
