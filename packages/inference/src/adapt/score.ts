import { LESION } from '#grading';
import { segment } from '../leaf/segment.ts';
import type { Errors } from '../model/manifest.ts';
import type { Tissue } from '../model/tissue.ts';
import { type CorrectedLeaf, ELSEWHERE } from './corrected.ts';

/** How one leaf's mask compares with its correction. Areas are in percent of the leaf. */
export interface Score {
  severityError: number;
  /** Lesion in both, in either, and in both with the same disease. */
  both: number;
  either: number;
  sameDisease: number;
}

export function scoreOf(leaf: CorrectedLeaf, tissue: Tissue): Score {
  const { cells } = segment(tissue, leaf.plan, leaf.photo, leaf.territory, leaf.region).mask;
  let [ourLeaf, theirLeaf, ours, theirs, both, same] = [0, 0, 0, 0, 0, 0];
  for (const [at, value] of cells.entries()) {
    const wanted = leaf.truth[at] === ELSEWHERE ? 0 : leaf.truth[at]!;
    if (value) ourLeaf++;
    if (wanted) theirLeaf++;
    if (value >= LESION) ours++;
    if (wanted >= LESION) theirs++;
    if (value >= LESION && wanted >= LESION) both++;
    if (value >= LESION && value === wanted) same++;
  }
  const percent = (count: number) => (100 * count) / theirLeaf;
  return {
    severityError: Math.abs((100 * ours) / (ourLeaf || 1) - percent(theirs)),
    both: percent(both),
    either: percent(ours + theirs - both),
    sameDisease: percent(same),
  };
}

export function total(scores: Score[], figure: keyof Score): number {
  return scores.reduce((sum, score) => sum + score[figure], 0);
}

export function errorsOf(scores: Score[], named: boolean): Errors {
  const [both, either] = [total(scores, 'both'), total(scores, 'either')];
  return {
    severity: total(scores, 'severityError') / scores.length,
    lesionIou: either ? (100 * both) / either : null,
    namedRight: named && both ? (100 * total(scores, 'sameDisease')) / both : null,
  };
}
