import {
  areaInMm2,
  diseaseColumn,
  nameKey,
  type Protocol,
  type Site,
  type Trait,
  UserError,
} from '#grading';
import {
  type AnalysisOptions,
  type AnalysisScale,
  type Check,
  type CheckRole,
  groupBy,
  type LeafRow,
  warning,
} from '#statistics';
import type { Transaction } from '../db/database.ts';
import type { Trial } from '../services/editing.ts';
import { type Shares, sharesOf } from './diseases.ts';
import { controlDayOf, type Ledger, type Reading, UNDATED, type Unit } from './ledger.ts';
import {
  doubledNotes,
  inboxNotes,
  lookalikeNotes,
  missingDayNotes,
  type StudyNote,
  scaleNote,
  unnamedNotes,
} from './notes.ts';
import { isCounted } from './rulings.ts';
import { isLesionTrait, lesionValues, sitesOf } from './sites.ts';

export interface Settings {
  trait?: Trait | null;
  dpi?: number | null;
  /** Analyses this disease's share of the leaf, in place of all lesions together. */
  disease?: string | null;
  /** Analyses this isolate alone. */
  isolate?: string | null;
  scale?: AnalysisScale | null;
  pooled?: boolean | null;
  susceptibleCheckValue?: number | null;
}

export interface StudyInoculation {
  id: number;
  trial: string;
  isolate: string;
  mock: boolean;
}

/** What the database holds on a question, in the form that the statistics take. */
export interface Study {
  protocol: Protocol;
  /** `id` is the observation's. */
  rows: (LeafRow & { id: number; shares?: Shares })[];
  /** Those that are measured separately, and the one that is analysed. */
  diseases: string[];
  disease: string | null;
  options: AnalysisOptions;
  /** Those that have readings, whichever isolate was asked for. */
  inoculations: StudyInoculation[];
  excluded: number;
  corrected: number;
  thrownOut: number;
  notes: StudyNote[];
}

export function checkComparable([first, ...others]: Trial[]): void {
  const other = others.find(({ protocol }) => protocol.name !== first?.protocol.name);
  if (other)
    throw new UserError(
      `"${first?.name}" and "${other.name}" follow different protocols, so their cultivars cannot be compared.`,
    );
  if (others.some(({ generated }) => generated !== first?.generated))
    throw new UserError('The generated example cannot be analysed together with real experiments.');
}

async function checksOf(
  db: Transaction,
  ids: number[],
  scaleValue: number | null | undefined,
): Promise<[Check[], StudyNote[]]> {
  const entries = await db.entry.findMany({
    where: { experimentId: { in: ids }, role: { not: null } },
    include: { cultivar: true },
    orderBy: [{ experimentId: 'asc' }, { id: 'asc' }],
  });
  const marked = entries.map(({ cultivar, role }) => ({
    cultivar: cultivar.name,
    role: role?.toLowerCase() as CheckRole,
  }));
  // The newest experiment's role holds.
  const checks = [...new Map(marked.map((check) => [check.cultivar, check])).values()];
  const mixed = checks.filter(({ cultivar, role }) =>
    marked.some((m) => m.cultivar === cultivar && m.role !== role),
  );
  return [
    checks.map((check) => (check.role === 'susceptible' ? { ...check, scaleValue } : check)),
    mixed.map(({ cultivar, role }) =>
      warning(
        'mixed-roles',
        `${cultivar} has different roles in these experiments, and is taken as the ${role} check.`,
        'Give it the same role in each.',
        [cultivar],
      ),
    ),
  ];
}

/** After a merge, two replicates may have one key. */
export const unitKey = ({ unit }: Pick<Reading, 'unit'>): string =>
  `${unit.inoculationId} ${unit.block} ${unit.cultivar}`;

/**
 * Where a leaf is lost and a new one turns up, they are probably one that was not known again. Such a
 * replicate goes by its daily means, rather than lose both halves of the course.
 */
export function unfollowedUnits(readings: Reading[]): Set<string> {
  const photographed = readings.filter(
    ({ imageId, assumed, otherSide }) => !otherSide && (imageId !== null || assumed),
  );
  const broken = [...groupBy(photographed, unitKey)].filter(([, own]) => {
    const first = own.reduce((least, { dpi }) => Math.min(least, dpi ?? Infinity), Infinity);
    const early = new Set(
      own.filter(({ dpi }) => (dpi ?? first) === first).map(({ leafId }) => leafId),
    );
    return own.some(({ leafId }) => !early.has(leafId));
  });
  return new Set(broken.map(([key]) => key));
}

function diseaseNamed(typed: string, diseases: string[]): string {
  const disease = diseases.find(
    (known) => diseaseColumn(known, 'percent') === diseaseColumn(typed.trim(), 'percent'),
  );
  if (disease) return disease;
  throw new UserError(
    diseases.length
      ? `There is no disease "${typed}". Choose one of: ${diseases.join(', ')}.`
      : 'This protocol does not measure diseases separately.',
  );
}

/** The ledgers are of comparable experiments, oldest first. */
export async function studyOf(
  db: Transaction,
  ledgers: Ledger[],
  settings: Settings,
): Promise<Study> {
  const [{ experiment }] = ledgers as [Ledger];
  const { protocol } = experiment;
  const ids = ledgers.map((ledger) => ledger.experiment.id);
  const trials = new Map<number, string>();
  for (const { units, experiment: own } of ledgers) {
    for (const { inoculationId, trial } of units)
      trials.set(
        inoculationId,
        ledgers.length === 1 ? trial : trial === UNDATED ? own.name : `${own.name}, ${trial}`,
      );
  }
  const wanted = settings.isolate ? nameKey(settings.isolate) : null;
  const everything = ledgers.flatMap((ledger) => ledger.readings);
  const all = everything.filter(
    ({ unit }) => wanted === null || unit.mock || nameKey(unit.isolate ?? '') === wanted,
  );
  const readings = all.filter(isCounted);
  const units = [...new Set(everything.map(({ unit }) => unit))];
  const [checks, notes] = await checksOf(db, ids, settings.susceptibleCheckValue);
  notes.push(
    ...(await inboxNotes(db, ids)),
    ...(await missingDayNotes(db, ids)),
    ...doubledNotes(readings),
    ...lookalikeNotes(units.map(({ cultivar }) => cultivar)),
  );

  const diseases = [...new Set(ledgers.flatMap((ledger) => ledger.experiment.diseases))];
  const disease = settings.disease ? diseaseNamed(settings.disease, diseases) : null;
  const shares = diseases.length ? readings.map(sharesOf) : [];
  if (disease)
    notes.push(...unnamedNotes(shares.filter((own) => own[disease] === undefined).length, disease));

  const onlyCalipers =
    readings.length > 0 &&
    readings.every(
      ({ severity, grade, diameterMm }) => (severity ?? grade) === null && diameterMm !== null,
    );
  let trait =
    settings.trait ??
    (onlyCalipers && !isLesionTrait(protocol.trait) ? 'lesion-diameter' : protocol.trait);
  const sites = new Map<Reading, Site[]>(
    isLesionTrait(trait) ? ledgers.flatMap((ledger) => [...sitesOf(ledger)]) : [],
  );
  const sizeless = (reading: Reading) =>
    sites
      .get(reading)
      ?.some(({ diameterMm }) => diameterMm === null && trait !== 'infection-efficiency') ?? true;
  const unscaled = isLesionTrait(trait) ? readings.filter(sizeless).length : 0;
  if (unscaled) {
    const fallBack = !settings.trait && unscaled === readings.length;
    notes.push(scaleNote(unscaled, fallBack ? 'Severity is shown instead.' : 'They are left out.'));
    if (fallBack) trait = 'severity';
  }
  if (disease && isLesionTrait(trait))
    throw new UserError('A single disease is compared by severity or rAUDPC.');
  const values = isLesionTrait(trait) ? lesionValues(readings, sites, trait) : [];
  const unfollowed = unfollowedUnits(all);
  const allScaled = readings.every(({ pixelsPerMm }) => pixelsPerMm);
  const rows = readings.map((reading, index) => {
    const { id, unit, dpi, severity, grade, leafPixels, pixelsPerMm, modelVersion } = reading;
    return {
      id,
      dpi,
      severity: disease ? (shares[index]?.[disease] ?? null) : severity,
      totalSeverity: disease ? severity : undefined,
      shares: shares[index],
      grade: severity === null && !disease ? grade : null,
      modelVersion,
      cultivar: unit.cultivar,
      trial: trials.get(unit.inoculationId),
      isolate: unit.isolate,
      mock: unit.mock,
      replicate: unit.block,
      leaf: unfollowed.size && unfollowed.has(unitKey(reading)) ? null : reading.leafId,
      value: values[index],
      leafArea: allScaled ? areaInMm2(leafPixels ?? 0, pixelsPerMm) || null : leafPixels,
    };
  });

  const controlDpi = controlDayOf(experiment);
  const overridden = await db.inoculation.findMany({
    where: { experimentId: { in: ids }, controlsOverride: { not: null } },
  });
  const options: AnalysisOptions = {
    trait,
    checks,
    dpi:
      settings.dpi ??
      (rows.some(({ dpi, mock }) => !mock && dpi === controlDpi) ? controlDpi : null),
    scale: settings.scale ?? undefined,
    pooled: settings.pooled ?? false,
    gradeLimits: protocol.gradeLimits,
    controls: protocol.controls,
    controlDpi,
    overrides: overridden.map(({ id, controlsOverride }) => ({
      trial: trials.get(id) ?? '',
      reason: controlsOverride ?? '',
    })),
  };
  return {
    protocol,
    diseases,
    disease,
    rows,
    options,
    notes,
    inoculations: [...groupBy(units, ({ inoculationId }) => inoculationId)]
      .map(([id, own]) => {
        const [{ isolate, mock }] = own as [Unit];
        return { id, trial: trials.get(id) ?? '', isolate: isolate ?? '', mock };
      })
      .sort((a, b) => a.id - b.id),
    excluded: all.filter(({ exclusion, otherSide }) => exclusion && !otherSide).length,
    corrected: readings.filter(
      ({ modelVersion, thrownOut, imageId }) => !modelVersion && !thrownOut && imageId,
    ).length,
    thrownOut: readings.filter(({ thrownOut }) => thrownOut).length,
  };
}
