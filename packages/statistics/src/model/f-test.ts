import { EigenvalueDecomposition } from 'ml-matrix';
import { mean, sum } from '../collections.ts';
import { fTail } from '../distributions/classical.ts';
import type { FTest, Term } from '../result.ts';
import {
  type Estimate,
  equalWeights,
  estimatesOf,
  type FixedFit,
  precisionOfDifference,
  satterthwaite,
} from './estimates.ts';
import {
  addMatrixTo,
  addTo,
  apply,
  dot,
  invert,
  type Matrix,
  multiply,
  quadratic,
  transpose,
  type Vector,
  zeroMatrix,
  zeros,
} from './matrix.ts';
import { designDf } from './model.ts';

/** The same few contrasts among isolates, for one cultivar. */
type Profile = Estimate[];

/** From here on the eigenvectors cost seconds, and the design's df are used instead. */
export const MOST_EIGENVECTORS = 299;

function ownCovariance(profile: Profile): Matrix {
  return profile.map(({ estimator }) => {
    const spread = apply(estimator.part.ownCovariance, estimator.stratumWeights);
    return profile.map((other) => dot(spread, other.estimator.stratumWeights));
  });
}

/** The rise in the weighted residual sum of squares when all cultivars must share one profile. */
function waldStatistic(fit: FixedFit, profiles: Profile[]): number {
  const first = profiles[0]!;
  const size = fit.blockEffects.length + first.length;
  const normal = zeroMatrix(size);
  addMatrixTo(normal, fit.blockPrecision);
  const totals = zeros(size);
  let squares = 0;
  for (const profile of profiles) {
    const { inverse } = invert(ownCovariance(profile))!;
    const values = profile.map(({ value }, at) => value - first[at]!.value);
    const predictors = profile.map(({ estimator }, at) => [
      ...estimator.blockWeights,
      ...profile.map((_, other) => Number(other === at)),
    ]);
    const weighted = multiply(transpose(predictors), inverse);
    addMatrixTo(normal, multiply(weighted, predictors));
    addTo(totals, apply(weighted, values));
    squares += quadratic(inverse, values);
  }
  return Math.max(0, squares - quadratic(invert(normal)!.inverse, totals));
}

/** The covariance of every cultivar's profile minus the first cultivar's. */
function covarianceOfDifferences(profiles: Profile[]): Matrix {
  const width = profiles[0]!.length;
  const own = profiles.map(ownCovariance);
  const all = profiles.flat().map(({ estimator }) => estimator);
  const between = (i: number, j: number): number => {
    const cultivar = Math.floor(i / width);
    const shared = cultivar === Math.floor(j / width) ? own[cultivar]![i % width]![j % width]! : 0;
    return shared + dot(all[i]!.blockWeights, all[j]!.blockReach);
  };
  const covariance = zeroMatrix(all.length - width);
  for (let i = width; i < all.length; i++) {
    for (let j = width; j <= i; j++) {
      const [baseI, baseJ] = [i % width, j % width];
      const entry = between(i, j) - between(i, baseJ) - between(baseI, j) + between(baseI, baseJ);
      covariance[i - width]![j - width] = entry;
      covariance[j - width]![i - width] = entry;
    }
  }
  return covariance;
}

function gradientAlong(fit: FixedFit, profiles: Profile[], direction: Vector): Vector {
  const width = profiles[0]!.length;
  const onFirst = zeros(width);
  for (const [at, amount] of direction.entries()) onFirst[at % width]! -= amount;
  const amounts = [...onFirst, ...direction];

  const gradient = zeros(fit.positive.length);
  const reach = zeros(fit.blockEffects.length);
  const throughBlocks = zeroMatrix(gradient.length, reach.length);
  for (const [cultivar, profile] of profiles.entries()) {
    const { kernels, columns } = profile[0]!.estimator.part;
    const unitWeights = zeros(columns.length);
    for (const [at, { estimator }] of profile.entries()) {
      const amount = amounts[cultivar * width + at]!;
      addTo(unitWeights, estimator.unitWeights, amount);
      addTo(reach, estimator.blockReach, amount);
      for (let k = 0; k < gradient.length; k++) {
        addTo(throughBlocks[k]!, estimator.slopes[k]!.blocks, amount);
      }
    }
    for (let k = 0; k < gradient.length; k++) {
      gradient[k]! += quadratic(kernels[fit.positive[k]!]!, unitWeights);
    }
  }
  return gradient.map((own, k) => own + dot(throughBlocks[k]!, reach));
}

/** Combines Satterthwaite's df along each eigenvector of the covariance, as lmerTest does. */
function denominatorDf(fit: FixedFit, profiles: Profile[], errorTerm: Term): number {
  if (fit.dfCap !== null) return fit.dfCap;
  const width = profiles[0]!.length;
  const { estimator } = profiles[0]![0]!;
  const balanced = width === 1 && profiles.every(([only]) => only!.estimator === estimator);
  if (balanced) return precisionOfDifference(fit, estimator, estimator).df;
  if ((profiles.length - 1) * width > MOST_EIGENVECTORS) return designDf(fit.model, errorTerm);

  const eigen = new EigenvalueDecomposition(covarianceOfDifferences(profiles), {
    assumeSymmetric: true,
  });
  const dfs = eigen.realEigenvalues.map((variance, at) => {
    const direction = eigen.eigenvectorMatrix.getColumn(at);
    return satterthwaite(fit, variance, gradientAlong(fit, profiles, direction));
  });
  if (Math.max(...dfs) - Math.min(...dfs) < 1e-8) return mean(dfs);
  if (dfs.some((df) => df <= 2)) return 2;
  const expectation = sum(dfs.map((df) => df / (df - 2)));
  return (2 * expectation) / (expectation - dfs.length);
}

function testOf(fit: FixedFit, profiles: Profile[], errorTerm: Term): FTest | null {
  if (profiles.length < 2) return null;
  const df1 = (profiles.length - 1) * profiles[0]!.length;
  const df2 = denominatorDf(fit, profiles, errorTerm);
  const f = waldStatistic(fit, profiles) / df1;
  return { f, df1, df2, p: fTail(f, df1, df2) };
}

/** Whether the cultivars that met every isolate differ in their mean over isolates. */
export function cultivarTest(fit: FixedFit): FTest | null {
  const profiles = estimatesOf(fit, equalWeights(fit)).map((estimate) => [estimate]);
  return testOf(fit, profiles, fit.errorTerm);
}

/** Whether the differences among those cultivars depend on the isolate. */
export function interactionTest(fit: FixedFit): FTest | null {
  const { design, terms } = fit.model;
  const { strata } = design;
  if (strata.length < 2) return null;
  const contrasts = strata.slice(1).map((_, at) => {
    const weights = zeros(strata.length).with(0, -1);
    return estimatesOf(fit, weights.with(at + 1, 1)).filter(
      ({ estimator }) => estimator.part.layout.strata.length === strata.length,
    );
  });
  const profiles = contrasts[0]!.map((_, cultivar) => contrasts.map((each) => each[cultivar]!));
  const nested = 'trial:cultivar:isolate';
  return testOf(fit, profiles, terms.includes(nested) ? nested : 'unit');
}
