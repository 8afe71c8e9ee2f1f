import { checkGradeLimits, type GradeLimits, LATE_BLIGHT_LIMITS } from '#grading';
import { connectedSets } from '../collections.ts';
import { type AnalysisOptions, CHECK_ROLES, type Check, type LeafRow } from '../input.ts';
import type { Batch } from '../result.ts';
import { judgeBatches } from './controls.ts';
import { checkRows } from './readings.ts';
import { type TraitValues, traitValuesOf, valueIsPercent } from './trait.ts';
import { immuneCultivars, type Unit, unitsOf } from './units.ts';

/** The data as it will be modelled. Every entry point starts here, so they cannot disagree. */
export interface Study extends TraitValues {
  options: AnalysisOptions;
  gradeLimits: GradeLimits;
  batches: Batch[];
  /** Without mocks and withheld batches. */
  rows: LeafRow[];
  units: Unit[];
  /** Those that have readings. Verdicts refer to the first. */
  checks: Check[];
  immune: Set<string>;
  /** Sets of units that shared cultivars and blocks connect, starting with the first check's. */
  connected: Unit[][];
}

function presentChecks(checks: readonly Check[], units: Unit[]): Check[] {
  return checks
    .filter((check) => units.some((unit) => unit.cultivar === check.cultivar))
    .sort((a, b) => CHECK_ROLES.indexOf(a.role) - CHECK_ROLES.indexOf(b.role));
}

export function studyOf(allRows: readonly LeafRow[], options: AnalysisOptions): Study {
  const gradeLimits = options.gradeLimits ?? LATE_BLIGHT_LIMITS;
  checkGradeLimits(gradeLimits);
  checkRows(allRows, gradeLimits, valueIsPercent(options));
  const batches = judgeBatches(allRows, options, gradeLimits);
  const withheld = new Set(batches.filter((b) => b.status === 'withheld').map((b) => b.trial));
  const rows = allRows.filter((row) => !row.mock && !withheld.has(row.trial ?? ''));

  const values = traitValuesOf(rows, options, gradeLimits);
  const units = unitsOf(values.readings);
  const checks = presentChecks(options.checks ?? [], units);
  const reference = checks[0]?.cultivar;
  const varied = values.readings.some(({ value }) => value !== values.readings[0]!.value);
  const setApart = varied && !options.pooled;
  const immune = new Set(setApart ? immuneCultivars(units, values.trait.unit === '%') : []);

  // An immune check stays in the model, or nothing could be compared with it.
  const keepReference = units.some((unit) => !immune.has(unit.cultivar));
  const modelled = units.filter(
    ({ cultivar }) => !immune.has(cultivar) || (cultivar === reference && keepReference),
  );
  const hasReference = (set: Unit[]): number => Number(set.some((u) => u.cultivar === reference));
  const connected = connectedSets(modelled, (unit) => [unit.cultivar, unit.block]).sort(
    (a, b) => hasReference(b) - hasReference(a),
  );
  return { ...values, options, gradeLimits, batches, rows, units, checks, immune, connected };
}
