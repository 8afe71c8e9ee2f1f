import { randomLcg } from 'd3-random';
import { HEALTHY, LESION } from '#grading';
import type { Picture } from '../../packages/inference/src/grid/grid.ts';
import { areasOf, boxesOf, patchesOf } from '../../packages/inference/src/grid/regions.ts';
import { wholeMask } from '../../packages/inference/src/render/masks.ts';
import { type Bench, mainLeaf, mainSeverity } from './bench.ts';
import {
  asJpeg,
  type Classes,
  healthySamples,
  mapInTurn,
  maskedSamples,
  maskOf,
  pathOf,
  pictureOf,
  type Sample,
  severityOf,
} from './data.ts';
import { mean, percentWhere } from './scoreboard.ts';

// This shares no code with the composer in training/, so that it does not test for that one's habits.

const COUNT = 100;

/** A real leaf's largest lesion. */
async function lesionOf(sample: Sample) {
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

type Donor = Awaited<ReturnType<typeof lesionOf>>;

/** Stamps real lesions on a leaf, each `stampShare` of its area, until `enough` percent is covered. */
function infect(
  picture: Picture,
  leaf: Classes,
  donor: () => Donor,
  stampShare: number,
  enough: number,
  random: () => number,
): void {
  const cells = [...leaf.data.keys()].filter((at) => leaf.data[at]);
  let healthy = cells;
  while (100 * (1 - healthy.length / cells.length) < enough) {
    const { area, colourAt } = donor();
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
      leaf.data[at] = LESION;
    }
    healthy = healthy.filter((at) => leaf.data[at] === HEALTHY);
  }
}

export async function composedLeaves({ split, measure, board }: Bench): Promise<void> {
  const random = randomLcg(3);
  const hosts = healthySamples(split);
  const donors = (await mapInTurn(maskedSamples(split, 'late-blight'), lesionOf)).filter(
    ({ area }) => area > 1500,
  );
  const anyOf = <Item>(items: Item[]) => items[Math.floor(random() * items.length)]!;

  async function compose(low: number, high: number) {
    const leaves = [];
    while (leaves.length < COUNT) {
      const host = anyOf(hosts);
      // Healthy leaves have no masks, so their outlines are the pipeline's, from the untouched photo.
      const [picture, outline] = [await pictureOf(host), wholeMask(await measure(pathOf(host)))];
      if (!outline.data.includes(HEALTHY)) continue;
      const leaf = { ...outline, data: outline.data.map((value) => Math.min(value, HEALTHY)) };
      const [wanted, donor] = [low + random() * (high - low), anyOf(donors)];
      if (high < 10) infect(picture, leaf, () => donor, wanted / 100, low, random);
      else infect(picture, leaf, () => donor, 0.25, Math.min(wanted, 99.9), random);
      const truth = severityOf(leaf.data);
      if (truth <= high)
        leaves.push({ group: host.group, truth, photo: await measure(await asJpeg(picture)) });
    }
    return leaves;
  }

  const [slight, severe] = [await compose(0.3, 2), await compose(67, 100)];
  board.score(
    'Composed at 0.3–2%: grade 1, %',
    slight,
    (all) => percentWhere(all, ({ photo }) => mainLeaf(photo)?.grade === 1),
    { atLeast: 90 },
  );
  const meanError = (all: typeof severe) =>
    mean(all.map(({ photo, truth }) => Math.abs(mainSeverity(photo) - truth)));
  board.score('Composed at 67–100%: mean error, points', severe, meanError, { atMost: 4 });
}
