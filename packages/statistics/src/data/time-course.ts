import { counted, UserError } from '#grading';
import { groupBy, mean, sortedNames, sum, sumOfSquares } from '../collections.ts';
import { info, type Note, warning } from '../notes.ts';
import { byUnit, fullDaysOf, type Reading } from './readings.ts';

export interface Point {
  dpi: number;
  value: number;
}

export interface ProgressAreas {
  audpc: number;
  /** From 0 to 1, as is `raudps`. */
  raudpc: number;
  audps: number;
  raudps: number;
}

/** A smaller drop, in percentage points, is the noise of measuring one leaf twice. */
const NOTABLE_FALL = 1;

/** The areas under one leaf's progress curve and stairs. A missing day is bridged. */
export function progressAreas(course: readonly Point[]): ProgressAreas {
  const points = course.toSorted((a, b) => a.dpi - b.dpi);
  const n = points.length;
  if (n < 2 || new Set(points.map((point) => point.dpi)).size < n) {
    throw new UserError('A progress curve needs two or more days, with one reading on each.');
  }
  const [first, last] = [points[0]!, points[n - 1]!];
  const duration = last.dpi - first.dpi;
  const audpc = sum(
    points.slice(1).map((to, at) => {
      const from = points[at]!;
      return ((from.value + to.value) / 2) * (to.dpi - from.dpi);
    }),
  );
  const audps = audpc + (((first.value + last.value) / 2) * duration) / (n - 1);
  const raudps = (audps * (n - 1)) / (100 * duration * n);
  return { audpc, raudpc: audpc / (100 * duration), audps, raudps };
}

/** The least-squares slope, per day. */
export function growthRate(course: readonly Point[]): number {
  const days = course.map((point) => point.dpi);
  const middle = mean(days);
  return sum(course.map(({ dpi, value }) => (dpi - middle) * value)) / sumOfSquares(days);
}

/** A unit's leaves, or null unless their names lead from one day to another. */
function trackedLeaves(unit: Reading[]): Reading[][] | null {
  if (unit.some((reading) => reading.leaf === null)) return null;
  const leaves = [...groupBy(unit, (reading) => reading.leaf).values()];
  const returning = leaves.some((leaf) => leaf.some(({ dpi }) => dpi !== leaf[0]!.dpi));
  return returning ? leaves : null;
}

function pointsOf(readings: Reading[]): Point[] {
  return [...groupBy(readings, (reading) => reading.dpi!)]
    .map(([dpi, day]) => ({ dpi, value: mean(day.map((reading) => reading.value)) }))
    .sort((a, b) => a.dpi - b.dpi);
}

/** One reading for each leaf, over the days from the first to the last of its batch. */
export function summariseCourses(
  readings: Reading[],
  summary: 'area' | 'slope',
  isPercent: boolean,
): { readings: Reading[]; days: number[]; notes: Note[] } {
  const summaries: Reading[] = [];
  const days = new Set<number>();
  const incomplete: string[] = [];
  const falling: string[] = [];
  let untracked = false;
  for (const batch of groupBy(readings, (reading) => reading.trial).values()) {
    const span = fullDaysOf(batch);
    const [first = 0, last = 0] = [span[0], span.at(-1)];
    for (const unit of byUnit(batch)) {
      const leaves = trackedLeaves(unit);
      for (const leaf of leaves ?? [unit]) {
        const inSpan = leaf.filter(({ dpi }) => dpi !== null && dpi >= first && dpi <= last);
        const points = pointsOf(inSpan);
        if (points.length < 2 || points[0]!.dpi !== first || points.at(-1)!.dpi !== last) {
          incomplete.push(leaf[0]!.cultivar);
          continue;
        }
        const averaged = !leaves && inSpan.length > points.length;
        untracked ||= averaged;
        const falls = points.some(
          (to, at) => at && to.value < points[at - 1]!.value - NOTABLE_FALL,
        );
        if (falls && isPercent) falling.push(leaf[0]!.cultivar);
        for (const { dpi } of points) days.add(dpi);
        const final = inSpan.filter(({ dpi }) => dpi === last);
        const value = summary === 'area' ? 100 * progressAreas(points).raudpc : growthRate(points);
        const grades = final.flatMap((reading) => reading.grades);
        summaries.push({ ...final[0]!, value, grades, leaves: final.length });
      }
    }
  }
  const notes = courseNotes(incomplete, falling, untracked);
  return { readings: summaries, days: [...days].sort((a, b) => a - b), notes };
}

function courseNotes(incomplete: string[], falling: string[], untracked: boolean): Note[] {
  const notes: Note[] = [];
  if (incomplete.length > 0) {
    const leaves = counted(incomplete.length, 'leaf was', 'leaves were');
    const message = `${leaves} left out for lack of readings on both a first and a last day of the batch.`;
    const fix = 'Add the missing readings, or analyse a single day.';
    notes.push(warning('incomplete-course', message, fix, sortedNames(incomplete)));
  }
  if (falling.length > 0) {
    const message = `Disease fell from one day to the next on ${counted(falling.length, 'leaf', 'leaves')}. The readings were used as they are.`;
    const fix = 'Check that those leaves were not swapped or misread.';
    notes.push(warning('falling-severity', message, fix, sortedNames(falling)));
  }
  if (untracked) {
    const message =
      'Leaves could not be followed from day to day, so the curves follow the means of replicates.';
    notes.push(info('untracked-leaves', message));
  }
  return notes;
}
