import { HEALTHY, LESION } from '#grading';
import type { Picture } from '../../packages/inference/src/grid/grid.ts';
import { areasOf, boxesOf, patchesOf } from '../../packages/inference/src/grid/regions.ts';
import { type Classes, maskOf, pictureOf, type Sample } from './data.ts';

// This shares no code with the composer in training/, so that it does not test for that one's habits.

/** A real leaf's largest lesion. */
export async function lesionOf(sample: Sample) {
  const [picture, mask] = [await pictureOf(sample), await maskOf(sample)];
  const patches = patchesOf(
    mask,
    mask.data.map((value) => Number(value === LESION)),
  );
  const areas = areasOf(patches);
  const patch = areas.indexOf(Math.max(...areas));
  const { x, y, width, height } = boxesOf(patches)[patch]!;
  const colourAt = (across: number, down: number) => {
    const [column, row] = [Math.round(x + width / 2 + across), Math.round(y + height / 2 + down)];
    const at = row * mask.width + column;
    return column >= 0 && column < mask.width && patches.data[at] === patch
      ? picture.data.subarray(3 * at, 3 * at + 3)
      : null;
  };
  return { area: areas[patch]!, colourAt };
}

export type Donor = Awaited<ReturnType<typeof lesionOf>>;

/** Stamps real lesions on a leaf, each `stampShare` of its area, until `enough` percent more is covered. */
export function infect(
  picture: Picture,
  leaf: Classes,
  { area, colourAt }: Donor,
  stampShare: number,
  enough: number,
  random: () => number,
  value = LESION,
): void {
  const cells = [...leaf.data.keys()].filter((at) => leaf.data[at]);
  let healthy = cells.filter((at) => leaf.data[at] === HEALTHY);
  const before = healthy.length / cells.length;
  while (healthy.length && 100 * (before - healthy.length / cells.length) < enough) {
    const centre = healthy[Math.floor(random() * healthy.length)]!;
    const [shrink, turn] = [Math.sqrt(area / (stampShare * cells.length)), 2 * Math.PI * random()];
    const [cos, sin] = [shrink * Math.cos(turn), shrink * Math.sin(turn)];
    for (const at of healthy) {
      const [x, y] = [
        (at % leaf.width) - (centre % leaf.width),
        Math.floor(at / leaf.width) - Math.floor(centre / leaf.width),
      ];
      const colour = colourAt(x * cos - y * sin, x * sin + y * cos);
      if (!colour) continue;
      picture.data.set(colour, 3 * at);
      leaf.data[at] = value;
    }
    healthy = healthy.filter((at) => leaf.data[at] === HEALTHY);
  }
}
