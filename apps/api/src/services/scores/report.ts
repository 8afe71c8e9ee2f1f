import { groupBy } from '#statistics';
import type { ImportReport } from '#tables';
import type { ReplicatePlan } from './plan.ts';
import { hasValue, isBlank, type ScoreSheet } from './read.ts';

const MAX_PROBLEMS_LISTED = 5000;

export function reportOf(sheet: ScoreSheet, replicates: ReplicatePlan[]): ImportReport {
  const { outline, obstacle, problems, warnings, scores } = sheet;
  const count = (part: 'added' | 'refused') =>
    replicates.reduce((sum, own) => sum + own[part].filter(([score]) => !isBlank(score)).length, 0);
  const blank = scores.filter(isBlank).length;
  const units = scores
    .filter(hasValue)
    .map(({ severity, grade }) =>
      severity !== null ? 'percent' : grade !== null ? 'grades' : 'millimetres',
    );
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
    units: [...new Set(units)],
    cultivars: new Set(replicates.map(({ cultivar }) => cultivar)).size,
    replicates: replicates.length,
    days: [...new Set(scores.flatMap(({ dpi }) => dpi ?? []))].sort((a, b) => a - b),
    batches: [...inoculations.values()].flatMap(([first]) =>
      first ? { batch: first.batch, isolate: first.isolate, isNew: !first.inoculationId } : [],
    ),
  };
}
