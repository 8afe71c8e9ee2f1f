import { normalCdf, normalDensity } from './classical.ts';
import { criticalValue, studentize } from './studentize.ts';
import { tabulate, tabulateTail } from './tabulate.ts';

export interface StudentizedRange {
  /** P(Q > q). */
  tail(q: number, df: number): number;
  /** The same from a table, which pays when hundreds of pairs share their df. */
  tailAt(df: number): (q: number) => number;
  critical(probability: number, df: number): number;
  /** `critical(0.05, df)` from a table, for the many pairs that each have their own df. */
  critical95(df: number): number;
}

/** P(the range of `means` standard normal values > width), integrated over the largest value. */
function rangeTail(width: number, means: number): number {
  const step = 0.3 / Math.sqrt(1 + Math.log(means));
  let total = 0;
  for (let z = width / 2 - 8; z < width / 2 + 8.5; z += step) {
    const below = normalCdf(z);
    const tooLow = Math.min(1, normalCdf(z - width) / below);
    const anyTooLow = -Math.expm1((means - 1) * Math.log1p(-tooLow));
    total += normalDensity(z) * below ** (means - 1) * anyTooLow;
  }
  return means * total * step;
}

export function studentizedRange(means: number): StudentizedRange {
  const known = tabulateTail((width) => rangeTail(width, means), 45);
  const steepness = 1 + Math.log(means);
  const tail = (q: number, df: number): number => studentize(known, q, df, steepness);
  const critical = (probability: number, df: number): number =>
    criticalValue((q) => tail(q, df), probability);
  const logCritical95 = tabulate((logDf) => Math.log(critical(0.05, Math.exp(logDf))), 1);
  const tailAt = (df: number) => {
    const table = tabulateTail((q) => tail(q, df), Infinity);
    return (q: number): number => (q < 30 ? Math.min(1, table(q)) : tail(q, df));
  };
  return { tail, tailAt, critical, critical95: (df) => Math.exp(logCritical95(Math.log(df))) };
}
