import { Prisma } from '../generated/prisma/client.ts';
import type { Transaction } from './database.ts';

export const quoted = (name: string): Prisma.Sql => Prisma.raw(`"${name.replaceAll('"', '""')}"`);

/** As one JSON value, which the driver reads several times faster than separate rows. */
export async function rowsOf<Row>(db: Transaction, query: Prisma.Sql): Promise<Row[]> {
  const [result] = await db.$queryRaw<
    { rows: string | null }[]
  >`SELECT json_agg(row)::text AS rows FROM (${query}) row`;
  return JSON.parse(result?.rows ?? '[]');
}

/** Rising ids for rows that are yet to be made, so that they can refer to each other. */
export async function reserveIds(
  db: Transaction,
  table: Prisma.ModelName,
  count: number,
): Promise<number[]> {
  const [reserved] = await db.$queryRaw<{ ids: string | null }[]>`
    SELECT json_agg(id ORDER BY id)::text AS ids FROM (
      SELECT nextval(${`"${table}_id_seq"`}::regclass) AS id FROM generate_series(1, ${count}::int)) reserved`;
  return JSON.parse(reserved?.ids ?? '[]');
}

export function recordsOf(table: Prisma.ModelName, rows: object[]): Prisma.Sql {
  return Prisma.sql`json_populate_recordset(NULL::${quoted(table)}, ${JSON.stringify(rows)}::json)`;
}

/**
 * Ten times as fast as `createMany`. It is one statement, so rows may refer to each other across
 * the tables. The rows of a table all have the same columns.
 */
export async function insertRows(
  db: Transaction,
  tables: Partial<Record<Prisma.ModelName, object[]>>,
): Promise<void> {
  const inserts = (Object.entries(tables) as [Prisma.ModelName, object[]][])
    .filter(([, rows]) => rows.length > 0)
    .map(([table, rows]) => {
      const columns = Prisma.join(Object.keys(rows[0] ?? {}).map(quoted));
      return Prisma.sql`${quoted(`new${table}`)} AS (
        INSERT INTO ${quoted(table)} (${columns}) SELECT ${columns} FROM ${recordsOf(table, rows)})`;
    });
  if (inserts.length) await db.$executeRaw`WITH ${Prisma.join(inserts)} SELECT 1`;
}

export function chunksOf<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) =>
    items.slice(at * size, (at + 1) * size),
  );
}
