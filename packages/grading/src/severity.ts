import { UserError } from './user-error.ts';

/** Mask values. Diseases take `LESION` and the values above it. */
export const BACKGROUND = 0;
export const HEALTHY = 1;
export const LESION = 2;

/** The highest severity, in percent, that each grade from 0 upwards includes. */
export type GradeLimits = readonly number[];

export const LATE_BLIGHT_LIMITS: GradeLimits = [0.1, 10, 25, 50, 67, 100];

export function checkGradeLimits(limits: GradeLimits): void {
  const rising = limits.every((limit, at) =>
    at === 0 ? limit >= 0 : limit > (limits[at - 1] ?? 0),
  );
  if (!rising || limits.length < 2 || limits.at(-1) !== 100) {
    throw new UserError('Grade limits must rise from 0 to 100, as in 0.1,10,25,50,67,100.');
  }
}

/** Rounded here, once, so that the grade always agrees with the severity that is reported. */
export function severityPercent(lesionPixels: number, leafPixels: number): number {
  return Math.round((100_000 * lesionPixels) / leafPixels) / 1000;
}

export function gradeOf(severity: number, limits: GradeLimits): number {
  const grade = limits.findIndex((limit) => severity <= limit);
  if (grade < 0 || severity < 0) throw new RangeError(`Severity ${severity} is outside 0 to 100`);
  return grade;
}

/** The severities that a grade stands for, such as "10–25%". */
export function gradeRange(grade: number, limits: GradeLimits): string {
  return grade === 0 ? `≤ ${limits[0]}%` : `${limits[grade - 1]}–${limits[grade]}%`;
}
