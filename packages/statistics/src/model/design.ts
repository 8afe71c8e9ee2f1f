import { byteOrder, connectedSets, groupBy, sortedNames, sum } from '../collections.ts';
import type { Term } from '../result.ts';
import { type Matrix, matrixOf, type Vector } from './matrix.ts';

/** One cultivar in one block, reduced to all that REML needs of its leaves. */
export interface UnitSummary {
  cultivar: string;
  trial: string;
  isolate: string;
  block: string;
  leaves: number;
  mean: number;
  withinSquares: number;
}

/** Blocks of one isolate that shared cultivars connect. Nearly always, that is all its blocks. */
export interface Stratum {
  isolate: string;
  blocks: number[];
}

/** Cultivars with the same blocks and leaf counts, which therefore share all their matrices. */
export interface Layout {
  units: { block: number; stratum: number; trial: string; isolate: string; leaves: number }[];
  /** The strata that the units are in. */
  strata: number[];
  members: { cultivar: string; means: Vector }[];
}

export interface Design {
  layouts: Layout[];
  strata: Stratum[];
  blocks: number;
  trials: number;
  isolates: number;
  units: number;
  leaves: number;
  withinSquares: number;
  sumOfLogLeaves: number;
}

export function designOf(units: readonly UnitSummary[]): Design {
  const blocks = new Map(sortedNames(units.map((unit) => unit.block)).map((key, i) => [key, i]));
  const strata = connectedSets(units, (unit) => [`${unit.isolate}\0${unit.cultivar}`, unit.block])
    .map((set) => ({
      isolate: set[0]!.isolate,
      blocks: sortedNames(set.map((unit) => unit.block)).map((key) => blocks.get(key)!),
    }))
    .sort((a, b) => byteOrder(a.isolate, b.isolate) || a.blocks[0]! - b.blocks[0]!);
  const stratumOf = new Map(strata.flatMap((each, i) => each.blocks.map((block) => [block, i])));

  const cultivars = [...groupBy(units, (unit) => unit.cultivar).values()];
  for (const own of cultivars) own.sort((a, b) => blocks.get(a.block)! - blocks.get(b.block)!);
  const alike = groupBy(cultivars, (own) =>
    own.map((unit) => `${blocks.get(unit.block)}:${unit.leaves}`).join(),
  );
  const layouts = [...alike.values()].map((members): Layout => {
    const shared = members[0]!.map(({ block: key, trial, isolate, leaves }) => {
      const block = blocks.get(key)!;
      return { block, stratum: stratumOf.get(block)!, trial, isolate, leaves };
    });
    return {
      units: shared,
      strata: [...new Set(shared.map((unit) => unit.stratum))],
      members: members.map((own) => ({
        cultivar: own[0]!.cultivar,
        means: own.map((unit) => unit.mean),
      })),
    };
  });
  return {
    layouts,
    strata,
    blocks: blocks.size,
    trials: new Set(units.map((unit) => unit.trial)).size,
    isolates: new Set(units.map((unit) => unit.isolate)).size,
    units: units.length,
    leaves: sum(units.map((unit) => unit.leaves)),
    withinSquares: sum(units.map((unit) => unit.withinSquares)),
    sumOfLogLeaves: sum(units.map((unit) => Math.log(unit.leaves))),
  };
}

type Place = Layout['units'][number];

const SHARED_VARIANCE: Record<Term, (a: Place, b: Place) => number> = {
  residual: (a, b) => (a === b ? 1 / a.leaves : 0),
  unit: (a, b) => Number(a === b),
  cultivar: () => 1,
  'cultivar:isolate': (a, b) => Number(a.isolate === b.isolate),
  'trial:cultivar': (a, b) => Number(a.trial === b.trial),
  'trial:cultivar:isolate': (a, b) => Number(a.trial === b.trial && a.isolate === b.isolate),
};

/** The covariance among a cultivar's unit means for each unit of a term's variance. */
export function kernelOf({ units }: Layout, term: Term): Matrix {
  return matrixOf(units, units, SHARED_VARIANCE[term]);
}

/** One row for each of the layout's strata, marking its units. */
export function stratumIndicators({ strata, units }: Layout): Matrix {
  return matrixOf(strata, units, (stratum, unit) => Number(unit.stratum === stratum));
}
