import { byteOrder, mean, sum } from '../collections.ts';
import type { Genetics } from '../result.ts';
import type { Design } from './design.ts';
import { addTo, quadratic, zeros } from './matrix.ts';
import { scatter } from './model.ts';
import { fitReml, leastSquares, summaryOf } from './reml.ts';

/** Refits with cultivars random. Null if that fails, or cannot tell cultivars from their error. */
export function geneticsOf(design: Design): Genetics | null {
  const fit = fitReml(leastSquares(design, 'random'));
  const variance = fit?.variances[fit.model.terms.indexOf('cultivar')];
  if (!fit || variance === undefined) return null;

  const blups: Genetics['blups'] = [];
  const totalLeverage = zeros(design.blocks);
  let totalOwnError = 0;
  for (const { columns, layout, precision, residuals } of fit.parts) {
    const weights = precision.map(sum);
    const leverage = zeros(design.blocks);
    scatter(leverage, columns, weights, variance);
    const ownError = variance - variance ** 2 * sum(weights);
    const pev = ownError + quadratic(fit.blockCovariance, leverage);
    addTo(totalLeverage, leverage, layout.members.length);
    totalOwnError += ownError * layout.members.length;
    for (const [member, { cultivar }] of layout.members.entries()) {
      blups.push({ cultivar, effect: variance && variance * sum(residuals[member]!), pev });
    }
  }

  // The trace and the grand total of the prediction error covariance are all that is needed of it.
  const trace = sum(blups.map((blup) => blup.pev));
  const total = totalOwnError + quadratic(fit.blockCovariance, totalLeverage);
  const meanPevOfDifference = (2 * (trace - total / blups.length)) / (blups.length - 1);
  return {
    ...summaryOf(fit),
    heritability: variance === 0 ? 0 : 1 - meanPevOfDifference / (2 * variance),
    meanPevOfDifference,
    mean: mean(design.strata.map(({ blocks }) => mean(blocks.map((at) => fit.blockEffects[at]!)))),
    blups: blups.sort((a, b) => byteOrder(a.cultivar, b.cultivar)),
  };
}
