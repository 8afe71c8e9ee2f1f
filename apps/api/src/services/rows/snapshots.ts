import { createHash } from 'node:crypto';
import { counted, nameKey, UserError } from '#grading';
import { chunksOf } from '../../db/bulk.ts';
import type { Transaction } from '../../db/database.ts';
import type { Snapshot } from '../../generated/prisma/client.ts';
import { requireRole } from '../access.ts';
import type { Context } from '../context.ts';
import { editing, trialById } from '../editing.ts';
import { cleanText, notFound } from '../names.ts';
import {
  type Cell,
  type Column,
  columnsOf,
  LEVELS,
  type Level,
  type Row,
  type Table,
} from './columns.ts';
import { livePages } from './live.ts';

const MAX_SNAPSHOTS = 100;
const PAGE_ROWS = 2000;

/** Differs after any change to an experiment: each is in its history, or is a photo's arrival. */
async function stampOf(db: Transaction, experimentId: number): Promise<string> {
  const waiting = await db.job.count({ where: { image: { experimentId } } });
  if (waiting)
    throw new UserError(
      `${counted(waiting, 'photo is', 'photos are')} still being graded. Try again when that is done.`,
      'CONFLICT',
    );
  const where = { experimentId };
  return `${await db.change.count({ where })} ${await db.image.count({ where })}`;
}

async function checkRoomFor(db: Transaction, experimentId: number, name: string): Promise<void> {
  if (await db.snapshot.count({ where: { experimentId, key: nameKey(name) } }))
    throw new UserError(`There is already a snapshot "${name}", and it never changes.`, 'CONFLICT');
  if ((await db.snapshot.count({ where: { experimentId } })) >= MAX_SNAPSHOTS)
    throw new UserError(`An experiment may have ${MAX_SNAPSHOTS} snapshots.`, 'TOO_LARGE');
}

/** Stores the finished tables, so that no later change, to the data or to the code, reaches them. */
export async function takeSnapshot(
  context: Context,
  experimentId: number,
  typed: string,
): Promise<Snapshot> {
  requireRole(context, 'EDITOR');
  await trialById(context, experimentId);
  const name = cleanText(typed, 'snapshot name');
  await checkRoomFor(context.db, experimentId, name);
  // The rows are read outside the transaction, which would hold up everyone for that long.
  const stamp = await stampOf(context.db, experimentId);
  const experiment = await trialById(context, experimentId);
  const diseases = experiment.diseases;
  const columns = Object.fromEntries(LEVELS.map((level) => [level, columnsOf(level, diseases)]));
  const pages: { level: Level; number: number; cells: string }[] = [];
  const hash = createHash('sha256');
  let leafRows = 0;
  for await (const [level, rows] of livePages(context, experiment, LEVELS)) {
    for (const chunk of chunksOf(rows, PAGE_ROWS)) {
      const cells = JSON.stringify(chunk.map((row) => columns[level]?.map(({ key }) => row[key])));
      pages.push({ level, number: pages.filter((page) => page.level === level).length, cells });
      if (level === 'leaf') hash.update(cells);
    }
    if (level === 'leaf') leafRows += rows.length;
  }
  return editing(
    context,
    experimentId,
    async ({ db, user, journal }) => {
      await checkRoomFor(db, experimentId, name);
      if ((await stampOf(db, experimentId)) !== stamp)
        throw new UserError('The experiment changed while it was read. Try again.', 'CONFLICT');
      const snapshot = await db.snapshot.create({
        data: {
          experimentId,
          name,
          key: nameKey(name),
          author: user.name,
          leafRows,
          sha256: hash.digest('hex'),
          columns: JSON.parse(JSON.stringify(columns)),
        },
      });
      for (const chunk of chunksOf(pages, 10))
        await db.snapshotPage.createMany({
          data: chunk.map((page) => ({ ...page, snapshotId: snapshot.id })),
        });
      await journal.record(`Took the snapshot ${name}, of ${counted(leafRows, 'row')}`);
      return snapshot;
    },
    { evenIfLocked: true },
  );
}

/** The caller may see the experiment. */
export async function snapshotNamed(
  db: Transaction,
  experimentId: number,
  name: string,
): Promise<Snapshot> {
  const found = await db.snapshot.findFirst({ where: { experimentId, key: nameKey(name) } });
  return found ?? notFound(`snapshot as "${name}"`);
}

export function snapshotTable(
  db: Transaction,
  snapshot: Snapshot,
  level: Level,
  firstPage = 0,
): Table {
  const columns = (snapshot.columns as unknown as Record<Level, Column[]>)[level];
  async function* pages(): AsyncGenerator<Row[]> {
    for (let number = firstPage; ; number++) {
      const page = await db.snapshotPage.findFirst({
        where: { snapshotId: snapshot.id, level, number },
      });
      if (!page) return;
      yield (JSON.parse(page.cells) as Cell[][]).map((cells) =>
        Object.fromEntries(columns.map(({ key }, at) => [key, cells[at] ?? null])),
      );
    }
  }
  return { columns, pages: pages() };
}
