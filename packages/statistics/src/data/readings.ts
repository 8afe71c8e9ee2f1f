import { type GradeLimits, gradeOf, UserError } from '#grading';
import { groupBy } from '../collections.ts';
import type { LeafRow } from '../input.ts';

/** One leaf's value for the trait: on one day at first, and then over the days analysed. */
export interface Reading {
  cultivar: string;
  trial: string;
  isolate: string;
  replicate: string;
  /** Trial, isolate and replicate together: replicate 1 of March is not replicate 1 of April. */
  block: string;
  leaf: string | null;
  dpi: number | null;
  value: number;
  /** The leaf's grade, if known. A mean of untracked leaves carries all of theirs. */
  grades: number[];
  source: LeafRow;
  /** How many leaves it stands for, where it is their mean over a time course. */
  leaves?: number;
}

export type Source = 'severity' | 'grade' | 'value';

function faultOf(row: LeafRow, highestGrade: number, valueIsPercent: boolean): string | null {
  const { severity, grade, value, dpi } = row;
  if (!row.cultivar && !row.mock) return 'it names no cultivar';
  if (severity != null && !(severity >= 0 && severity <= 100)) {
    return `its severity of ${severity} is outside 0 to 100`;
  }
  if (severity == null && grade != null) {
    const known = Number.isInteger(grade) && grade >= 0 && grade <= highestGrade;
    if (!known) return `its grade of ${grade} is not a whole number from 0 to ${highestGrade}`;
  }
  if (value != null && !(Math.abs(value) < 1e15)) return `its value of ${value} is out of range`;
  if (value != null && valueIsPercent && (value < 0 || value > 100)) {
    return `its value of ${value}% is outside 0 to 100`;
  }
  return dpi != null && !Number.isFinite(dpi) ? `its day of ${dpi} is not a number` : null;
}

export function checkRows(rows: readonly LeafRow[], limits: GradeLimits, isPercent: boolean): void {
  for (const row of rows) {
    const fault = faultOf(row, limits.length - 1, isPercent);
    if (!fault) continue;
    const place = `${row.cultivar || 'a leaf'}, replicate ${row.replicate}`;
    throw new UserError(`A reading of ${place} cannot be analysed: ${fault}.`);
  }
}

/** Blank readings are dropped. A grade becomes a percentage of the highest grade. */
export function readingsOf(rows: readonly LeafRow[], from: Source, limits: GradeLimits): Reading[] {
  const readings: Reading[] = [];
  for (const row of rows) {
    const grade = row.severity != null ? gradeOf(row.severity, limits) : (row.grade ?? null);
    const value = from === 'grade' ? grade && (100 * grade) / (limits.length - 1) : row[from];
    if (value == null) continue;
    const trial = row.trial ?? '';
    const isolate = row.isolate ?? '';
    readings.push({
      cultivar: row.cultivar,
      trial,
      isolate,
      replicate: row.replicate,
      block: `${trial}\0${isolate}\0${row.replicate}`,
      leaf: row.leaf == null ? null : String(row.leaf),
      dpi: row.dpi ?? null,
      value,
      grades: grade === null ? [] : [grade],
      source: row,
    });
  }
  return readings;
}

/** The readings of each cultivar in each block. */
export function byUnit(readings: readonly Reading[]): Reading[][] {
  return [...groupBy(readings, (reading) => reading.cultivar).values()].flatMap((own) => [
    ...groupBy(own, (reading) => reading.block).values(),
  ]);
}

export function daysOf(readings: readonly { dpi?: number | null }[]): number[] {
  const days = [...new Set(readings.map((reading) => reading.dpi))];
  return days.filter((day) => day != null).sort((a, b) => a - b);
}

/** Leaves out stray days and those still being read: days with under half the usual readings. */
export function fullDaysOf(readings: readonly Reading[]): number[] {
  const dated = readings.filter((reading) => reading.dpi !== null);
  const days = [...groupBy(dated, (reading) => reading.dpi).values()];
  const most = Math.max(...days.map((day) => day.length));
  return daysOf(days.filter((day) => day.length >= most / 2).map((day) => day[0]!));
}
