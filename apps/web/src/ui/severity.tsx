import type { ReactNode } from 'react';
import { gradeOf } from '#grading';
import { amount } from './format.ts';

/** One colour for each grade. Lightness falls all the way, so it reads without colour vision. */
const RAMP = ['#f8ecd0', '#f6c183', '#ee8553', '#cf4450', '#922c68', '#512560'];

export function gradeColour(grade: number, limits: readonly number[]): string {
  return RAMP[Math.round((grade * (RAMP.length - 1)) / (limits.length - 1))] ?? 'none';
}

export function severityColour(severity: number, limits: readonly number[]): string {
  return gradeColour(gradeOf(Math.min(100, Math.max(0, severity)), limits), limits);
}

export function inkOn(colour: string): string {
  return RAMP.indexOf(colour) < 3 ? '#1b1f1c' : '#ffffff';
}

export function SeverityChip({
  severity,
  limits,
}: {
  severity: number;
  limits: readonly number[];
}): ReactNode {
  const background = severityColour(severity, limits);
  return (
    <span className="chip" style={{ background, color: inkOn(background) }}>
      {amount(severity, '%')}
    </span>
  );
}
