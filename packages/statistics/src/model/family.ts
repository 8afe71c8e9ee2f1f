import { remembered } from '../collections.ts';
import { tCritical } from '../distributions/classical.ts';
import { dunnettTail } from '../distributions/dunnett.ts';
import { studentizedRange } from '../distributions/tukey.ts';
import type { AdjustedMean, CheckDifference, Family, PairDifference } from '../result.ts';
import type { Transform } from '../transforms.ts';
import {
  type Estimate,
  type Estimator,
  type FixedFit,
  meanCovariance,
  precisionOfDifference,
  precisionOfMean,
} from './estimates.ts';
import { compactLetters } from './letters.ts';

export const ALPHA = 0.05;
export const MOST_WITH_PAIRS = 40;
const MOST_WITH_LETTERS = 50;

export interface FamilyOptions {
  transform: Transform;
  checks: string[];
  allPairs: boolean;
}

/** Its table depends only on the number of means, and takes a few kilobytes. */
const rangeOf = remembered(studentizedRange);

function adjustedMeans(fit: FixedFit, estimates: Estimate[], { back }: Transform): AdjustedMean[] {
  const precisionOf = remembered((estimator: Estimator) => {
    const { se, df } = precisionOfMean(fit, estimator);
    return { se, df, margin: se * tCritical(ALPHA / 2, df) };
  });
  return estimates.map(({ cultivar, value: estimate, estimator }) => {
    const { se, df, margin } = precisionOf(estimator);
    const [estimateLower, estimateUpper] = [estimate - margin, estimate + margin];
    const [value, lower, upper] = [back(estimate), back(estimateLower), back(estimateUpper)];
    return { cultivar, value, lower, upper, estimate, se, df, estimateLower, estimateUpper };
  });
}

/** Every pair among `chosen`, adjusted for all the pairs among `familySize` means. */
export function tukeyPairs(
  fit: FixedFit,
  chosen: Estimate[],
  familySize: number,
): PairDifference[] {
  const range = rangeOf(familySize);
  const pairs: PairDifference[] = [];
  const balanced = chosen.every(({ estimator }) => estimator === chosen[0]!.estimator);
  const tableAt = balanced && chosen.length > 30 ? remembered(range.tailAt) : null;
  for (const [at, a] of chosen.entries()) {
    const precisionOf = remembered((other: Estimator) => {
      const { se, df } = precisionOfDifference(fit, a.estimator, other);
      const tail = tableAt?.(df) ?? ((q: number) => range.tail(q, df));
      return { se, df, tail, margin: range.critical95(df) * se * Math.SQRT1_2 };
    });
    for (const b of chosen.slice(at + 1)) {
      const { se, df, tail, margin } = precisionOf(b.estimator);
      const difference = a.value - b.value;
      const t = difference / se;
      const p = tail(Math.SQRT2 * Math.abs(t));
      const lower = difference - margin;
      const upper = difference + margin;
      pairs.push({ a: a.cultivar, b: b.cultivar, difference, se, df, t, p, lower, upper });
    }
  }
  return pairs;
}

function lettersOf(estimates: Estimate[], pairs: PairDifference[]): Family['letters'] {
  const ascending = estimates.toSorted((a, b) => a.value - b.value).map((each) => each.cultivar);
  const differing = pairs
    .filter((pair) => pair.p < ALPHA)
    .map(({ a, b }): [number, number] => [ascending.indexOf(a), ascending.indexOf(b)])
    // Taking the most distant first keeps the number of groups small along the way.
    .sort(([a, b], [c, d]) => Math.abs(c - d) - Math.abs(a - b));
  const letters = compactLetters(ascending.length, differing);
  return ascending.map((cultivar, at) => ({ cultivar, letters: letters[at]! }));
}

function dunnettRows(fit: FixedFit, estimates: Estimate[], check: Estimate): CheckDifference[] {
  const others = estimates.filter((estimate) => estimate !== check);
  const estimators = others.map((other) => other.estimator);
  const covariance = meanCovariance(check.estimator, estimators);
  const precisionOf = remembered((estimator: Estimator) => {
    const { se, df } = precisionOfDifference(fit, estimator, check.estimator);
    return { se, df, lambda: Math.sqrt(Math.min(0.99, Math.max(0, covariance / se ** 2))) };
  });
  const tail = dunnettTail(estimators.map((estimator) => precisionOf(estimator).lambda));
  return others.map(({ cultivar, value, estimator }) => {
    const { se, df, lambda } = precisionOf(estimator);
    const difference = value - check.value;
    const t = difference / se;
    return { cultivar, difference, se, df, t, lambda, p: tail(Math.abs(t), df) };
  });
}

export function familyOf(fit: FixedFit, estimates: Estimate[], options: FamilyOptions): Family {
  const size = estimates.length;
  const means = adjustedMeans(fit, estimates, options.transform);
  if (size < 2) return { means, pairs: [], letters: null, dunnett: [] };
  const lettered = size <= MOST_WITH_LETTERS;
  const pairs = lettered || options.allPairs ? tukeyPairs(fit, estimates, size) : null;
  return {
    means,
    pairs: size <= MOST_WITH_PAIRS || options.allPairs ? pairs : null,
    letters: lettered ? lettersOf(estimates, pairs!) : null,
    dunnett: options.checks.flatMap((name) => {
      const check = estimates.find((estimate) => estimate.cultivar === name);
      return check ? [{ check: name, rows: dunnettRows(fit, estimates, check) }] : [];
    }),
  };
}
