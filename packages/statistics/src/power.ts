import { UserError } from '#grading';
import { normalCdf, tCritical } from './distributions/classical.ts';
import { studentize } from './distributions/studentize.ts';
import type { AnalysisScale } from './input.ts';
import { TRANSFORMS } from './transforms.ts';

/** A trial to come. Variances and the difference are on the analysis scale. */
export interface Plan {
  cultivars: number;
  leaves: number;
  unitVariance: number;
  leafVariance: number;
  difference: number;
  /** By default 0.05. */
  alpha?: number;
  /** Shares alpha among the comparisons of a screen against a check. */
  againstCheck?: boolean;
}

const MOST_REPLICATES = 1000;

/** The `difference` of a plan that should tell these two severities apart. */
export function differenceBetween(a: number, b: number, scale: AnalysisScale = 'angular'): number {
  if (scale !== 'percent' && ![a, b].every((severity) => severity >= 0 && severity <= 100)) {
    throw new UserError('Both severities must lie between 0 and 100.');
  }
  return Math.abs(TRANSFORMS[scale].forward(a) - TRANSFORMS[scale].forward(b));
}

/** The chance of detecting the plan's difference between two cultivars. */
export function power(plan: Plan, replicates: number): number {
  const { cultivars, leaves, unitVariance, leafVariance, difference, alpha = 0.05 } = plan;
  const variance = unitVariance + leafVariance / leaves;
  if (!(cultivars >= 2 && replicates >= 2 && leaves >= 1 && variance > 0)) {
    throw new UserError('Power needs two cultivars, two replicates, a leaf and some variance.');
  }
  if (!(alpha > 0 && alpha < 1 && Number.isFinite(difference))) {
    throw new UserError('Power needs a difference, and an alpha between 0 and 1.');
  }
  const df = (cultivars - 1) * (replicates - 1);
  const shift = Math.abs(difference) / Math.sqrt((2 * variance) / replicates);
  const critical = tCritical(alpha / (plan.againstCheck ? cultivars - 1 : 1) / 2, df);
  const exceeds = (limit: number): number => normalCdf(shift - limit) + normalCdf(-shift - limit);
  return studentize(exceeds, critical, df, 1 + Math.min(shift, 100));
}

/** The fewest replicates that reach the target power, or null if a thousand do not. */
export function replicatesNeeded(plan: Plan, target = 0.8): number | null {
  for (let replicates = 2; replicates <= MOST_REPLICATES; replicates++) {
    if (power(plan, replicates) >= target) return replicates;
  }
  return null;
}

/** The smallest difference, on the analysis scale, that is detected with the target power. */
export function detectableDifference(
  plan: Omit<Plan, 'difference'>,
  replicates: number,
  target = 0.8,
): number {
  const reaches = (difference: number) => power({ ...plan, difference }, replicates) >= target;
  let [low, high] = [0, Math.sqrt(plan.unitVariance + plan.leafVariance)];
  while (!reaches(high)) high *= 2;
  while (high - low > 1e-4 * high) {
    const middle = (low + high) / 2;
    if (reaches(middle)) high = middle;
    else low = middle;
  }
  return high;
}
