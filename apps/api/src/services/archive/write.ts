import { hash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { posix } from 'node:path';
import leafgrade from '#root/package.json' with { type: 'json' };
import { chunksOf, quoted, rowsOf } from '../../db/bulk.ts';
import type { Transaction } from '../../db/database.ts';
import { Prisma } from '../../generated/prisma/client.ts';
import type { Context } from '../context.ts';
import { takeTurn, trialById, trialWhere } from '../editing.ts';
import type { Download } from '../export/export.ts';
import { type ZipEntry, zipOf } from '../export/zip.ts';
import {
  FORMAT,
  MANIFEST,
  ManifestSchema,
  pagePath,
  rowSchemas,
  rowsInPage,
  TABLES,
  type TableName,
} from './format.ts';
import { keyColumn, scopesOf } from './scopes.ts';

type Stored = { id: number } & Record<string, unknown>;

/** Their rows never change, so all but their ids can be read later, a page at a time. */
const APPEND_ONLY: readonly TableName[] = ['Grade', 'Mask', 'SnapshotPage'];

const SHAPES = rowSchemas((_, id) => id);

function select(db: Transaction, table: TableName, where: Prisma.Sql, whole: boolean) {
  const names = whole ? Object.keys(SHAPES[table].shape) : [];
  const columns = Prisma.join([Prisma.sql`${keyColumn(table)} AS id`, ...names.map(quoted)]);
  const query = Prisma.sql`SELECT ${columns} FROM ${quoted(table)} WHERE ${where} ORDER BY 1`;
  return rowsOf<Stored>(db, query);
}

/** The experiment at one moment: no change gets between its tables. */
function freeze({ db: client }: Context, id: number) {
  return client.$transaction(async (db) => {
    await takeTurn(db, id);
    const scopes = scopesOf(id);
    const tables = new Map<TableName, Stored[]>();
    for (const table of TABLES)
      tables.set(table, await select(db, table, scopes[table], !APPEND_ONLY.includes(table)));
    const models = await db.$queryRaw<{ sha256: string }[]>`
      SELECT "modelSha256" AS sha256 FROM "Experiment" WHERE id = ${id}
      UNION SELECT "modelSha256" FROM "Validation" WHERE ${scopes.Validation}
      UNION SELECT "modelSha256" FROM "Grade" WHERE "modelSha256" IS NOT NULL AND ${scopes.Grade}`;
    return { experiment: await trialWhere(db, { id }), tables, models };
  });
}

/** All of an experiment as a zip file, but for who may see it and which alerts were dismissed. */
export async function exportArchive(context: Context, id: number): Promise<Download> {
  await trialById(context, id);
  const { experiment, tables, models } = await freeze(context, id);
  const places = new Map(
    [...tables].map(([table, rows]) => [table, new Map(rows.map((row, at) => [row.id, at + 1]))]),
  );
  const schemas = rowSchemas((table, own) => places.get(table)?.get(own));
  const files: Record<string, string> = {};

  async function* pageOf(table: TableName, path: string, frozen: Stored[]) {
    const chosen = Prisma.sql`${keyColumn(table)} = ANY(${frozen.map((row) => row.id)}::int[])`;
    const rows = APPEND_ONLY.includes(table)
      ? await select(context.db, table, chosen, true)
      : frozen;
    if (rows.length < frozen.length) throw new Error('An import was undone during the export');
    const json = JSON.stringify(schemas[table].array().parse(rows));
    files[path] = hash('sha256', json);
    yield json;
  }
  const pages = [...tables].flatMap(([table, rows]) =>
    chunksOf(rows, rowsInPage(table)).map((chunk, page): ZipEntry => {
      const path = pagePath(table, page);
      return { path, content: () => pageOf(table, path, chunk) };
    }),
  );

  const photos = (tables.get('Image') ?? []).map(({ sha256, path }) => {
    const extension = /^\.\w{1,5}$/.exec(posix.extname(String(path)))?.[0] ?? '';
    return [String(sha256), `photos/${sha256}${extension}`] as const;
  });
  const stored = new Map([
    ...photos,
    ...models.map(({ sha256 }) => [sha256, `models/${sha256}.lgm`] as const),
  ]);
  const originals = [...stored].map(([sha256, path]): ZipEntry => {
    files[path] = sha256;
    return {
      path,
      compress: false,
      async *content() {
        yield* createReadStream(await context.files.pathOf(sha256));
      },
    };
  });

  const manifest = ManifestSchema.parse({
    leafgradeArchive: FORMAT,
    writtenBy: `leafgrade ${leafgrade.version}`,
    experiment: JSON.parse(JSON.stringify(experiment)),
    rows: Object.fromEntries([...tables].map(([table, rows]) => [table, rows.length])),
    files: {},
  });
  // Last, when every checksum is known.
  const last = { path: MANIFEST, content: () => [JSON.stringify({ ...manifest, files }, null, 1)] };
  return { name: `${experiment.name}.zip`, content: zipOf([...pages, ...originals, last]) };
}
