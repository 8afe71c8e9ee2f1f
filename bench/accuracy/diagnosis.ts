import { existsSync } from 'node:fs';
import { randomLcg } from 'd3-random';
import type { MeasuredPhoto } from '#inference';
import { loadModel } from '../../packages/inference/src/model/networks.ts';
import { wholeMask } from '../../packages/inference/src/render/masks.ts';
import { type Bench, type Measure, mainLeaf, measureWith } from './bench.ts';
import { asJpeg, mapInTurn, maskOf, pathOf, pictureOf, type Sample, samplesOf } from './data.ts';
import { mean, percentWhere } from './scoreboard.ts';
import { GROUNDS, ground } from './trays.ts';

const CLASSES = ['healthy', 'early-blight', 'late-blight'];
const SOURCES = { PlantVillage: 'potato-plantvillage', PLD: 'potato-pld' };
const BINS = 10;

interface Call {
  group: string;
  truth: string;
  called: string;
  confidence: number;
}

async function call(
  measure: Measure,
  sample: Sample,
  photo: string | Uint8Array = pathOf(sample),
): Promise<Call> {
  return callOf(sample, await measure(photo));
}

export function callOf(sample: Sample, photo: MeasuredPhoto): Call {
  const diagnosis = mainLeaf(photo)?.diagnosis;
  return {
    group: sample.group,
    truth: sample.disease,
    called: diagnosis?.name ?? 'no leaf',
    confidence: diagnosis?.confidence ?? 0,
  };
}

const isRight = ({ truth, called }: Call) => truth === called;
export const accuracy = (calls: Call[]) => percentWhere(calls, isRight);
const count = (calls: Call[], side: 'truth' | 'called', name: string) =>
  calls.filter((one) => one[side] === name).length;

function calibrationError(calls: Call[]): number {
  const gaps = new Float64Array(BINS);
  for (const one of calls)
    gaps[Math.min(BINS - 1, Math.floor(one.confidence * BINS))]! +=
      Number(isRight(one)) - one.confidence;
  return gaps.reduce((sum, gap) => sum + Math.abs(gap), 0) / calls.length;
}

function macroF1(calls: Call[]): number {
  const right = calls.filter(isRight);
  return mean(
    CLASSES.map(
      (name) =>
        (2 * count(right, 'truth', name)) /
        (count(calls, 'truth', name) + count(calls, 'called', name)),
    ),
  );
}

function matthews(calls: Call[]): number {
  const chance = (first: 'truth' | 'called', second: 'truth' | 'called') =>
    [...CLASSES, 'no leaf'].reduce(
      (sum, name) => sum + count(calls, first, name) * count(calls, second, name),
      0,
    ) /
    calls.length ** 2;
  return (
    (accuracy(calls) / 100 - chance('truth', 'called')) /
    Math.sqrt((1 - chance('truth', 'truth')) * (1 - chance('called', 'called')))
  );
}

export function confusion(name: string, calls: Call[], classes = CLASSES): string {
  const columns = [...classes, 'no leaf'];
  const rows = classes
    .filter((truth) => count(calls, 'truth', truth))
    .map((truth) => {
      const own = calls.filter((one) => one.truth === truth);
      return `| ${truth} | ${columns.map((called) => count(own, 'called', called)).join(' | ')} |`;
    });
  return [
    `\n| ${name}, called as | ${columns.join(' | ')} |`,
    `|---|${'---|'.repeat(columns.length)}`,
    ...rows,
  ].join('\n');
}

/** The leaf on another ground. Where the data set has no mask, the outline is the pipeline's. */
export async function onOtherGround(
  measure: Measure,
  sample: Sample,
  index: number,
): Promise<Uint8Array> {
  const leaf = await pictureOf(sample);
  const outline = sample.mask ? await maskOf(sample) : wholeMask(await measure(pathOf(sample)));
  const picture = ground(
    leaf.width,
    leaf.height,
    GROUNDS[index % GROUNDS.length]!,
    randomLcg(index + 1),
  );
  for (const [at, kind] of outline.data.entries())
    if (kind) picture.data.set(leaf.data.subarray(3 * at, 3 * at + 3), 3 * at);
  return asJpeg(picture);
}

export async function diagnosis({ split, measure, board }: Bench): Promise<void> {
  for (const [name, source] of Object.entries(SOURCES)) {
    const samples = samplesOf(split, source);
    const calls = await mapInTurn(samples, (sample) => call(measure, sample));
    board.score(`Diagnosis, ${name}: right, %`, calls, accuracy, { atLeast: 99 });
    board.score(
      `Diagnosis, ${name}: calibration error`,
      calls,
      calibrationError,
      { atMost: 0.02 },
      3,
    );
    board.score(`Diagnosis, ${name}: macro-F1`, calls, macroF1, null, 3);
    board.score(`Diagnosis, ${name}: MCC`, calls, matthews, null, 3);
    const moved = await mapInTurn(samples, async (sample, index) =>
      call(measure, sample, await onOtherGround(measure, sample, index)),
    );
    board.score(`Diagnosis, ${name}, background replaced: right, %`, moved, accuracy, {
      atLeast: 97,
    });
    board.details.push(confusion(name, calls));
  }
  const field = await mapInTurn(samplesOf(split, 'potato-field'), (sample) =>
    call(measure, sample),
  );
  if (field.length === 0) return;
  board.score('Diagnosis, living plants in the field: right, %', field, accuracy);
  board.details.push(confusion('Field', field));
}

/** Needs the two models of one source each that docs/training.md tells how to make. */
export async function otherLab({ split, board }: Bench): Promise<void> {
  for (const [name, source] of Object.entries(SOURCES)) {
    const [otherName, other] = Object.entries(SOURCES).find(([key]) => key !== name)!;
    const [check, path] = [
      `Diagnosis trained on ${name}, scored on ${otherName}: right, %`,
      `training/runs/only-${source}.lgm`,
    ];
    if (!existsSync(path)) {
      board.row(check, 0, `skipped: no ${path}`, '', '≥ 85', null);
      continue;
    }
    const measure = measureWith(await loadModel(path));
    board.score(
      check,
      await mapInTurn(samplesOf(split, other), (sample) => call(measure, sample)),
      accuracy,
      { atLeast: 85 },
    );
  }
}
