import { byteOrder, groupBy, mean, sumOfSquares } from '../collections.ts';
import type { UnitSummary } from '../model/design.ts';
import type { Transform } from '../transforms.ts';
import { byUnit, type Reading } from './readings.ts';

/** One cultivar in one block: the thing that is replicated. Its leaves are subsamples. */
export interface Unit {
  cultivar: string;
  trial: string;
  isolate: string;
  replicate: string;
  block: string;
  readings: Reading[];
  /** In the trait's own unit. */
  mean: number;
}

/** Immune cultivars stay below this percentage in every replicate. */
export const IMMUNE_BELOW = 2;

export function unitsOf(all: Reading[]): Unit[] {
  return byUnit(all)
    .map((readings) => {
      const { cultivar, trial, isolate, replicate, block } = readings[0]!;
      const values = readings.map((reading) => reading.value);
      return { cultivar, trial, isolate, replicate, block, readings, mean: mean(values) };
    })
    .sort((a, b) => byteOrder(a.cultivar, b.cultivar) || byteOrder(a.block, b.block));
}

export function summariseUnits(units: readonly Unit[], { forward }: Transform): UnitSummary[] {
  return units.map(({ cultivar, trial, isolate, block, readings }) => {
    const values = readings.map((reading) => forward(reading.value));
    const withinSquares = sumOfSquares(values);
    const leaves = values.length;
    return { cultivar, trial, isolate, block, leaves, mean: mean(values), withinSquares };
  });
}

/**
 * The cultivars that stay near zero, if they are over a quarter of all. Their lack of variance
 * would shrink the pooled error. A trait with no ceiling takes the worst cultivar as its 100%.
 */
export function immuneCultivars(units: readonly Unit[], isPercent: boolean): string[] {
  const cultivars = [...groupBy(units, (unit) => unit.cultivar).values()];
  const worst = cultivars.reduce((most, own) => Math.max(most, mean(own.map((u) => u.mean))), 0);
  const limit = isPercent ? IMMUNE_BELOW : (worst * IMMUNE_BELOW) / 100;
  const immune = cultivars.filter((own) => own.every((unit) => Math.abs(unit.mean) < limit));
  return immune.length > cultivars.length / 4 ? immune.map((own) => own[0]!.cultivar) : [];
}
