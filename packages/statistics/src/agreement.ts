import { type GradeLimits, gradeOf, LATE_BLIGHT_LIMITS, UserError } from '#grading';
import { groupBy, mean, sum, sumOfSquares } from './collections.ts';
import { Z_975 } from './distributions/classical.ts';

/** Two severities of one leaf, in percent. */
export interface Rating {
  reference: number;
  estimate: number;
}

/** A statistic is null where its denominator is zero. */
export interface Agreement {
  leaves: number;
  /** Lin's concordance, with its 95% interval and its parts. */
  ccc: number | null;
  cccLower: number | null;
  cccUpper: number | null;
  pearson: number | null;
  biasCorrection: number | null;
  scaleShift: number | null;
  locationShift: number | null;
  /** Estimate minus reference, with the limits that hold 95% of differences. */
  meanDifference: number;
  limitLower: number | null;
  limitUpper: number | null;
  meanAbsoluteError: number;
  rootMeanSquareError: number;
  /** The share of leaves, from 0 to 1, that get the same grade. */
  sameGrade: number;
  kappa: number | null;
  kappaLinear: number | null;
  kappaQuadratic: number | null;
}

const KAPPA_WEIGHTS = {
  none: (gap: number): number => (gap === 0 ? 0 : 1),
  linear: Math.abs,
  quadratic: (gap: number): number => gap * gap,
};

function defined(value: number): number | null {
  return Number.isFinite(value) ? value : null;
}

/** Weights follow the grades' own numbers, so a grade that nobody used still keeps its place. */
export function weightedKappa(
  grades: readonly Rating[],
  weighting: keyof typeof KAPPA_WEIGHTS = 'quadratic',
): number | null {
  const weight = KAPPA_WEIGHTS[weighting];
  const observed = sum(grades.map(({ reference, estimate }) => weight(reference - estimate)));
  const estimates = groupBy(grades, (grade) => grade.estimate);
  let expected = 0;
  for (const [reference, row] of groupBy(grades, (grade) => grade.reference)) {
    for (const [estimate, column] of estimates) {
      expected += (weight(reference - estimate) * row.length * column.length) / grades.length;
    }
  }
  return defined(1 - observed / expected);
}

/** Call it once for each rater: pooling raters of the same leaves makes the interval too narrow. */
export function agreement(
  ratings: readonly Rating[],
  limits: GradeLimits = LATE_BLIGHT_LIMITS,
): Agreement {
  const n = ratings.length;
  const x = ratings.map((rating) => rating.reference);
  const y = ratings.map((rating) => rating.estimate);
  if (n === 0 || ![...x, ...y].every((severity) => severity >= 0 && severity <= 100)) {
    throw new UserError('Agreement needs pairs of severities between 0 and 100.');
  }
  const [meanX, meanY] = [mean(x), mean(y)];
  const [sdX, sdY] = [Math.sqrt(sumOfSquares(x) / n), Math.sqrt(sumOfSquares(y) / n)];
  const covariance = mean(x.map((value, at) => (value - meanX) * (y[at]! - meanY)));
  const ccc = (2 * covariance) / (sdX ** 2 + sdY ** 2 + (meanX - meanY) ** 2);
  const r = covariance / (sdX * sdY);
  const u = (meanY - meanX) / Math.sqrt(sdX * sdY);
  const rest = 1 - ccc ** 2;
  const variance =
    ((1 - r ** 2) * ccc ** 2) / (rest * r ** 2) +
    (2 * ccc ** 3 * (1 - ccc) * u ** 2) / (r * rest ** 2) -
    (ccc ** 4 * u ** 4) / (2 * r ** 2 * rest ** 2);
  const margin = n > 2 ? Z_975 * Math.sqrt(variance / (n - 2)) : Number.NaN;

  const differences = x.map((value, at) => y[at]! - value);
  const spread = Z_975 * Math.sqrt(sumOfSquares(differences) / (n - 1));
  const grades = ratings.map(({ reference, estimate }) => ({
    reference: gradeOf(reference, limits),
    estimate: gradeOf(estimate, limits),
  }));
  return {
    leaves: n,
    ccc: defined(ccc),
    cccLower: defined(Math.tanh(Math.atanh(ccc) - margin)),
    cccUpper: defined(Math.tanh(Math.atanh(ccc) + margin)),
    pearson: defined(r),
    biasCorrection: defined(ccc / r),
    scaleShift: defined(sdY / sdX),
    locationShift: defined(u),
    meanDifference: meanY - meanX,
    limitLower: defined(meanY - meanX - spread),
    limitUpper: defined(meanY - meanX + spread),
    meanAbsoluteError: mean(differences.map(Math.abs)),
    rootMeanSquareError: Math.sqrt(mean(differences.map((difference) => difference ** 2))),
    sameGrade: grades.filter((grade) => grade.reference === grade.estimate).length / n,
    kappa: weightedKappa(grades, 'none'),
    kappaLinear: weightedKappa(grades, 'linear'),
    kappaQuadratic: weightedKappa(grades),
  };
}
