import { counted, GROWS_ABOVE_MM, gradeOf, SPREADING_ABOVE_MM, UserError } from '#grading';
import { type Analysis, type CultivarResult, describeMethods, type LeafRow } from '#statistics';
import type { Context } from '../services/context.ts';
import { type Trial, trialById } from '../services/editing.ts';
import { notFound } from '../services/names.ts';
import { wholeLedger } from '../services/remember.ts';
import { type DiseaseSummary, diseaseSummaries, levelCounts, type Shares } from './diseases.ts';
import type { Ledger } from './ledger.ts';
import { isLesionTrait } from './sites.ts';
import { checkComparable, type Settings, type Study, studyOf } from './study.ts';

export interface Question extends Settings {
  experimentIds: number[];
}

const MAX_EXPERIMENTS = 50;

export interface LeafSeverity {
  id: number;
  severity: number;
  /** Names its replicate. */
  unit: string;
  shares?: Shares;
}

export interface CultivarWithLeaves extends CultivarResult {
  /** Least severe first: the leaves that count, on the last day analysed. */
  severities: LeafSeverity[];
  diseases: DiseaseSummary[];
  levelCounts: number[];
}

export interface Results {
  experiments: Trial[];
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
  for (const [key, unit] of units) {
    const lastDay = unit.reduce((last, { dpi }) => Math.max(last, dpi ?? -1), -1);
    for (const { id, cultivar, dpi, severity, shares } of unit) {
      if ((dpi ?? -1) === lastDay && severity != null)
        leaves.get(cultivar)?.push({ id, severity, shares, unit: key });
    }
  }
  for (const list of leaves.values()) list.sort((a, b) => a.severity - b.severity);
  return leaves;
}

export async function resultsOf(
  context: Context,
  { experimentIds, ...settings }: Question,
): Promise<Results> {
  const ids = [...new Set(experimentIds)].sort((a, b) => a - b);
  if (ids.length === 0) notFound('experiment');
  if (ids.length > MAX_EXPERIMENTS)
    throw new UserError(
      `At most ${MAX_EXPERIMENTS} experiments can be analysed together.`,
      'TOO_LARGE',
    );
  const experiments = await Promise.all(ids.map((id) => trialById(context, id)));
  checkComparable(experiments);
  return context.memory.recall(
    experiments,
    ['results', settings],
    () => workOut(context, experiments, settings),
    ({ study }) => study.rows.length,
  );
}

function ofDisease(disease: string | null, analysis: Analysis): Analysis {
  if (!disease) return analysis;
  const name = disease.replaceAll('-', ' ');
  const headline = `For ${name}: ${analysis.headline.charAt(0).toLowerCase()}${analysis.headline.slice(1)}`;
  return {
    ...analysis,
    headline,
    trait: { ...analysis.trait, label: `${analysis.trait.label} of ${name}` },
  };
}

async function workOut(
  context: Context,
  experiments: Trial[],
  settings: Settings,
): Promise<Results> {
  const { db, analyst } = context;
  const ledgers: Ledger[] = [];
  for (const experiment of experiments) ledgers.push(await wholeLedger(context, experiment));
  const study = await studyOf(db, ledgers, settings);
  const analysis = ofDisease(
    study.disease,
    await analyst.run('analyze', study.rows, study.options),
  );
  const leaves = leavesByCultivar(study, analysis);
  const cultivars = analysis.cultivars.map((result) => {
    const own = leaves.get(result.cultivar) ?? [];
    const diseases = diseaseSummaries(study.diseases, own);
    return {
      ...withItsLeaves(result, own, analysis),
      diseases,
      levelCounts: diseases.length ? levelCounts(own) : [],
    };
  });
  return { experiments, study, analysis, cultivars };
}

/** A lesion trait skips leaves with no spreading lesion, but the grades describe all the leaves. */
function withItsLeaves(
  result: CultivarResult,
  severities: LeafSeverity[],
  { trait, gradeLimits }: Analysis,
): CultivarResult & Pick<CultivarWithLeaves, 'severities'> {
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
  const { protocol, rows, excluded, corrected, thrownOut } = study;
  const models = analysis.modelVersions;
  const byLesion = isLesionTrait(analysis.trait.key);
  const photographed = models.length > 0 || corrected > 0;
  return [
    `${photographed ? 'Photos were graded with leafgrade' : 'Leaves were scored by eye'} under protocol ${protocol.name}, version ${protocol.version}`,
    models.length ? `, by model ${models.join(' and ')}. ` : '. ',
    rows.some(({ severity }) => severity !== null)
      ? `Severity is lesion area as a percentage of the ${protocol.unit}'s area. `
      : '',
    study.disease
      ? `Only lesions of ${study.disease} were counted; the controls were judged on all lesions. `
      : '',
    byLesion && (photographed || analysis.trait.key === 'infection-efficiency')
      ? `The lesion at each droplet was measured. Unless a person read it otherwise, it counted as spreading if it was over ${SPREADING_ABOVE_MM} mm wide or grew by over ${GROWS_ABOVE_MM} mm, and as a hypersensitive response if not. `
      : '',
    `Of ${counted(rows.length + excluded, 'reading')}, ${corrected} ${corrected === 1 ? 'was' : 'were'} corrected by eye and ${excluded} excluded. `,
    thrownOut
      ? `${counted(thrownOut, 'reading')} of leaves thrown out as fully blighted counted as 100%. `
      : '',
    describeMethods(analysis),
  ].join('');
}
