import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { DEFAULT_PROTOCOL, nameKey, type Protocol, UserError } from '#grading';
import { readModelFile } from '#inference';
import { groupBy, list } from '#statistics';
import { insertRows, quoted, recordsOf, reserveIds } from '../../db/bulk.ts';
import type { Db, Transaction } from '../../db/database.ts';
import { Prisma } from '../../generated/prisma/client.ts';
import { enqueue, inState } from '../../jobs/enqueue.ts';
import type { Bytes } from '../../storage/file-store.ts';
import { requireRole } from '../access.ts';
import { checkProtocol, installProtocols, protocolOf } from '../catalogue.ts';
import type { Context } from '../context.ts';
import { cultivarsFor } from '../cultivars.ts';
import { nameTaken, takenError } from '../experiments.ts';
import { Journal } from '../journal.ts';
import { recordModel } from '../models/store.ts';
import { cleanText } from '../names.ts';
import { isolateFor } from '../replicates.ts';
import { ARCHIVE_LIMITS, type Manifest, type Renumber, TABLES, type TableName } from './format.ts';
import { Archive, type ArchiveRow, damaged } from './open.ts';
import { OWNED, scopesOf } from './scopes.ts';

/** They are matched by name with those that all experiments share. */
const SHARED: readonly TableName[] = ['Cultivar', 'Isolate'];
const OWN_TABLES = TABLES.filter((table) => !SHARED.includes(table));

/** References to rows that are stored later. They are filled in at the end. */
const FORWARD: Partial<Record<TableName, string[]>> = {
  Image: ['replacedById'],
  Observation: ['currentGradeId', 'measuredGradeId', 'modelGradeId'],
};

/** A model is a program of a kind, so an editor cannot bring one in. */
async function installModels(context: Context, archive: Archive, paths: Map<string, string>) {
  const { db, files, user } = context;
  for (const [sha256, path] of paths) {
    if (await db.model.count({ where: { sha256 } })) continue;
    if (user.role !== 'ADMIN')
      throw new UserError(
        'Ask an admin to import this archive: it brings a model that this installation lacks.',
        'FORBIDDEN',
      );
    await files.put(archive.bytes(path));
    const { manifest } = await readModelFile(await files.pathOf(sha256)).catch(() => {
      throw damaged(`${path} is not a model that this version can use`);
    });
    await recordModel(db, sha256, manifest);
  }
}

/** One that is unknown here gets a name of its own, so that it cannot pass for any of the lab's. */
async function protocolIdFor(db: Transaction, given: Protocol): Promise<number> {
  const same = await db.protocol.findFirst({ where: { name: given.name, version: given.version } });
  if (same && isDeepStrictEqual(protocolOf(same), given)) return same.id;
  const name = `lab-imported-${hash('sha256', JSON.stringify(given)).slice(0, 12)}`;
  await installProtocols(db, [{ ...given, name, version: 1, title: `${given.title} (imported)` }]);
  return (await db.protocol.findFirstOrThrow({ where: { name, version: 1 } })).id;
}

async function sharedIds(db: Db, archive: Archive, table: TableName): Promise<number[]> {
  const found: { id: number; name: string }[] = [];
  for await (const [rows] of archive.pages(table, () => undefined)) {
    const names = rows.map(({ name }) => String(name));
    const own = table === 'Cultivar' ? await cultivarsFor(db, names) : [];
    for (const [at, name] of names.entries())
      found.push({ name, id: (own[at] ?? (await isolateFor(db, name))).id });
  }
  const merged = [...groupBy(found, ({ id }) => id).values()].find((same) => same.length > 1);
  if (merged)
    throw new UserError(
      `${list(merged.map(({ name }) => `"${name}"`))} differ in the archive, but are synonyms here. Separate them first.`,
      'CONFLICT',
    );
  return found.map(({ id }) => id);
}

async function storeRows(db: Db, archive: Archive, experimentId: number): Promise<void> {
  const ids = new Map<TableName, number[]>();
  for (const table of SHARED) ids.set(table, await sharedIds(db, archive, table));
  for (const table of OWN_TABLES.filter((own) => own !== 'Mask'))
    ids.set(table, await reserveIds(db, table, archive.count(table)));
  const renumber: Renumber = (table, place) => ids.get(table)?.[place - 1];
  const links: [TableName, ArchiveRow[]][] = [];
  for (const table of OWN_TABLES) {
    const forward = FORWARD[table] ?? [];
    const unlinked = Object.fromEntries(forward.map((column) => [column, null]));
    for await (const [page, first] of archive.pages(table, renumber)) {
      const rows = page.map(
        (row, at): ArchiveRow => ({
          ...row,
          ...(ids.has(table) && { id: ids.get(table)?.[first + at] }),
          ...(OWNED.includes(table) && { experimentId }),
        }),
      );
      await insertRows(db, { [table]: rows.map((row) => ({ ...row, ...unlinked })) });
      const linked = rows.filter((row) => forward.some((column) => row[column] !== null));
      const part = (row: ArchiveRow) =>
        Object.fromEntries(['id', ...forward].map((c) => [c, row[c]]));
      if (linked.length) links.push([table, linked.map(part)]);
    }
  }
  for (const [table, rows] of links) {
    const settings =
      FORWARD[table]?.map((c) => Prisma.sql`${quoted(c)} = given.${quoted(c)}`) ?? [];
    await db.$executeRaw`
      UPDATE ${quoted(table)} t SET ${Prisma.join(settings)} FROM ${recordsOf(table, rows)} given
      WHERE t.id = given.id AND t.id = ANY(${rows.map(({ id }) => id)}::int[])`;
  }
}

/** What no single row shows. */
async function checkStored(db: Db, id: number, { gradeLimits }: Protocol): Promise<void> {
  const [fault] = await db.$queryRaw<{ text: string }[]>`
    SELECT 'a leaf has the grade of another, or one above the highest' AS text FROM "Observation" o,
      unnest(ARRAY[o."currentGradeId", o."measuredGradeId", o."modelGradeId"]) used(id)
    WHERE o."experimentId" = ${id} AND used.id IS NOT NULL AND (
      SELECT g."observationId" <> o.id OR g.grade >= ${gradeLimits.length}::int FROM "Grade" g WHERE g.id = used.id)
    UNION SELECT 'a snapshot fails its checksum' FROM "Snapshot" s WHERE "experimentId" = ${id} AND s.sha256 <> (
      SELECT encode(sha256(convert_to(COALESCE(string_agg(cells, '' ORDER BY number), ''), 'UTF8')), 'hex')
      FROM "SnapshotPage" WHERE "snapshotId" = s.id AND level = 'leaf')`;
  if (fault) throw damaged(fault.text);
}

/** Postgres's classes 22 and 23: a value that it cannot hold, and rows that contradict each other. */
function refusedRows(error: unknown): never {
  const isRefusal =
    error instanceof Prisma.PrismaClientKnownRequestError && /Code: `2[23]/.test(error.message);
  throw isRefusal ? damaged('its rows contradict each other, or hold what is not text') : error;
}

async function publish(context: Context, id: number, name: string, given: Manifest['experiment']) {
  const { user } = context;
  const { protocol, plan, ...rest } = given;
  await context.db
    .$transaction(async (db) => {
      await db.experiment.update({
        where: { id },
        data: {
          ...rest,
          name,
          key: nameKey(name),
          plan: plan ?? undefined,
          protocolId: await protocolIdFor(db, protocol),
          staging: false,
          deletedAt: null,
          // Its members are people of another installation.
          members: { create: rest.restricted && user.id ? [{ userId: user.id }] : [] },
        },
      });
      await enqueue(db, { experimentId: id }, inState('QUEUED'));
      await new Journal(db, user, id).record(
        `Imported an archive of ${given.name}. The history before this is the archive's own.`,
      );
    })
    .catch(nameTaken(name));
  context.queue.wake();
}

export interface Restored {
  /** Null in a preview. */
  id: string | null;
  name: string;
  photos: number;
  snapshots: number;
}

/** Makes a new experiment of an archive, all or nothing. A preview only checks it. */
export async function importArchive(
  context: Context,
  bytes: Bytes,
  { name: chosen, preview }: { name: string | null; preview: boolean },
): Promise<Restored> {
  requireRole(context, 'EDITOR');
  const { db, files } = context;
  const freeName = async (typed: string) => {
    const name = cleanText(typed, 'experiment name');
    if (await db.experiment.count({ where: { key: nameKey(name) } })) throw takenError(name);
    return name;
  };
  if (chosen) await freeName(chosen);
  async function restore(archive: Archive): Promise<Restored> {
    await clearUnfinishedArchives(db);
    const given = archive.manifest.experiment;
    const name = await freeName(chosen ?? given.name);
    checkProtocol(given.protocol);
    const { photos, models } = await archive.verify();
    const summary = { name, photos: photos.size, snapshots: archive.count('Snapshot') };
    if (preview) return { id: null, ...summary };
    await installModels(context, archive, models);
    const standIn = await db.protocol.findFirstOrThrow({ where: { name: DEFAULT_PROTOCOL } });
    const hidden = { staging: true, deletedAt: new Date(), restricted: true };
    const { id } = await db.experiment.create({
      data: { ...hidden, name, protocolId: standIn.id, modelSha256: given.modelSha256 },
    });
    try {
      await storeRows(db, archive, id).catch(refusedRows);
      await checkStored(db, id, given.protocol);
      for (const path of photos.values()) await files.put(archive.bytes(path));
      await publish(context, id, name, given);
    } catch (error) {
      await clearUnfinishedArchives(db);
      throw error;
    }
    return { id: String(id), ...summary };
  }
  return files.holding(bytes, ARCHIVE_LIMITS.bytes, (file) =>
    context.turns.take('archives', () => Archive.using(file, restore)),
  );
}

/** Only in the turn for archives, when none is on its way in. */
export async function clearUnfinishedArchives(db: Db): Promise<void> {
  for (const { id } of await db.experiment.findMany({ where: { staging: true } })) {
    for (const table of OWN_TABLES.toReversed())
      await db.$executeRaw`DELETE FROM ${quoted(table)} WHERE ${scopesOf(id)[table]}`;
    await db.experiment.delete({ where: { id } });
  }
}
