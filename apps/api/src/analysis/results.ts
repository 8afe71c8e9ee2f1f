import { counted, gradeOf } from '#grading';
import { type Analysis, type CultivarResult, describeMethods, type LeafRow } from '#statistics';
import type { Context } from '../services/context.ts';
import { isLesionTrait, SPREADING_ABOVE_MM } from './readings.ts';
import { type Question, type Study, studyOf } from './study.ts';

export interface LeafSeverity {
  id: number;
  severity: number;
}

export interface CultivarWithLeaves extends CultivarResult {
  /** Least severe first: the leaves that count, on the last day analysed. */
  severities: LeafSeverity[];
}

export interface Results {
  study: Study;
  analysis: Analysis;
  cultivars: CultivarWithLeaves[];
}

/** Of each replicate that was analysed, the leaves of its last day among those analysed. */
function leavesByCultivar(
  { rows }: Study,
  { cultivars, trait }: Analysis,
): Map<string, LeafSeverity[]> {
  const unitOf = (cultivar: string, { trial, isolate, replicate }: Omit<LeafRow, 'cultivar'>) =>
    `${cultivar}\0${trial}\0${isolate ?? ''}\0${replicate}`;
  const units = new Map<string, Study['rows']>(
    cultivars.flatMap(({ cultivar, replicates }) =>
      replicates.map((unit) => [unitOf(cultivar, unit), []]),
    ),
  );
  for (const row of rows) {
    if (row.dpi == null || trait.days.includes(row.dpi))
      units.get(unitOf(row.cultivar, row))?.push(row);
  }
  const leaves = new Map<string, LeafSeverity[]>(cultivars.map(({ cultivar }) => [cultivar, []]));
  for (const unit of units.values()) {
    const lastDay = unit.reduce((last, { dpi }) => Math.max(last, dpi ?? -1), -1);
    for (const { id, cultivar, dpi, severity } of unit) {
      if ((dpi ?? -1) === lastDay && severity != null) leaves.get(cultivar)?.push({ id, severity });
    }
  }
  for (const list of leaves.values()) list.sort((a, b) => a.severity - b.severity);
  return leaves;
}

/**
 * Postgres's snapshot changes with every write by any process. So an answer is reused only while
 * nothing at all has changed, and follows every correction and exclusion at once.
 */
export async function resultsOf(context: Context, question: Question): Promise<Results> {
  const {
    db,
    analyst: { recent },
  } = context;
  const snapshot = await db.$queryRaw`SELECT pg_current_snapshot()::text`;
  const key = JSON.stringify([snapshot, question]);
  const results = recent.get(key) ?? workOut(context, question);
  recent.set(key, results);
  results.catch(() => recent.delete(key));
  return results;
}

async function workOut({ db, analyst }: Context, question: Question): Promise<Results> {
  const study = await studyOf(db, question);
  const analysis = await analyst.run('analyze', study.rows, study.options);
  const leaves = leavesByCultivar(study, analysis);
  const cultivars = analysis.cultivars.map((result) =>
    withItsLeaves(result, leaves.get(result.cultivar) ?? [], analysis),
  );
  return { study, analysis, cultivars };
}

/** A lesion trait skips leaves with no spreading lesion, but the grades describe all the leaves. */
function withItsLeaves(
  result: CultivarResult,
  severities: LeafSeverity[],
  { trait, gradeLimits }: Analysis,
): CultivarWithLeaves {
  if (!isLesionTrait(trait.key)) return { ...result, severities };
  const grades = severities.map(({ severity }) => gradeOf(severity, gradeLimits));
  const gradeCounts = gradeLimits.map((_, grade) => grades.filter((own) => own === grade).length);
  return { ...result, severities, gradeCounts, diseaseIndex: null };
}

/** Leaves spread evenly through the range: one is the median, three are the quartiles. */
export function typicalOf(leaves: LeafSeverity[], count: number): number[] {
  const shown = Math.min(count, leaves.length, 12);
  const at = (index: number) => leaves[Math.floor(((index + 1) * leaves.length) / (shown + 1))];
  return Array.from({ length: shown }, (_, index) => at(index)).flatMap((leaf) => leaf?.id ?? []);
}

/** A paragraph for a report, from what was really done. */
export function methodsOf({ study, analysis }: Results): string {
  const { protocol, rows, excluded, corrected } = study;
  const models = analysis.modelVersions;
  const byLesion = isLesionTrait(analysis.trait.key);
  return [
    `Photos were graded with leafgrade under protocol ${protocol.name}, version ${protocol.version}`,
    models.length ? `, by model ${models.join(' and ')}. ` : '. ',
    `Severity is lesion area as a percentage of the ${protocol.unit}'s area. `,
    byLesion
      ? `Each ${protocol.unit}'s largest lesion was measured, and counted as spreading above ${SPREADING_ABOVE_MM} mm. `
      : '',
    `Of ${counted(rows.length + excluded, 'reading')}, ${corrected} ${corrected === 1 ? 'was' : 'were'} corrected by eye and ${excluded} excluded. `,
    describeMethods(analysis),
  ].join('');
}
