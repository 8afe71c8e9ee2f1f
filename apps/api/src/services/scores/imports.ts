import { hash } from 'node:crypto';
import { counted, DEFAULT_PROTOCOL, UserError } from '#grading';
import { type ImportReport, rejectProblems } from '#tables';
import type { Db } from '../../db/database.ts';
import type { CheckRole, ScoreImport } from '../../generated/prisma/client.ts';
import { requireRole, visible } from '../access.ts';
import { currentProtocol } from '../catalogue.ts';
import type { Context } from '../context.ts';
import { cultivarCalled } from '../cultivars.ts';
import { type Edit, editableTrial, editing } from '../editing.ts';
import { cleanText, notFound } from '../names.ts';
import { tidyEntries } from '../replicates.ts';
import { planImport, type ReplicatePlan } from './plan.ts';
import { isBlank, problemAt, type ScoreSettings, type ScoreSheet } from './read.ts';
import { reportOf } from './report.ts';
import { clearImport, stageScores } from './store.ts';

export interface ScoreFile {
  fileName: string;
  bytes: Uint8Array;
  settings: ScoreSettings;
}

/** An experiment's id, or what a new one would be made with. */
export type Destination = number | { name: string; protocol: string | null };

/** Each import is checked against those before it, and holds its table in memory. */
function inTurn<Result>({ db, turns }: Context, work: () => Promise<Result>): Promise<Result> {
  return turns.take('scores', () => clearUnfinishedImports(db).then(work));
}

const fingerprintOf = ({ sheet, ...settings }: ScoreSettings) =>
  hash(
    'sha256',
    JSON.stringify({ ...settings, columns: Object.entries(settings.columns ?? {}).sort() }),
  );

async function examine(context: Context, destination: Destination, file: ScoreFile) {
  requireRole(context, 'EDITOR');
  const { db, analyst } = context;
  const isNew = typeof destination !== 'number';
  const experiment = isNew ? null : await editableTrial(context, destination);
  const { gradeLimits } =
    experiment?.protocol ??
    (await currentProtocol(db, (isNew && destination.protocol) || DEFAULT_PROTOCOL));
  const { bytes, fileName, settings } = file;
  const sheet = await analyst.run('readScores', bytes, fileName, settings, gradeLimits.length - 1);
  const name = experiment?.name ?? (isNew ? destination.name : '');
  const plan = await planImport(db, experiment, name, sheet.scores);
  const earlier =
    experiment &&
    (await db.scoreImport.findFirst({
      where: { experimentId: experiment.id, source: sheet.source, state: 'DONE' },
    }));
  // People may have corrected its scores since, which is no reason to refuse it or to add to them.
  const isRepeat = earlier?.settings === fingerprintOf(settings);
  const replicates = plan.replicates.map((own) =>
    isRepeat ? { ...own, added: [], refused: [] } : own,
  );
  const adds = replicates.some(({ added }) => added.length > 0);
  const conflict = (message: string) => ({ message, lacksColumns: false });
  if (adds && earlier)
    sheet.obstacle = conflict(
      `This table was imported with other settings, as ${earlier.fileName}. Undo that import first.`,
    );
  else if (adds && plan.isCopy)
    sheet.obstacle = conflict(
      'The experiment has these very scores already, but only one of the two gives their batch, isolate or day. Give the same as before, or undo the earlier import.',
    );
  const unread = new Set(sheet.problems.map(({ row }) => row));
  for (const [{ row, column }, reason] of replicates.flatMap(({ refused }) => refused))
    if (!unread.has(row)) sheet.problems.push(problemAt(sheet.headers, row, column, reason));
  sheet.problems.sort((a, b) => a.row - b.row);
  return { sheet, replicates };
}

/** Says what an import would do, and stores nothing. */
export function previewScores(
  context: Context,
  destination: Destination,
  file: ScoreFile,
): Promise<ImportReport> {
  return inTurn(context, async () => {
    const { sheet, replicates } = await examine(context, destination, file);
    return reportOf(sheet, replicates);
  });
}

/** A table's word counts only for a cultivar that has no role yet. */
async function markChecks(
  { db, experiment, journal }: Edit,
  { checks }: ScoreSheet,
): Promise<void> {
  for (const [name, role] of checks) {
    const entry = await db.entry.findFirst({
      where: { experimentId: experiment.id, role: null, cultivar: cultivarCalled(name) },
    });
    if (!entry) continue;
    await journal.watch('Entry', [entry.id]);
    await db.entry.update({
      where: { id: entry.id },
      data: { role: role.toUpperCase() as CheckRole },
    });
    await journal.record(`${name}: role from none to ${role}, as the table says`);
  }
}

function reliedOn(replicates: ReplicatePlan[]): number[] {
  const repeated = replicates.flatMap((replicate) => replicate.repeated);
  const ids = repeated.flatMap(([score, { reading }]) =>
    isBlank(score) ? [] : (reading?.provenance?.importId ?? []),
  );
  return [...new Set(ids)];
}

/** All or nothing. Scores that the experiment has are passed over, and none is ever replaced. */
export function importScores(
  context: Context,
  experimentId: number,
  file: ScoreFile,
): Promise<ImportReport> {
  return inTurn(context, async () => {
    const fileName = cleanText(file.fileName, 'file name');
    const { sheet, replicates } = await examine(context, experimentId, file);
    if (sheet.obstacle) throw new UserError(sheet.obstacle.message);
    rejectProblems({ problems: sheet.problems, sheet: sheet.outline.sheet });
    const report = reportOf(sheet, replicates);
    if (replicates.every(({ added }) => added.length === 0)) return report;
    const record = await context.db.scoreImport.create({
      data: {
        experimentId,
        fileName,
        source: sheet.source,
        settings: fingerprintOf(file.settings),
        author: context.user.name,
        readings: report.added,
        reliesOn: reliedOn(replicates),
      },
    });
    try {
      await stageScores(context, record, replicates);
      await editing(context, experimentId, async (edit) => {
        const { db, journal } = edit;
        await db.scoreImport.update({ where: { id: record.id }, data: { state: 'DONE' } });
        await db.observation.updateMany({
          where: { importId: record.id, currentGradeId: { not: null } },
          data: { removed: false },
        });
        await tidyEntries(db, experimentId);
        await journal.record(`Imported ${counted(report.added, 'score')} from ${fileName}`);
        await markChecks(edit, sheet);
      });
    } catch (error) {
      await clearUnfinishedImports(context.db);
      throw error;
    }
    return { ...report, id: String(record.id) };
  });
}

export async function undoImport(context: Context, id: number): Promise<ScoreImport> {
  requireRole(context, 'EDITOR');
  const where = { id, state: { not: 'STAGING' as const }, experiment: visible(context) };
  const { experimentId } =
    (await context.db.scoreImport.findFirst({ where })) ?? notFound('import');
  return inTurn(context, async () => {
    const undone = await editing(context, experimentId, async ({ db, user, journal }) => {
      const { fileName, undoneBy } = await db.scoreImport.findUniqueOrThrow({ where: { id } });
      if (undoneBy) throw new UserError(`${undoneBy} has undone this already.`, 'CONFLICT');
      const later = await db.scoreImport.findFirst({
        where: { experimentId, state: 'DONE', reliesOn: { has: id } },
      });
      if (later)
        throw new UserError(
          `${later.fileName} came later and has some of the same scores. Undo that first.`,
          'CONFLICT',
        );
      await db.observation.updateMany({ where: { importId: id }, data: { removed: true } });
      await tidyEntries(db, experimentId);
      await journal.record(`Undid the import of ${fileName}`);
      return db.scoreImport.update({
        where: { id },
        data: { state: 'UNDONE', undoneBy: user.name },
      });
    });
    await clearImport(context.db, undone);
    return undone;
  });
}

/** Only in the turn for scores, when none is on its way in. */
export async function clearUnfinishedImports(db: Db): Promise<void> {
  for (const record of await db.scoreImport.findMany({ where: { state: 'STAGING' } }))
    await clearImport(db, record);
}
