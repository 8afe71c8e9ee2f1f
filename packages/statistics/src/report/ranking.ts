import { groupBy, mean, remembered, sortedNames } from '../collections.ts';
import type { Study } from '../data/study.ts';
import type { Unit } from '../data/units.ts';
import { ALPHA } from '../model/family.ts';
import type { CultivarResult, Family, Group, Standing, Verdict } from '../result.ts';
import { TRANSFORMS } from '../transforms.ts';

type Tested = Pick<Standing, 'adjusted' | 'versusCheck' | 'letters'>;

function byCultivar<Row extends { cultivar: string }>(rows: Row[] | null = []): Map<string, Row> {
  return new Map(rows?.map((row) => [row.cultivar, row]));
}

function testsIn(families: Family[], check: string | undefined): (cultivar: string) => Tested {
  const means = byCultivar(families.flatMap((family) => family.means));
  const letters = byCultivar(families.flatMap((family) => family.letters ?? []));
  const dunnett = families.flatMap((family) => family.dunnett).find((d) => d.check === check);
  const differences = byCultivar(dunnett?.rows);
  return (cultivar) => ({
    adjusted: means.get(cultivar) ?? null,
    versusCheck: differences.get(cultivar) ?? null,
    letters: letters.get(cultivar)?.letters ?? null,
  });
}

function verdictOf(cultivar: string, { versusCheck }: Tested, study: Study): Verdict {
  if (cultivar === study.checks[0]?.cultivar) return 'check';
  if (study.immune.has(cultivar)) return 'immune';
  if (!versusCheck) return 'untested';
  if (versusCheck.p >= ALPHA) return 'undecided';
  return versusCheck.difference < 0 ? 'more-resistant' : 'less-resistant';
}

function leavesIn(readings: Unit['readings']): number {
  return readings.reduce((total, { leaves = 1 }) => total + leaves, 0);
}

function describeLeaves(units: Unit[], grades: number) {
  const readings = units.flatMap((unit) => unit.readings);
  const graded = units
    .map((unit) => unit.readings.flatMap((reading) => reading.grades))
    .filter((own) => own.length > 0);
  const pooled = graded.flat();
  const gradeCounts = new Array<number>(grades).fill(0);
  for (const grade of pooled) gradeCounts[grade]!++;
  const indexOf = (values: number[]): number | null =>
    values.length > 0 ? (100 * mean(values)) / (grades - 1) : null;
  return {
    replicates: units.map((unit) => {
      const { trial, isolate, replicate } = unit;
      return { trial, isolate, replicate, mean: unit.mean, leaves: leavesIn(unit.readings) };
    }),
    leaves: leavesIn(readings),
    incidence: (100 * readings.filter(({ value }) => value > 0).length) / readings.length,
    diseaseIndex: indexOf(graded.map(mean)),
    pooledDiseaseIndex: indexOf(pooled),
    gradeCounts,
  };
}

/** Cultivars with no adjusted mean go after those that have one, in order of what was observed. */
function byResistance(a: CultivarResult, b: CultivarResult): number {
  if (a.adjusted && b.adjusted) return a.adjusted.estimate - b.adjusted.estimate;
  return Number(!a.adjusted) - Number(!b.adjusted) || a.observed - b.observed;
}

export function rankCultivars(
  study: Study,
  groups: Group[],
  susceptibility: Map<string, number>,
): CultivarResult[] {
  const check = study.checks[0]?.cultivar;
  const unitsOf = groupBy(study.units, (unit) => unit.cultivar);
  const severalIsolates = study.units.some((unit) => unit.isolate !== study.units[0]!.isolate);
  const standingOf = (units: Unit[], tests: (cultivar: string) => Tested): Standing => {
    const { cultivar } = units[0]!;
    const tested = tests(cultivar);
    const observed = mean(units.map((unit) => unit.mean));
    return { observed, verdict: verdictOf(cultivar, tested, study), ...tested };
  };

  const rank = (cultivars: string[], index: number | null): CultivarResult[] => {
    const { comparison = null, genetics = null } = index === null ? {} : groups[index]!;
    const overall = testsIn(comparison ? [comparison] : [], check);
    const against = remembered((isolate: string) => {
      const families = comparison?.byIsolate.filter((family) => family.isolate === isolate) ?? [];
      return families.length > 0 ? testsIn(families, check) : overall;
    });
    const blups = byCultivar(genetics?.blups);
    const rows = cultivars.map((cultivar): CultivarResult => {
      const units = unitsOf.get(cultivar)!;
      const blup = blups.get(cultivar);
      const isolates = groupBy(severalIsolates ? units : [], (unit) => unit.isolate);
      const value = blup && TRANSFORMS[study.scale].back(genetics!.mean + blup.effect);
      return {
        cultivar,
        role: study.checks.find((each) => each.cultivar === cultivar)?.role ?? null,
        group: index,
        rank: 0,
        ...standingOf(units, overall),
        ...describeLeaves(units, study.gradeLimits.length),
        blup: blup ? { effect: blup.effect, pev: blup.pev, value: value! } : null,
        byIsolate: sortedNames(isolates.keys()).map((isolate) => ({
          isolate,
          ...standingOf(isolates.get(isolate)!, against(isolate)),
        })),
        susceptibility: susceptibility.get(cultivar) ?? null,
      };
    });
    for (const [at, row] of rows.sort(byResistance).entries()) {
      const above = rows[at - 1];
      row.rank = above && Math.abs(byResistance(above, row)) < 1e-9 ? above.rank : at + 1;
    }
    return rows;
  };

  const modelled = new Set(groups.flatMap((group) => group.cultivars));
  const apart = [...study.immune].filter((cultivar) => !modelled.has(cultivar));
  return [...rank(apart, null), ...groups.flatMap((group, at) => rank(group.cultivars, at))];
}
