import type { AnalysisScale } from './input.ts';

export interface Transform {
  forward(percent: number): number;
  back(y: number): number;
  /** The same two functions, of `s` and of `y`, in R. */
  inR: { forward: string; back: string };
}

function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

export const TRANSFORMS: Record<AnalysisScale, Transform> = {
  angular: {
    // A mean of hundreds can exceed 100 by a rounding error.
    forward: (s) => Math.asin(Math.sqrt(Math.min(1, s / 100))),
    back: (y) => 100 * Math.sin(clamp(y, 0, Math.PI / 2)) ** 2,
    inR: {
      forward: 'asin(sqrt(pmin(1, s / 100)))',
      back: '100 * sin(pmin(pmax(y, 0), pi / 2))^2',
    },
  },
  percent: { forward: (s) => s, back: (y) => y, inR: { forward: 's', back: 'y' } },
  logit: {
    forward: (s) => Math.log((s + 0.5) / (100.5 - s)),
    back: (y) => clamp(101 / (1 + Math.exp(-y)) - 0.5, 0, 100),
    inR: {
      forward: 'log((s + 0.5) / (100.5 - s))',
      back: 'pmin(pmax(101 * plogis(y) - 0.5, 0), 100)',
    },
  },
};
