import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { randomLcg } from 'd3-random';
import { protocolNamed } from '#grading';
import { adapt } from '../../packages/inference/src/adapt/adapt.ts';
import { loadModel, type Model } from '../../packages/inference/src/model/networks.ts';
import { type Bench, type Measure, mainSeverity, measureWith } from './bench.ts';
import {
  mapInTurn,
  maskedSamples,
  maskOf,
  maskPathOf,
  pathOf,
  type Sample,
  samplesOf,
  severityOf,
} from './data.ts';
import { mean } from './scoreboard.ts';

const LEAVES = 10;
/** Which ten leaves a lab happens to correct matters, so each check is made with several sets. */
const DRAWS = 3;

/** One photo from each of ten groups, drawn blind. */
export function tenOf(samples: Sample[], draw: number): Sample[] {
  const random = randomLcg(7919 * (draw + 1));
  const shuffled = samples
    .map((sample) => ({ sample, place: random() }))
    .sort((a, b) => a.place - b.place);
  return [...new Map(shuffled.map(({ sample }) => [sample.group, sample])).values()].slice(
    0,
    LEAVES,
  );
}

export async function adaptedTo(model: Model, protocol: string, samples: Sample[]): Promise<Model> {
  const examples = samples.map((sample) => ({ photo: pathOf(sample), mask: maskPathOf(sample) }));
  const { bytes } = await adapt(model, { protocol: protocolNamed(protocol), examples });
  const folder = await mkdtemp(join(tmpdir(), 'leafgrade-bench-'));
  await writeFile(join(folder, 'adapted.lgm'), bytes);
  return loadModel(join(folder, 'adapted.lgm')).finally(() => rm(folder, { recursive: true }));
}

export function severityErrors(
  measure: Measure,
  protocol: string,
  samples: Sample[],
): Promise<number[]> {
  return mapInTurn(samples, async (sample) => {
    const truth = severityOf((await maskOf(sample)).data);
    return Math.abs(mainSeverity(await measure(pathOf(sample), protocol)) - truth);
  });
}

async function check(
  { model, measure, board }: Bench,
  name: string,
  protocol: string,
  [teaching, scoring]: [Sample[], Sample[]],
  atMost: number,
): Promise<void> {
  const before = await severityErrors(measure, protocol, scoring);
  const leaves = scoring.map(({ group }, index) => ({ group, index }));
  const meanOf = (errors: number[]) => (some: typeof leaves) =>
    mean(some.map(({ index }) => errors[index]!));
  board.score(`${name}: severity error as shipped, points`, leaves, meanOf(before), null, 2);
  for (let draw = 0; draw < DRAWS; draw++) {
    const started = process.cpuUsage();
    const adapted = await adaptedTo(model, protocol, tenOf(teaching, draw));
    const { user, system } = process.cpuUsage(started);
    const after = await severityErrors(measureWith(adapted), protocol, scoring);
    const ratio = (some: typeof leaves) => meanOf(after)(some) / meanOf(before)(some);
    board.score(
      `${name}, ten leaves, set ${draw + 1}: error after over before`,
      leaves,
      ratio,
      { atMost },
      2,
    );
    board.details.push(
      `${name}, set ${draw + 1}: ${mean(after).toFixed(2)} points after ${((user + system) / 1e6).toFixed(0)} s of CPU.`,
    );
  }
}

export async function adapting(bench: Bench): Promise<void> {
  const { split } = bench;
  const coffee = 'coffee-bracol';
  await check(
    bench,
    'Coffee',
    'any-leaf',
    [samplesOf('train', coffee), samplesOf(split, coffee)],
    0.5,
  );
  // On the test split, the ten leaves are new to the network too, as a lab's would be.
  const teaching = maskedSamples(split === 'test' ? 'validation' : 'train', 'late-blight');
  await check(
    bench,
    'Late blight',
    'potato-late-blight',
    [teaching, maskedSamples(split, 'late-blight')],
    1,
  );
  bench.board.details.push(
    'No tissue network has seen coffee, but the finder has seen its outlines.',
  );
}
