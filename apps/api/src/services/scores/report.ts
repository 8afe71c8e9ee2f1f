import { groupBy } from '#statistics';
import type { ImportReport } from '#tables';
import type { ReplicatePlan } from './plan.ts';
import { isBlank, type ScoreSheet } from './read.ts';

const MAX_PROBLEMS_LISTED = 5000;

function rangeOf(values: (number | null)[], inWords: (range: string) => string): string[] {
  const sorted = Float64Array.from(values.filter((value) => value !== null)).sort();
  const ends = [sorted[0], sorted.at(-1)].map((end) => end?.toLocaleString('en'));
  return sorted.length ? [inWords(ends.join(' to '))] : [];
}

export function reportOf(sheet: ScoreSheet, replicates: ReplicatePlan[]): ImportReport {
  const { outline, obstacle, problems, warnings, scores } = sheet;
  const count = (part: 'added' | 'refused') =>
    replicates.reduce((sum, own) => sum + own[part].filter(([score]) => !isBlank(score)).length, 0);
  const blank = scores.filter(isBlank).length;
  const ranges = [
    rangeOf(
      scores.map(({ severity }) => severity),
      (range) => `${range}%`,
    ),
    rangeOf(
      scores.map(({ grade }) => grade),
      (range) => `grades ${range}`,
    ),
    rangeOf(
      scores.map(({ diameterMm }) => diameterMm),
      (range) => `${range} mm`,
    ),
  ].flat();
  const inoculations = groupBy(replicates, ({ batch, isolate }) => `${batch}\0${isolate}`);
  return {
    id: null,
    outline,
    obstacle,
    problems: problems.slice(0, MAX_PROBLEMS_LISTED),
    problemCount: problems.length,
    warnings,
    added: count('added'),
    repeated: scores.length - blank - count('added') - count('refused'),
    blank,
    ranges,
    cultivars: new Set(replicates.map(({ cultivar }) => cultivar)).size,
    replicates: replicates.length,
    days: [...new Set(scores.flatMap(({ dpi }) => dpi ?? []))].sort((a, b) => a - b),
    batches: [...inoculations.values()].flatMap(([first]) =>
      first ? { batch: first.batch, isolate: first.isolate, isNew: !first.inoculationId } : [],
    ),
  };
}
