import { groupBy, mean } from '../collections.ts';
import type { Study } from '../data/study.ts';
import { IMMUNE_BELOW, summariseUnits } from '../data/units.ts';
import { attemptFit } from '../model/comparison.ts';
import { equalWeights, estimatesOf } from '../model/estimates.ts';
import { blocker, info, type Note } from '../notes.ts';
import { TRANSFORMS } from '../transforms.ts';

/** Yuen and Forbes's scale: the check's value times the ratio of adjusted mean rAUDPCs. */
export function susceptibilityOf(study: Study): { values: Map<string, number>; notes: Note[] } {
  const values = new Map<string, number>();
  const check = study.checks.find(({ role, scaleValue }) => role === 'susceptible' && scaleValue);
  if (!check || study.trait.key !== 'raudpc') return { values, notes: [] };

  const units = study.connected.find((set) => set.some((u) => u.cultivar === check.cultivar));
  const fit = units && attemptFit(summariseUnits(units, TRANSFORMS.percent)).fit;
  const estimates = fit ? estimatesOf(fit, equalWeights(fit)) : [];
  const reference = estimates.find(({ cultivar }) => cultivar === check.cultivar)?.value ?? 0;
  if (reference < IMMUNE_BELOW) {
    const message = `There is no susceptibility scale, because the check ${check.cultivar} has no adjusted rAUDPC clearly above zero.`;
    const fix = 'Replicate a check that takes disease.';
    return { values, notes: [blocker('susceptibility-scale', message, fix)] };
  }

  const place = (cultivar: string, raudpc: number): void => {
    values.set(cultivar, (check.scaleValue! * Math.max(0, raudpc)) / reference);
  };
  const blocks = new Set(units!.map((unit) => unit.block));
  const immune = study.units.filter((u) => study.immune.has(u.cultivar) && blocks.has(u.block));
  for (const [cultivar, own] of groupBy(immune, (unit) => unit.cultivar)) {
    place(cultivar, mean(own.map((unit) => unit.mean)));
  }
  for (const { cultivar, value } of estimates) place(cultivar, value);
  const message = `The susceptibility scale sets ${check.cultivar} at ${check.scaleValue}. It was built for field epidemics, so values from a leaf assay do not compare with published ones.`;
  return { values, notes: [info('susceptibility-scale', message)] };
}
