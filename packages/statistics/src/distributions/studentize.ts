import gammaln from '@stdlib/math-base-special-gammaln';
import type { Curve } from './tabulate.ts';

const NEGLIGIBLE = 1e-12;

/**
 * Turns the tail of a statistic with known variance into its tail at `x` when the variance is
 * estimated on `df` degrees of freedom, by averaging over s = √(χ²/df).
 *
 * The integrand is smooth in ln s and has one peak, so the trapezoid rule converges geometrically.
 * `steepness` is 1 for a tail as gentle as the normal's, and more for one that falls faster.
 */
export function studentize(tail: Curve, x: number, df: number, steepness: number): number {
  if (df === Infinity || x === 0) return Math.min(1, tail(x));
  const half = df / 2;
  const logConstant = Math.LN2 + half * Math.log(half) - half - gammaln(half);
  const step = 1 / Math.sqrt(4 * df + 50 * steepness ** 2);
  const nearPeak = -0.5 * Math.log1p((x * x) / (2 * df));
  let total = 0;
  for (let direction = -1; direction <= 1; direction += 2) {
    let previous = 0;
    for (let node = direction < 0 ? 0 : 1; ; node++) {
      const logS = nearPeak + direction * node * step;
      const s = Math.exp(logS);
      const term = Math.exp(logConstant + df * logS - half * (s * s - 1)) * tail(x * s);
      total += term;
      if (!(term > previous || term > NEGLIGIBLE * total)) break;
      previous = term;
    }
  }
  return Math.min(1, total * step);
}

/** The positive x at which a tail falls to `probability`. */
export function criticalValue(tail: Curve, probability: number): number {
  let [low, high] = [0, 4];
  while (tail(high) > probability) [low, high] = [high, high * 4];
  while (high - low > 1e-12 * high) {
    const middle = (low + high) / 2;
    if (tail(middle) > probability) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}
