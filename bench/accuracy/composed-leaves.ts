import { randomLcg } from 'd3-random';
import { HEALTHY } from '#grading';
import { wholeMask } from '../../packages/inference/src/render/masks.ts';
import { type Bench, mainLeaf, mainSeverity } from './bench.ts';
import {
  asJpeg,
  healthySamples,
  mapInTurn,
  maskedSamples,
  pathOf,
  pictureOf,
  severityOf,
} from './data.ts';
import { mean, percentWhere } from './scoreboard.ts';
import { infect, lesionOf } from './stamps.ts';

const COUNT = 100;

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
      if (high < 10) infect(picture, leaf, donor, wanted / 100, low, random);
      else infect(picture, leaf, donor, 0.25, Math.min(wanted, 99.9), random);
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
