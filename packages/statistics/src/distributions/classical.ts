import betainc from '@stdlib/math-base-special-betainc';
import erfc from '@stdlib/math-base-special-erfc';
import tQuantile from '@stdlib/stats-base-dists-t-quantile';

export const Z_975 = 1.959963984540054;

export function normalDensity(z: number): number {
  return Math.exp(-0.5 * z * z) / Math.sqrt(2 * Math.PI);
}

/** Keeps its relative precision far into the lower tail. */
export function normalCdf(z: number): number {
  return 0.5 * erfc(-z * Math.SQRT1_2);
}

/** P(F > f), found directly because one minus the cdf loses small values. */
export function fTail(f: number, df1: number, df2: number): number {
  return betainc(df2 / (df2 + df1 * f), df2 / 2, df1 / 2, true, false);
}

/** P(T > t). */
export function tTail(t: number, df: number): number {
  const half = fTail(t * t, 1, df) / 2;
  return t < 0 ? 1 - half : half;
}

/** The t that is exceeded with this probability. */
export function tCritical(probability: number, df: number): number {
  return -tQuantile(probability, df);
}
