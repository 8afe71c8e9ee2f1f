import { randomLcg } from 'd3-random';
import { counted, LESION, type Protocol, UNNAMED, UserError } from '#grading';
import { modelBytes, sha256Of } from '../model/file.ts';
import type { Head } from '../model/head.ts';
import { diseasesOf, type Errors, type Manifest } from '../model/manifest.ts';
import type { Model } from '../model/networks.ts';
import { namedOnlyAs } from '../model/tissue.ts';
import { type Classes, classesFor } from './classes.ts';
import { type CorrectedLeaf, correctedLeaves, ELSEWHERE, type Example } from './corrected.ts';
import { crossValidate } from './cross-validate.ts';
import { fitHead } from './fit.ts';
import { type Sample, samplesOf } from './samples.ts';
import { errorsOf, type Score, scoreOf } from './score.ts';

export interface Lesson {
  protocol: Protocol;
  examples: Example[];
  /** What the masks' values mean, from 2 up. If not given, what they mean to the model. */
  classes?: string[];
}

export interface Adaptation {
  /** The new `.lgm` file. */
  bytes: Uint8Array;
  sha256: string;
  manifest: Manifest;
  /** How many corrected leaves it learnt from. */
  leaves: number;
  /** The given model's errors on those leaves. */
  before: Errors;
  /** The errors on the same leaves, each measured by a head that was fitted without it. */
  after: Errors;
  warnings: string[];
}

const MIN_LEAVES = 3;
const SAMPLES = 80_000;

function lesionValuesIn(leaves: CorrectedLeaf[]): number[] {
  const values = new Set(leaves.flatMap(({ truth }) => [...new Set(truth)]));
  return [...values]
    .filter((value) => value >= LESION && value !== ELSEWHERE)
    .sort((a, b) => a - b);
}

function cautions({ diseases, inherited, shown, untaught }: Classes, redraws: boolean): string[] {
  const unseen = diseases.slice(0, inherited).filter((name) => !shown.includes(name));
  const added = shown.filter((name) => diseases.indexOf(name) >= inherited);
  return [
    !redraws && 'These leaves did not improve the outlines of lesions, so those stay as shipped.',
    untaught.length > 0 && `No corrected leaf shows ${untaught.join(', ')}: not measured.`,
    added.length > 0 &&
      unseen.length > 0 &&
      `No corrected leaf shows ${unseen.join(', ')}: these may now be taken for ${added.join(' or ')}.`,
  ].filter((caution) => caution !== false);
}

/** Fits a new head to corrected leaves. It replaces any head that the model had. */
export async function adapt(model: Model, lesson: Lesson): Promise<Adaptation> {
  const { protocol, examples } = lesson;
  const { leaves, warnings } = await correctedLeaves(model, protocol, examples);
  if (leaves.length < MIN_LEAVES) {
    const found = counted(leaves.length, 'corrected leaf was', 'corrected leaves were');
    const need = `Adapting needs ${MIN_LEAVES} or more, and about ten do well.`;
    throw new UserError([`${found} found.`, need, ...warnings.slice(0, 3)].join(' '));
  }
  if (!(await model.untaughtTissue(leaves[0]!.crop)).features.length) {
    throw new UserError('This model cannot be adapted: its tissue network gives no features.');
  }
  const classes = classesFor(model, protocol, lesionValuesIn(leaves), lesson.classes);
  const { diseases, inherited, untaught } = classes;
  for (const leaf of leaves) leaf.truth = leaf.truth.map((old) => classes.values.get(old) ?? old);

  const random = randomLcg(1);
  const barred = untaught.map((name) => diseases.indexOf(name));
  const naming = { count: diseases.length, inherited, barred };
  const known = diseasesOf(model.manifest, protocol);
  const [samples, scores]: [Sample[][], Score[]] = [[], []];
  for (const leaf of leaves) {
    samples.push(await samplesOf(model, leaf, naming, SAMPLES / leaves.length, random));
    scores.push(scoreOf(leaf, namedOnlyAs(known, await model.tissue(leaf.crop))));
  }
  const headFor = (places: number[]): Head => ({
    ...fitHead(
      places.flatMap((place) => samples[place]!),
      random,
    ),
    redraws: true,
    inherited,
    barred,
  });
  const best = await crossValidate(model, leaves, headFor);
  const head = best.finish(headFor([...leaves.keys()]));

  const before = errorsOf(scores, known.length > 0);
  const after = errorsOf(best.scores, diseases.length > 0);
  const manifest: Manifest = {
    ...model.manifest,
    name: `${protocol.name}, adapted`,
    parent: model.sha256,
    tissueClasses: ['background', 'healthy', ...(diseases.length ? diseases : [UNNAMED])],
    adapted: { protocol: protocol.name, leaves: leaves.length, untaught, before, after },
  };
  const bytes = modelBytes({ ...model, manifest, head });
  warnings.push(...cautions(classes, head.redraws));
  return {
    bytes,
    sha256: sha256Of(bytes),
    manifest,
    leaves: leaves.length,
    before,
    after,
    warnings,
  };
}
