import { LESION, protocolNamed } from '#grading';
import type { MeasuredLeaf } from '../../packages/inference/src/leaf/measure-leaf.ts';
import { sharp } from '../../packages/inference/src/photo/sharp.ts';
import { wholeMask } from '../../packages/inference/src/render/masks.ts';
import { heatMapPng } from '../../packages/inference/src/render/views.ts';
import { type Bench, mainLeaf } from './bench.ts';
import {
  type Classes,
  mapInTurn,
  maskOf,
  pathOf,
  type Sample,
  samplesOf,
  severityOf,
} from './data.ts';
import { accuracy, callOf, confusion, onOtherGround } from './diagnosis.ts';
import { concordance, mean, percentWhere } from './scoreboard.ts';

const DIAGNOSES = ['healthy', ...protocolNamed('apple').diseases];

/** Pixels of at least this value in both masks, and in either. */
function overlap(ours: Uint8Array, theirs: Uint8Array, least: number) {
  let [both, either] = [0, 0];
  for (const [at, value] of ours.entries()) {
    if (Math.min(value, theirs[at]!) >= least) both++;
    if (Math.max(value, theirs[at]!) >= least) either++;
  }
  return { both, either };
}

const pooled = (all: ReturnType<typeof overlap>[]) =>
  (100 * mean(all.map(({ both }) => both))) / mean(all.map(({ either }) => either));

/** Whether the brightest pixel of the heat map that a user sees is lesion in `truth`. */
async function peakOnLesion(
  { model }: Bench,
  sample: Sample,
  { mask }: MeasuredLeaf,
  truth: Classes,
) {
  const png = await heatMapPng(model, pathOf(sample), mask);
  const heat = await sharp(png).extractChannel('green').raw().toBuffer();
  const peak = heat.indexOf(heat.reduce((a, b) => Math.max(a, b)));
  const x = mask.window.x + (((peak % mask.width) + 0.5) * mask.window.width) / mask.width;
  const y =
    mask.window.y + ((Math.floor(peak / mask.width) + 0.5) * mask.window.height) / mask.height;
  return truth.data[Math.floor(y) * truth.width + Math.floor(x)]! >= LESION;
}

async function scorePhoto(bench: Bench, sample: Sample) {
  const photo = await bench.measure(pathOf(sample), 'apple');
  const [leaf, ours] = [mainLeaf(photo), wholeMask(photo)];
  // PlantVillage has no lesion masks, so there the model is held against its own.
  const truth = sample.mask_kind === 'full' ? await maskOf(sample) : ours;
  const diseased = sample.disease !== 'healthy';
  return {
    group: sample.group,
    diseased,
    call: callOf(sample, photo),
    leaf: overlap(ours.data, truth.data, 1),
    lesion: overlap(ours.data, truth.data, LESION),
    severity: { truth: severityOf(truth.data), measured: leaf?.severityPercent ?? 0 },
    named: { both: leaf?.pixelsByDisease[sample.disease] ?? 0, either: leaf?.lesionPixels ?? 0 },
    single: Object.values(leaf?.pixelsByDisease ?? {}).filter(Boolean).length === 1,
    clean: leaf?.grade === 0,
    peak: diseased && leaf !== undefined && (await peakOnLesion(bench, sample, leaf, truth)),
  };
}

type Scored = Awaited<ReturnType<typeof scorePhoto>>[];

function scoreDiseases({ board }: Bench, name: string, scored: Scored, atLeast: number): void {
  const calls = scored.map(({ call }) => call);
  const diseased = scored.filter((photo) => photo.diseased);
  board.score(`${name}: diagnosis right, %`, calls, accuracy, { atLeast });
  board.score(`${name}: lesion pixels given the photo's disease, %`, diseased, (all) =>
    pooled(all.map(({ named }) => named)),
  );
  board.score(`${name}: diseased leaves given exactly one disease, %`, diseased, (all) =>
    percentWhere(all, ({ single }) => single),
  );
  board.score(
    `${name}: healthy leaves at grade 0, %`,
    scored.filter((photo) => !photo.diseased),
    (all) => percentWhere(all, ({ clean }) => clean),
  );
  board.details.push(confusion(name, calls, DIAGNOSES));
}

export async function apple(bench: Bench): Promise<void> {
  const { split, measure, board } = bench;
  const scoreAll = (samples: Sample[]) => mapInTurn(samples, (sample) => scorePhoto(bench, sample));
  const peaks = (all: Scored) => percentWhere(all, ({ peak }) => peak);
  const diseased = (all: Scored) => all.filter((photo) => photo.diseased);

  const masked = await scoreAll(samplesOf(split, 'apple-atldsd'));
  board.score('ATLDSD: leaf IoU', masked, (all) => pooled(all.map(({ leaf }) => leaf)), {
    atLeast: 95,
  });
  board.score('ATLDSD: lesion IoU', masked, (all) => pooled(all.map(({ lesion }) => lesion)), {
    atLeast: 75,
  });
  const severities = (all: Scored) => concordance(all.map(({ severity }) => severity));
  board.score('ATLDSD: severity CCC', masked, severities, { atLeast: 0.95 }, 3);
  board.score('ATLDSD: heat map peaks on a lesion, %', diseased(masked), peaks, { atLeast: 93 });
  scoreDiseases(bench, 'ATLDSD', masked, 96);

  const samples = samplesOf(split, 'apple-plantvillage');
  const outlined = await scoreAll(samples);
  scoreDiseases(bench, 'PlantVillage', outlined, 98);
  board.score(
    'PlantVillage: heat map peaks on a model-labelled lesion, %',
    diseased(outlined),
    peaks,
  );
  const moved = await mapInTurn(samples, async (sample, index) =>
    callOf(sample, await measure(await onOtherGround(measure, sample, index), 'apple')),
  );
  board.score('PlantVillage, background replaced: diagnosis right, %', moved, accuracy);
}
