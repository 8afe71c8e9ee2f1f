import type { Solution } from './likelihood.ts';
import {
  addOuterTo,
  addTo,
  apply,
  dot,
  type Matrix,
  matrixOf,
  multiply,
  traceOfProduct,
  type Vector,
  zeroMatrix,
  zeros,
} from './matrix.ts';
import { scatter, scatterMatrix } from './model.ts';

/** Exact derivatives of the REML criterion in the variances. */
export interface Derivatives {
  gradient: Vector;
  observed: Matrix;
  expected: Matrix;
  /** T = ΣB′PKPB for each term: minus the derivative of S. */
  blockSlopes: Matrix[];
}

/**
 * With K a term's kernel, e the residuals and P̃ = P − PBS⁻¹B′P the precision of the whole trial:
 *
 *     gradient = tr(P̃K) − e′Ke     expected = tr(P̃KP̃K)     observed = 2e′KP̃Ke − expected
 */
export function derivativesAt(solution: Solution): Derivatives {
  const { model, blockCovariance, variances } = solution;
  const terms = variances.length;
  const gradient = zeros(terms);
  const expected = zeroMatrix(terms);
  const empirical = zeroMatrix(terms);
  const blockSlopes = variances.map(() => zeroMatrix(model.blockEffects));
  const blockPulls = zeroMatrix(terms, model.blockEffects);

  for (const { columns, kernels, precision, residuals } of solution.parts) {
    const members = residuals.length;
    const residualTotal = zeros(columns.length);
    const residualProducts = zeroMatrix(columns.length);
    for (const residual of residuals) {
      addTo(residualTotal, residual);
      addOuterTo(residualProducts, residual);
    }
    const ownBlocks = matrixOf(columns, columns, (i, j) =>
      i < 0 || j < 0 ? 0 : blockCovariance[i]![j]!,
    );
    const blocksThenPrecision = multiply(ownBlocks, precision);
    // Kernels are sparse, and `multiply` skips the zeros on its left.
    const kp = kernels.map((kernel) => multiply(kernel, precision));
    for (let a = 0; a < terms; a++) {
      const pkp = multiply(precision, kp[a]!);
      const throughBlocks = multiply(pkp, blocksThenPrecision);
      const throughResiduals = multiply(residualProducts, kp[a]!);
      gradient[a]! +=
        members * traceOfProduct(precision, kernels[a]!) -
        traceOfProduct(residualProducts, kernels[a]!);
      scatterMatrix(blockSlopes[a]!, columns, pkp, members);
      scatter(blockPulls[a]!, columns, apply(precision, apply(kernels[a]!, residualTotal)));
      for (let b = 0; b <= a; b++) {
        const kernel = kernels[b]!;
        expected[a]![b]! +=
          members * (traceOfProduct(pkp, kernel) - 2 * traceOfProduct(throughBlocks, kernel));
        empirical[a]![b]! += traceOfProduct(throughResiduals, kernel);
      }
    }
  }

  const scaledSlopes = blockSlopes.map((slope) => multiply(blockCovariance, slope));
  const observed = zeroMatrix(terms);
  for (let a = 0; a < terms; a++) {
    gradient[a]! -= traceOfProduct(blockCovariance, blockSlopes[a]!);
    for (let b = 0; b <= a; b++) {
      const information = expected[a]![b]! + traceOfProduct(scaledSlopes[a]!, scaledSlopes[b]!);
      const pull = dot(blockPulls[a]!, apply(blockCovariance, blockPulls[b]!));
      const curvature = 2 * (empirical[a]![b]! - pull) - information;
      [expected[a]![b], expected[b]![a]] = [information, information];
      [observed[a]![b], observed[b]![a]] = [curvature, curvature];
    }
  }

  const { leaves, units, withinSquares } = model.design;
  const residual = variances[0]!;
  gradient[0]! += (leaves - units) / residual - withinSquares / residual ** 2;
  expected[0]![0]! += (leaves - units) / residual ** 2;
  observed[0]![0]! += (2 * withinSquares) / residual ** 3 - (leaves - units) / residual ** 2;
  return { gradient, observed, expected, blockSlopes };
}
