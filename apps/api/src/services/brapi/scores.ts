import { hash } from 'node:crypto';
import { counted, type Protocol, UserError } from '#grading';
import type { PostedScore } from '../../generated/prisma/client.ts';
import type { Context } from '../context.ts';
import { type Edit, editing, trialById } from '../editing.ts';
import { checkedDay, wholeNumber } from '../names.ts';
import { checkSeverity } from '../review/scores.ts';
import { MEASURES, type Measure, type UnitRef, unitId, variableId } from './ids.ts';
import { cellIdOf, readSheet, type Sheet, type SheetReplicate } from './sheet.ts';
import { type Mark, storeMarks } from './store-marks.ts';
import { byExperiment, dayOf, replicateIn } from './units.ts';

const MAX_DIAMETER_MM = 1000;

/** What a client wants back as it gave it. */
export interface Remarks {
  observationTimeStamp?: string | null;
  collector?: string | null;
  externalReferences?: Record<string, string | null | undefined>[] | null;
}

export interface Score {
  unit: UnitRef;
  /** A variable's id or, in a change to an observation, its measure. */
  variable: string | { measure: Measure };
  /** Left out, it comes from the time stamp. */
  dpi?: number | null;
  value: string;
  /** The same whenever the client sends this observation again. */
  identity: string | null;
  remarks: Remarks;
}

export type Posted = Omit<PostedScore, 'id' | 'remarks'> & { measure: Measure; remarks: Remarks };

export interface Stored {
  sheet: Sheet;
  replicate: SheetReplicate;
  posted: Posted;
}

function measureOf(variable: Score['variable'], protocol: Protocol): Measure {
  if (typeof variable !== 'string') return variable.measure;
  const measure = MEASURES.find((own) => variableId(own, protocol) === variable);
  if (measure) return measure;
  const known = MEASURES.map((own) => variableId(own, protocol)).join(', ');
  throw new UserError(`The variable "${variable}" is not one of this study's: ${known}.`);
}

function numberOf(typed: string, measure: Measure, { gradeLimits }: Protocol): number | null {
  const text = typed.trim().replace(',', '.');
  if (/^(NA)?$/i.test(text)) return null;
  if (!/^-?(\d+\.?\d*|\.\d+)$/.test(text)) throw new UserError(`"${typed}" is not a number.`);
  const value = Number(text);
  if (measure === 'severity') return checkSeverity(value);
  if (measure === 'grade') return wholeNumber(value, 'grade', 0, gradeLimits.length - 1);
  if (value >= 0 && value <= MAX_DIAMETER_MM) return value;
  throw new UserError(`A diameter lies between 0 and ${MAX_DIAMETER_MM} mm.`);
}

/** A score of a whole replicate is stored as its one leaf. Beside others it would be averaged with them. */
function onlyLeaf({ leaves }: SheetReplicate, dpi: number | null): number {
  const read = leaves.filter(({ cells }) => cells.some((cell) => cell.dpi === dpi && cell.reading));
  if (read.length > 1)
    throw new UserError(
      `It has ${read.length} leaves on that day, so score those: they are the units of level "sample".`,
      'CONFLICT',
    );
  return (read[0] ?? leaves[0])?.number ?? 1;
}

function checked(sheet: Sheet, score: Score): Stored & { score: Score; isResent: boolean } {
  const { unit, identity, remarks } = score;
  const { protocol } = sheet.experiment;
  const replicate = replicateIn(sheet, unit);
  try {
    const measure = measureOf(score.variable, protocol);
    const value = numberOf(score.value, measure, protocol);
    const keyOf = (part: unknown) => hash('sha256', JSON.stringify([unitId(unit), measure, part]));
    const earlier = identity ? sheet.posted.get(keyOf(identity)) : undefined;
    // An observation that is edited later gets a new time stamp, and still belongs to its day.
    const given = score.dpi === undefined ? earlier?.dpi : score.dpi;
    const dpi =
      given === undefined
        ? dayOf(replicate, remarks.observationTimeStamp)
        : given === null
          ? null
          : checkedDay(given);
    const whole = unit.leaf === null;
    const leaf = unit.leaf ?? earlier?.leaf ?? onlyLeaf(replicate, dpi);
    const key = keyOf(identity ?? dpi);
    const posted = { key, replicateId: replicate.id, leaf, whole, dpi, measure, value, remarks };
    return {
      sheet,
      replicate,
      posted,
      score,
      isResent: earlier?.value === value && earlier.dpi === dpi,
    };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(`${unitId(unit)} (${replicate.cultivar}): ${error.message}`, error.code);
  }
}

const sheetFor = ({ db, experiment }: Pick<Edit, 'db' | 'experiment'>, scores: Score[]) =>
  readSheet(db, experiment, [...new Set(scores.map(({ unit }) => unit.replicateId))]);

async function store(edit: Edit, scores: Score[]): Promise<[Score, Stored][]> {
  const { db, journal } = edit;
  const sheet = await sheetFor(edit, scores);
  const all = scores.map((score) => checked(sheet, score));
  const fresh = all.filter(({ isResent }) => !isResent);
  const postedBefore = new Set(
    [...sheet.posted.values()].filter(({ value }) => value !== null).map(cellIdOf),
  );
  // NA takes back what a client has posted, and nothing else.
  const marks = fresh
    .filter(({ posted }) => posted.value !== null || postedBefore.has(cellIdOf(posted)))
    .map(({ replicate, posted }): Mark => ({ ...posted, replicate }));
  const leafIds = await storeMarks(edit, marks);
  const records = new Map(fresh.map(({ posted }) => [posted.key, posted]));
  await db.postedScore.deleteMany({ where: { key: { in: [...records.keys()] } } });
  await db.postedScore.createMany({
    data: [...records.values()].map((posted) => ({ ...posted, remarks: { ...posted.remarks } })),
  });
  if (leafIds.length)
    await journal.record(`Scored ${counted(leafIds.length, 'leaf', 'leaves')} through BrAPI`, {
      leafIds,
    });
  return all.map((stored) => [stored.score, stored]);
}

/**
 * Makes scores people's grades: all of them, or none if one is at fault. One that is sent again
 * changes nothing, even if its leaf has been corrected since.
 */
export async function postScores(context: Context, scores: Score[]): Promise<Stored[]> {
  const groups = await byExperiment(context, scores);
  // Each experiment has its own transaction, so the later ones are checked before the first is stored.
  for (const [id, own] of [...groups].slice(1)) {
    const sheet = await sheetFor({ db: context.db, experiment: await trialById(context, id) }, own);
    for (const score of own) checked(sheet, score);
  }
  const stored: [Score, Stored][] = [];
  for (const [id, own] of groups)
    stored.push(...(await editing(context, id, (edit) => store(edit, own))));
  const byScore = new Map(stored);
  return scores.flatMap((score) => byScore.get(score) ?? []);
}
