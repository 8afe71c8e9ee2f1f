import type { FittedModel, Term } from '../result.ts';
import { type Derivatives, derivativesAt } from './derivatives.ts';
import type { Design } from './design.ts';
import { type Solution, solve } from './likelihood.ts';
import type { Matrix, Vector } from './matrix.ts';
import { apply, dot, independentRows, invert, submatrix, zeros } from './matrix.ts';
import { formulaOf, type Model, modelOf } from './model.ts';

export interface Fit extends Solution, Derivatives {
  /** The terms whose variance is above zero, and the inverse observed Hessian in them. */
  positive: number[];
  inverseHessian: Matrix;
}

const MOST_STEPS = 100;
/** The order in which lme4 usually prints them. */
const FINEST_FIRST: Term[] = [
  'unit',
  'trial:cultivar:isolate',
  'trial:cultivar',
  'cultivar:isolate',
  'cultivar',
  'residual',
];

function candidateTerms(design: Design, cultivars: Model['cultivars']): Term[] {
  const random = cultivars === 'random';
  const candidates: [Term, boolean][] = [
    ['residual', true],
    ['unit', design.leaves > design.units],
    ['cultivar', random],
    ['cultivar:isolate', random && design.isolates > 1],
    ['trial:cultivar', design.trials > 1],
    ['trial:cultivar:isolate', design.trials > 1 && design.isolates > 1],
  ];
  return candidates.filter(([, applies]) => applies).map(([term]) => term);
}

/** The solution that treats every leaf as independent, with a variance of 1. */
export function leastSquares(design: Design, cultivars: Model['cultivars']): Solution {
  const model = modelOf(design, cultivars, candidateTerms(design, cultivars));
  const variances = model.terms.map((term) => Number(term === 'residual'));
  return solve(model, variances)!;
}

/** Drops the terms that the design cannot tell from earlier ones or from the fixed effects. */
function identifiableModel(plain: Solution): Model {
  const { design, cultivars, terms } = plain.model;
  const kept = independentRows(derivativesAt(plain).expected).map((index) => terms[index]!);
  return kept.length === terms.length ? plain.model : modelOf(design, cultivars, kept);
}

/** Fisher scoring far from the optimum and Newton's method near it, within variances ≥ 0. */
function stepFrom(variances: Vector, derivatives: Derivatives, heldAtZero: number): Vector | null {
  const { gradient, observed, expected } = derivatives;
  let free = [...variances.keys()].filter(
    (term) => term !== heldAtZero && (variances[term]! > 0 || gradient[term]! < 0),
  );
  for (;;) {
    const downhill = free.map((term) => -gradient[term]!);
    const scoring = invert(submatrix(expected, free));
    if (!scoring) return null;
    const near = dot(downhill, apply(scoring.inverse, downhill)) < 1;
    const { inverse } = (near && invert(submatrix(observed, free))) || scoring;
    const step = zeros(variances.length);
    for (const [at, change] of apply(inverse, downhill).entries()) step[free[at]!] = change;
    const feasible = free.filter((term) => variances[term]! > 0 || step[term]! >= 0);
    if (feasible.length === free.length) return step;
    free = feasible;
  }
}

function moveAlong(from: Solution, step: Vector): Solution | null {
  const { model, variances, criterion } = from;
  // Other variances may land on zero. The residual may only approach it.
  const room = step.map((change, term) =>
    change < 0 ? ((term === 0 ? 0.9 : 1) * variances[term]!) / -change : 1,
  );
  const roundingError = 1e-11 * (model.design.leaves + Math.abs(criterion));
  let length = Math.min(1, ...room);
  for (let halvings = 0; halvings < 30; halvings++, length /= 2) {
    const moved = variances.map((variance, term) => {
      const next = variance + length * step[term]!;
      return step[term]! < 0 && next < 1e-10 * variance ? 0 : next;
    });
    const solution = solve(model, moved);
    if (solution && solution.criterion <= criterion + roundingError) return solution;
  }
  return null;
}

function minimise(model: Model, start: Vector, heldAtZero = -1): Fit | null {
  let solution = solve(model, start);
  for (let steps = 0; solution && steps < MOST_STEPS; steps++) {
    const { variances } = solution;
    const derivatives = derivativesAt(solution);
    const step = stepFrom(variances, derivatives, heldAtZero);
    if (!step) return null;
    if (-dot(step, derivatives.gradient) < 1e-15) {
      const positive = [...variances.keys()].filter((term) => variances[term]! > 0);
      const hessian = invert(submatrix(derivatives.observed, positive));
      return hessian && { ...solution, ...derivatives, positive, inverseHessian: hessian.inverse };
    }
    solution = moveAlong(solution, step);
  }
  return null;
}

/** Unbalanced data can have a second minimum where a weakly determined variance is zero. */
function bestOnBoundaries(first: Fit): Fit {
  let best = first;
  for (const [at, term] of first.positive.entries()) {
    const standardError = Math.sqrt(2 * first.inverseHessian[at]![at]!);
    if (term === 0 || first.variances[term]! > 2 * standardError) continue;
    const rival = minimise(first.model, first.variances.with(term, 0), term);
    // The margin settles a tie, where the variance is zero but for rounding, in favour of zero.
    if (rival && rival.criterion < best.criterion + 1e-10) best = rival;
  }
  return best;
}

/** Null if the search does not converge. */
export function fitReml(plain: Solution): Fit | null {
  const model = identifiableModel(plain);
  const { leaves, units, withinSquares } = model.design;
  const perUnit = (plain.unitSquares / (units - model.rank)) * (units / leaves);
  const start = model.terms.map(() => perUnit / model.terms.length);
  if (leaves > units) start[0] = withinSquares / (leaves - units);
  const fit = minimise(model, start);
  return fit && bestOnBoundaries(fit);
}

export function summaryOf({ model, variances, criterion }: Fit): FittedModel {
  return {
    formula: formulaOf(model),
    variances: model.terms
      .map((term, at) => ({ term, variance: variances[at]! }))
      .sort((a, b) => FINEST_FIRST.indexOf(a.term) - FINEST_FIRST.indexOf(b.term)),
    remlCriterion: criterion,
  };
}
