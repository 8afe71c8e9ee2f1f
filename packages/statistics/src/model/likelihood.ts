import {
  addMatrixTo,
  apply,
  dot,
  invert,
  type Matrix,
  minus,
  multiply,
  transpose,
  type Vector,
  zeroMatrix,
  zeros,
} from './matrix.ts';
import { gather, type Model, type Part, scatter, scatterMatrix } from './model.ts';

// Every random term contains the cultivar, so the covariance V has one small block per cultivar.
// Each cultivar's own effects X are absorbed there, which leaves a system in the block effects.

export interface SolvedPart extends Part {
  /** A⁻¹ = (X′V⁻¹X)⁻¹: the covariance of a cultivar's effects, were the blocks' known. */
  ownCovariance: Matrix;
  /** G = A⁻¹X′V⁻¹: turns unit means into those effects. */
  estimator: Matrix;
  /** P = V⁻¹ − V⁻¹XG. */
  precision: Matrix;
  /** P(ȳ − Bb), for each member. */
  residuals: Vector[];
}

/** The generalised least-squares solution for given variances. */
export interface Solution {
  model: Model;
  variances: Vector;
  parts: SolvedPart[];
  /** S = ΣB′PB, and its inverse. */
  blockPrecision: Matrix;
  blockCovariance: Matrix;
  blockEffects: Vector;
  /** The weighted residual sum of squares among unit means. */
  unitSquares: number;
  /** −2 times the restricted log-likelihood, equal to lme4's `REMLcrit`. */
  criterion: number;
}

function absorb(part: Part, variances: Vector): [SolvedPart, logDeterminant: number] | null {
  const covariance = zeroMatrix(part.columns.length);
  for (const [term, kernel] of part.kernels.entries()) {
    addMatrixTo(covariance, kernel, variances[term]!);
  }
  const total = invert(covariance);
  if (!total) return null;
  const weighted = multiply(part.indicators, total.inverse);
  const own = invert(weighted.map((row) => apply(part.indicators, row)));
  if (!own) return null;
  const estimator = multiply(own.inverse, weighted);
  const precision = total.inverse;
  addMatrixTo(precision, multiply(transpose(weighted), estimator), -1);
  const { layout, columns, indicators, kernels } = part;
  const ownCovariance = own.inverse;
  return [
    { layout, columns, indicators, kernels, ownCovariance, estimator, precision, residuals: [] },
    total.logDeterminant + own.logDeterminant,
  ];
}

/** Null where the variances make a matrix singular. */
export function solve(model: Model, variances: Vector): Solution | null {
  const blockPrecision = zeroMatrix(model.blockEffects);
  const blockTotals = zeros(model.blockEffects);
  const parts: SolvedPart[] = [];
  let logDeterminants = 0;
  for (const unsolved of model.parts) {
    const absorbed = absorb(unsolved, variances);
    if (!absorbed) return null;
    const [part, logDeterminant] = absorbed;
    const { members } = part.layout;
    logDeterminants += members.length * logDeterminant;
    scatterMatrix(blockPrecision, part.columns, part.precision, members.length);
    for (const { means } of members) {
      scatter(blockTotals, part.columns, apply(part.precision, means));
    }
    parts.push(part);
  }
  const blocks = invert(blockPrecision);
  if (!blocks) return null;
  const blockEffects = apply(blocks.inverse, blockTotals);

  let unitSquares = 0;
  for (const part of parts) {
    const ownBlocks = gather(part.columns, blockEffects);
    for (const { means } of part.layout.members) {
      const adjusted = minus(means, ownBlocks);
      // P ignores a fixed cultivar's level, and removing it first keeps the sum of squares exact.
      const level = model.cultivars === 'fixed' ? adjusted[0]! : 0;
      const centred = adjusted.map((value) => value - level);
      const residual = apply(part.precision, centred);
      unitSquares += dot(residual, centred);
      part.residuals.push(residual);
    }
  }

  const { leaves, units, withinSquares, sumOfLogLeaves } = model.design;
  const withinUnits = (leaves - units) * Math.log(variances[0]!) + withinSquares / variances[0]!;
  const constant = sumOfLogLeaves + (leaves - model.rank) * Math.log(2 * Math.PI);
  return {
    model,
    variances,
    parts,
    blockPrecision,
    blockCovariance: blocks.inverse,
    blockEffects,
    unitSquares,
    criterion: logDeterminants + blocks.logDeterminant + unitSquares + withinUnits + constant,
  };
}
