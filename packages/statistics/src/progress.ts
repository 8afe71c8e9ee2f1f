import { byteOrder, groupBy, mean, sumOfSquares } from './collections.ts';
import type { Reading } from './data/readings.ts';
import { studyOf } from './data/study.ts';
import { summariseCourses } from './data/time-course.ts';
import { unitsOf } from './data/units.ts';
import type { AnalysisOptions, LeafRow } from './input.ts';
import type { ProgressCurve } from './result.ts';

function pointOf(dpi: number, day: Reading[]): ProgressCurve['points'][number] {
  const means = unitsOf(day).map((unit) => unit.mean);
  const replicates = means.length;
  const se = replicates > 1 ? Math.sqrt(sumOfSquares(means) / (replicates - 1) / replicates) : null;
  return { dpi, mean: mean(means), se, replicates, leaves: day.length };
}

/**
 * Each cultivar's observed course over all days, without mocks and withheld batches. It follows
 * what the trait is read from: severity for rAUDPC, and lesion diameter for growth rate.
 */
export function progressCurves(
  rows: readonly LeafRow[],
  options: AnalysisOptions = {},
): ProgressCurve[] {
  const { daily, source } = studyOf(rows, { ...options, dpi: null });
  const dated = daily.filter((reading) => reading.dpi !== null);
  const courses = summariseCourses(dated, 'area', true).readings;
  const areasOf = groupBy(unitsOf(source === 'value' ? [] : courses), (unit) => unit.cultivar);
  // A replicate that was read on only some days would bend the curve by coming and going.
  const unitOf = ({ block, cultivar }: Reading) => `${block}\0${cultivar}`;
  const followed = new Set(courses.map(unitOf));
  const onCurves =
    followed.size > 0 ? dated.filter((reading) => followed.has(unitOf(reading))) : dated;
  return [...groupBy(onCurves, (reading) => reading.cultivar)]
    .sort(([a], [b]) => byteOrder(a, b))
    .map(([cultivar, own]) => {
      const units = areasOf.get(cultivar);
      return {
        cultivar,
        points: [...groupBy(own, (reading) => reading.dpi!)]
          .sort(([a], [b]) => a - b)
          .map(([dpi, day]) => pointOf(dpi, day)),
        raudpc: units ? mean(units.map((unit) => unit.mean)) / 100 : null,
      };
    });
}
