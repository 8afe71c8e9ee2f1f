import { areaInMm2, nameKey, type Protocol, type Trait, UserError } from '#grading';
import type { AnalysisOptions, AnalysisScale, Check, CheckRole, LeafRow } from '#statistics';
import type { Db } from '../db/database.ts';
import { protocolOf } from '../services/catalogue.ts';
import { NOT_DELETED } from '../services/experiments.ts';
import { notFound } from '../services/names.ts';
import { formatDate } from '../services/replicates.ts';
import { lookalikeNotes, missingDayNotes, type StudyNote, scaleNote } from './notes.ts';
import { isLesionTrait, lesionValues, type Reading, readingsOf } from './readings.ts';

export interface Question {
  experimentIds: number[];
  trait?: Trait | null;
  dpi?: number | null;
  /** Analyses this isolate alone. */
  isolate?: string | null;
  scale?: AnalysisScale | null;
  pooled?: boolean | null;
  susceptibleCheckValue?: number | null;
}

export interface BatchSource {
  experimentId: number;
  date: string | null;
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
  rows: (LeafRow & { id: number })[];
  options: AnalysisOptions;
  batches: Map<string, BatchSource>;
  /** Those that have readings, whichever isolate was asked for. */
  inoculations: StudyInoculation[];
  excluded: number;
  corrected: number;
  notes: StudyNote[];
}

const MAX_EXPERIMENTS = 50;

async function experimentsOf(db: Db, ids: number[]) {
  if (ids.length > MAX_EXPERIMENTS)
    throw new UserError(
      `At most ${MAX_EXPERIMENTS} experiments can be analysed together.`,
      'TOO_LARGE',
    );
  const experiments = await db.experiment.findMany({
    where: { id: { in: ids }, ...NOT_DELETED },
    orderBy: { id: 'asc' },
    include: {
      protocol: true,
      inoculations: { include: { isolate: true } },
      entries: {
        where: { role: { not: null } },
        include: { cultivar: true },
        orderBy: { id: 'asc' },
      },
    },
  });
  const [first] = experiments;
  if (!first || experiments.length < new Set(ids).size) notFound('experiment');
  const other = experiments.find(({ protocol }) => protocol.name !== first.protocol.name);
  if (other)
    throw new UserError(
      `"${first.name}" and "${other.name}" follow different protocols, so their cultivars cannot be compared.`,
    );
  if (experiments.some(({ generated }) => generated !== first.generated)) {
    throw new UserError('The generated example cannot be analysed together with real experiments.');
  }
  return { experiments, protocol: protocolOf(first.protocol) };
}

type Experiments = Awaited<ReturnType<typeof experimentsOf>>['experiments'];

/** Each date of each experiment is a batch, whichever isolates were applied on it. */
function batchesOf(experiments: Experiments) {
  return experiments.flatMap(({ name, inoculations }) =>
    inoculations.map(({ id, experimentId, date, isolate, controlsOverride }) => {
      const day = date && formatDate(date);
      const trial =
        experiments.length > 1 ? [name, day].filter(Boolean).join(', ') : (day ?? 'Undated');
      return { id, trial, isolate, controlsOverride, source: { experimentId, date: day } };
    }),
  );
}

function checksOf(
  experiments: Experiments,
  scaleValue: number | null | undefined,
): [Check[], StudyNote[]] {
  const marked = experiments.flatMap(({ entries }) =>
    entries.map(({ cultivar, role }) => ({
      cultivar: cultivar.name,
      role: role?.toLowerCase() as CheckRole,
    })),
  );
  // The newest experiment's role holds.
  const checks = [...new Map(marked.map((check) => [check.cultivar, check])).values()];
  const mixed = checks.filter(({ cultivar, role }) =>
    marked.some((m) => m.cultivar === cultivar && m.role !== role),
  );
  const notes: StudyNote[] = mixed.map(({ cultivar, role }) => ({
    code: 'mixed-roles',
    level: 'warning',
    message: `${cultivar} has different roles in these experiments, and is taken as the ${role} check.`,
    fix: 'Give it the same role in each.',
    cultivars: [cultivar],
  }));
  return [
    checks.map((check) => (check.role === 'susceptible' ? { ...check, scaleValue } : check)),
    notes,
  ];
}

export async function studyOf(db: Db, question: Question): Promise<Study> {
  const { experiments, protocol } = await experimentsOf(db, question.experimentIds);
  const batches = batchesOf(experiments);
  const batchOf = new Map(batches.map((batch) => [batch.id, batch]));
  const wantedKey = question.isolate ? nameKey(question.isolate) : null;
  const isWanted = ({ inoculationId }: Reading) => {
    const isolate = batchOf.get(inoculationId)?.isolate;
    return wantedKey === null || isolate?.mock || isolate?.key === wantedKey;
  };
  const everything = await readingsOf(db, question.experimentIds);
  const all = everything.filter(isWanted);
  const readings = all.filter(({ excluded }) => !excluded);
  const inoculated = new Set(everything.map(({ inoculationId }) => inoculationId));
  const [checks, notes] = checksOf(experiments, question.susceptibleCheckValue);

  notes.push(...(await missingDayNotes(db, question.experimentIds)), ...lookalikeNotes(readings));

  let trait = question.trait ?? protocol.trait;
  const unscaled = readings.filter(({ pixelsPerMm }) => !pixelsPerMm).length;
  if (isLesionTrait(trait) && unscaled) {
    const fallBack = !question.trait && unscaled === readings.length;
    notes.push(scaleNote(unscaled, fallBack ? 'Severity is shown instead.' : 'They are left out.'));
    if (fallBack) trait = 'severity';
  }
  const values = isLesionTrait(trait) ? lesionValues(readings, trait) : [];
  const rows = readings.map((reading, index) => {
    const { id, cultivar, block, dpi, severity, leafPixels, pixelsPerMm, modelVersion } = reading;
    const batch = batchOf.get(reading.inoculationId);
    return {
      id,
      cultivar,
      dpi,
      severity,
      modelVersion,
      trial: batch?.trial,
      isolate: batch?.isolate?.name,
      mock: batch?.isolate?.mock,
      replicate: block,
      leaf: reading.leafId,
      value: values[index],
      leafArea: unscaled ? leafPixels : areaInMm2(leafPixels ?? 0, pixelsPerMm) || null,
    };
  });

  const usualDay = rows.some(({ dpi, mock }) => !mock && dpi === protocol.assay.dpi)
    ? protocol.assay.dpi
    : null;
  const options: AnalysisOptions = {
    trait,
    checks,
    dpi: question.dpi ?? usualDay,
    scale: question.scale ?? undefined,
    pooled: question.pooled ?? false,
    gradeLimits: protocol.gradeLimits,
    controls: protocol.controls,
    controlDpi: protocol.assay.dpi,
    overrides: batches.flatMap(({ trial, controlsOverride }) =>
      controlsOverride ? [{ trial, reason: controlsOverride }] : [],
    ),
  };
  return {
    protocol,
    rows,
    options,
    notes,
    batches: new Map(batches.map(({ trial, source }) => [trial, source])),
    inoculations: batches
      .filter(({ id }) => inoculated.has(id))
      .map(({ id, trial, isolate }) => ({
        id,
        trial,
        isolate: isolate?.name ?? '',
        mock: isolate?.mock ?? false,
      })),
    excluded: all.length - readings.length,
    corrected: readings.filter(({ modelVersion }) => modelVersion === null).length,
  };
}
