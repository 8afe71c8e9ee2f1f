import { byteOrder } from '../collections.ts';
import type { Term } from '../result.ts';
import type { SolvedPart } from './likelihood.ts';
import { addTo, apply, dot, minus, multiply, quadratic, type Vector, zeros } from './matrix.ts';
import { designDf, scatter } from './model.ts';
import type { Fit } from './reml.ts';

/** How a weighted sum of a cultivar's isolate means is estimated. A layout's members share it. */
export interface Estimator {
  part: SolvedPart;
  /** w: the weight of each of the layout's strata. */
  stratumWeights: Vector;
  /** G′w: the weight of each of the cultivar's unit means. */
  unitWeights: Vector;
  /** h: the weight of each block effect. */
  blockWeights: Vector;
  /** S⁻¹h. */
  blockReach: Vector;
  /** a = w′A⁻¹w, to which the block effects add h′S⁻¹h. */
  ownVariance: number;
  /** For each positive variance, the whole derivative is `own` + `blocks`·S⁻¹h. */
  slopes: { own: number; blocks: Vector }[];
}

export interface Estimate {
  cultivar: string;
  value: number;
  estimator: Estimator;
}

export interface Precision {
  se: number;
  df: number;
}

/** A fit with cultivars fixed. */
export interface FixedFit extends Fit {
  /** The term that cultivars are tested against. */
  errorTerm: Term;
  dfCap: number | null;
}

export function withErrorTerm(fit: Fit): FixedFit {
  const { terms } = fit.model;
  const errorTerm = (['trial:cultivar', 'unit', 'residual'] as const).find((term) =>
    terms.includes(term),
  )!;
  // With that term at zero, Satterthwaite would count its subsamples as replicates.
  const vanished = fit.variances[terms.indexOf(errorTerm)] === 0;
  return { ...fit, errorTerm, dfCap: vanished ? designDf(fit.model, errorTerm) : null };
}

function estimatorOf(fit: Fit, part: SolvedPart, weights: Vector, blocks: Vector): Estimator {
  const stratumWeights = part.layout.strata.map((stratum) => weights[stratum]!);
  const unitWeights = multiply([stratumWeights], part.estimator)[0]!;
  const blockWeights = blocks.slice();
  scatter(blockWeights, part.columns, unitWeights, -1);
  const blockReach = apply(fit.blockCovariance, blockWeights);
  const slopes = fit.positive.map((term) => {
    const spread = apply(part.kernels[term]!, unitWeights);
    const throughBlocks = apply(fit.blockSlopes[term]!, blockReach);
    scatter(throughBlocks, part.columns, apply(part.precision, spread), 2);
    return { own: dot(unitWeights, spread), blocks: throughBlocks };
  });
  const ownVariance = quadratic(part.ownCovariance, stratumWeights);
  return { part, stratumWeights, unitWeights, blockWeights, blockReach, ownVariance, slopes };
}

/**
 * Each cultivar's means, averaged over the blocks of each stratum and summed with `weights`.
 * Cultivars that lack a stratum with weight are left out. The rest come in byte order.
 */
export function estimatesOf(fit: Fit, weights: Vector): Estimate[] {
  const { design, columnOfBlock, blockEffects } = fit.model;
  const blocks = zeros(blockEffects);
  for (const [index, stratum] of design.strata.entries()) {
    const columns = stratum.blocks.map((block) => columnOfBlock[block]!);
    const shares = columns.map(() => weights[index]! / columns.length);
    scatter(blocks, columns, shares);
  }
  return fit.parts
    .filter(({ layout }) => weights.every((w, index) => w === 0 || layout.strata.includes(index)))
    .flatMap((part) => {
      const estimator = estimatorOf(fit, part, weights, blocks);
      const adjustment = dot(estimator.blockWeights, fit.blockEffects);
      return part.layout.members.map(({ cultivar, means }) => ({
        cultivar,
        value: dot(estimator.unitWeights, means) + adjustment,
        estimator,
      }));
    })
    .sort((a, b) => byteOrder(a.cultivar, b.cultivar));
}

export function equalWeights({ model }: Fit): Vector {
  return model.design.strata.map(() => 1 / model.design.strata.length);
}

/** Satterthwaite's degrees of freedom, from an estimate's variance and its gradient. */
export function satterthwaite(fit: FixedFit, variance: number, gradient: Vector): number {
  return fit.dfCap ?? variance ** 2 / quadratic(fit.inverseHessian, gradient);
}

export function precisionOfMean(fit: FixedFit, of: Estimator): Precision {
  const variance = of.ownVariance + dot(of.blockWeights, of.blockReach);
  const gradient = of.slopes.map(({ own, blocks }) => own + dot(blocks, of.blockReach));
  return { se: Math.sqrt(variance), df: satterthwaite(fit, variance, gradient) };
}

/** For two different cultivars, although they may share an estimator. */
export function precisionOfDifference(fit: FixedFit, a: Estimator, b: Estimator): Precision {
  const reach = minus(a.blockReach, b.blockReach);
  const throughBlocks = dot(a.blockWeights, reach) - dot(b.blockWeights, reach);
  const variance = a.ownVariance + b.ownVariance + throughBlocks;
  const gradient = a.slopes.map(({ own, blocks }, term) => {
    const other = b.slopes[term]!;
    return own + other.own + dot(blocks, reach) - dot(other.blocks, reach);
  });
  return { se: Math.sqrt(variance), df: satterthwaite(fit, variance, gradient) };
}

/** The mean covariance between two differences from the check, without forming their matrix. */
export function meanCovariance(check: Estimator, others: Estimator[]): number {
  if (others.length < 2) return 0;
  const totalWeights = zeros(check.blockWeights.length);
  const totalReach = zeros(check.blockWeights.length);
  let diagonal = 0;
  for (const other of others) {
    const weights = minus(other.blockWeights, check.blockWeights);
    const reach = minus(other.blockReach, check.blockReach);
    addTo(totalWeights, weights);
    addTo(totalReach, reach);
    diagonal += dot(weights, reach);
  }
  const offDiagonal = dot(totalWeights, totalReach) - diagonal;
  return check.ownVariance + offDiagonal / (others.length * (others.length - 1));
}
