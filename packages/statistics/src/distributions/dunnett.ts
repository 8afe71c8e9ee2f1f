import { groupBy, mean, sumOfSquares } from '../collections.ts';
import { normalCdf, normalDensity } from './classical.ts';
import { studentize } from './studentize.ts';
import { tabulateTail } from './tabulate.ts';

interface Loading {
  lambda: number;
  tests: number;
}

const MOST_EXACT_LOADINGS = 40;

/** Equal λ become powers. Among very many, close ones are replaced by two with the same moments. */
function groupLoadings(lambdas: readonly number[]): Loading[] {
  const equal = [...groupBy(lambdas, (lambda) => Math.round(lambda * 1e10)).values()];
  if (equal.length <= MOST_EXACT_LOADINGS) {
    return equal.map((same) => ({ lambda: same[0]!, tests: same.length }));
  }
  const close = groupBy(lambdas.map(Math.atanh), (angle) => Math.round(angle / 0.05));
  return [...close.values()].flatMap((angles) => {
    const spread = Math.sqrt(sumOfSquares(angles) / angles.length);
    return [-spread, spread].map((shift) => ({
      lambda: Math.tanh(mean(angles) + shift),
      tests: angles.length / 2,
    }));
  });
}

/**
 * The chance that the largest of several t statistics exceeds `t`, where statistics i and j have
 * the correlation λ_i·λ_j.
 */
export function dunnettTail(
  lambdas: readonly number[],
  sides: 1 | 2 = 2,
): (t: number, df: number) => number {
  const loadings = groupLoadings(lambdas);
  const highest = Math.max(...loadings.map(({ lambda }) => lambda));
  const lowest = Math.min(...loadings.map(({ lambda }) => lambda));
  const steepness = 1 + Math.log(lambdas.length);
  const step = (0.5 * Math.sqrt(1 - highest ** 2)) / Math.sqrt(steepness);

  const anyExceeds = (limit: number, z: number): number => {
    let logNone = 0;
    for (const { lambda, tests } of loadings) {
      const spread = Math.sqrt(1 - lambda * lambda);
      const above = normalCdf((lambda * z - limit) / spread);
      const below = sides === 2 ? normalCdf((-lambda * z - limit) / spread) : 0;
      logNone += tests * Math.log1p(-Math.min(1, above + below));
    }
    return -Math.expm1(logNone);
  };

  const known = tabulateTail((limit) => {
    // Nearly all the mass lies within 7 of λ·limit. The two-sided integrand is even in z.
    const from = Math.floor((lowest * limit - 7) / step);
    const to = (highest * limit + 7) / step;
    let total = 0;
    for (let node = sides === 2 ? Math.max(0, from) : from; node < to; node++) {
      const weight = node === 0 ? 1 : sides;
      total += weight * normalDensity(node * step) * anyExceeds(limit, node * step);
    }
    return total * step;
  }, 31);
  return (t, df) => studentize(known, t, df, steepness);
}
