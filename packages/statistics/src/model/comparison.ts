import { sum } from '../collections.ts';
import type { Comparison, Obstacle } from '../result.ts';
import { designOf, type UnitSummary } from './design.ts';
import {
  type Estimate,
  equalWeights,
  estimatesOf,
  type FixedFit,
  withErrorTerm,
} from './estimates.ts';
import { cultivarTest, interactionTest } from './f-test.ts';
import { type FamilyOptions, familyOf } from './family.ts';
import { zeros } from './matrix.ts';
import { fitReml, leastSquares, summaryOf } from './reml.ts';

export const MOST_BLOCKS = 500;

export type Attempt =
  | { fit: FixedFit; identicalLeaves: boolean; obstacle: null }
  | { fit: null; identicalLeaves: false; obstacle: Obstacle };

function stoppedBy(obstacle: Obstacle): Attempt {
  return { fit: null, identicalLeaves: false, obstacle };
}

/** Fits one connected set of units with cultivars fixed, or says why that cannot be done. */
export function attemptFit(units: UnitSummary[]): Attempt {
  const first = units[0]!;
  if (units.every((unit) => unit.cultivar === first.cultivar)) return stoppedBy('one-cultivar');

  const within = sum(units.map((unit) => unit.withinSquares));
  const squaresAround = (centre: number): number =>
    within + sum(units.map((unit) => unit.leaves * (unit.mean - centre) ** 2));
  const negligible = 1e-12 * squaresAround(0);
  if (squaresAround(first.mean) <= negligible) return stoppedBy('no-variation');

  const identicalLeaves = within <= negligible && units.some((unit) => unit.leaves > 1);
  const design = designOf(
    identicalLeaves ? units.map((unit) => ({ ...unit, leaves: 1, withinSquares: 0 })) : units,
  );
  if (design.blocks > MOST_BLOCKS) return stoppedBy('too-many-blocks');
  const plain = leastSquares(design, 'fixed');
  if (design.units === plain.model.rank) return stoppedBy('no-replication');
  if (plain.unitSquares + design.withinSquares <= negligible) {
    return stoppedBy('no-error-variation');
  }
  const fit = fitReml(plain);
  if (!fit) return stoppedBy('no-convergence');
  return { fit: withErrorTerm(fit), identicalLeaves, obstacle: null };
}

/** The means against each isolate. An isolate whose blocks are not connected comes in parts. */
export function estimatesByIsolate(fit: FixedFit): { isolate: string; estimates: Estimate[] }[] {
  const { strata } = fit.model.design;
  return strata.map(({ isolate }, at) => ({
    isolate,
    estimates: estimatesOf(fit, zeros(strata.length).with(at, 1)),
  }));
}

export function comparisonOf(fit: FixedFit, options: FamilyOptions): Comparison {
  const { leaves, units, isolates } = fit.model.design;
  return {
    ...summaryOf(fit),
    observations: leaves,
    units,
    singular: fit.positive.length < fit.variances.length,
    dfCap: fit.dfCap,
    cultivarTest: cultivarTest(fit),
    interactionTest: interactionTest(fit),
    ...familyOf(fit, estimatesOf(fit, equalWeights(fit)), options),
    byIsolate: (isolates > 1 ? estimatesByIsolate(fit) : []).map(({ isolate, estimates }) => ({
      isolate,
      ...familyOf(fit, estimates, options),
    })),
  };
}
