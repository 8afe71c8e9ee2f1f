import { isDeepStrictEqual } from 'node:util';
import { UserError } from '#grading';
import { quoted } from '../db/bulk.ts';
import type { Transaction } from '../db/database.ts';
import { Prisma } from '../generated/prisma/client.ts';
import type { User } from './access.ts';

type Table = 'Entry' | 'Exclusion' | 'Image' | 'Inoculation' | 'Leaf' | 'Observation';
type Row = Record<string, Prisma.JsonValue>;

/** The columns of one row that changed. Null stands for a row that was not there. */
export interface Patch {
  table: Table;
  id: number;
  before: Row | null;
  after: Row | null;
}

export interface Subject {
  imageId?: number | null;
  leafIds?: number[];
}

async function rowsOf(db: Transaction, table: Table, ids: number[]): Promise<Map<number, Row>> {
  const rows = await db.$queryRaw<{ id: number; row: Row }[]>`
    SELECT id, to_jsonb(t) - 'version' AS row FROM ${quoted(table)} t WHERE id = ANY(${ids}::int[])`;
  return new Map(rows.map(({ id, row }) => [id, row]));
}

function patchOf(table: Table, id: number, before: Row | null, after: Row | null): Patch[] {
  if (!before || !after) return before || after ? [{ table, id, before, after }] : [];
  const changed = Object.keys(after).filter(
    (name) => !isDeepStrictEqual(before[name], after[name]),
  );
  const part = (row: Row) => Object.fromEntries(changed.map((name) => [name, row[name] ?? null]));
  return changed.length ? [{ table, id, before: part(before), after: part(after) }] : [];
}

/** Records who changed what. Rows that were watched first can be put back as they were. */
export class Journal {
  private readonly db: Transaction;
  private readonly author: string;
  private readonly experimentId: number | null;
  private readonly watched = new Map<Table, Map<number, Row | null>>();

  constructor(db: Transaction, { name }: User, experimentId: number | null) {
    this.db = db;
    this.author = name;
    this.experimentId = experimentId;
  }

  /** Call it before changing or deleting the rows. */
  async watch(table: Table, ids: number[]): Promise<void> {
    for (const [id, row] of await rowsOf(this.db, table, ids)) this.remember(table, id, row);
  }

  /** Reverting will delete the row. */
  created(table: Table, id: number): void {
    this.remember(table, id, null);
  }

  private remember(table: Table, id: number, row: Row | null): void {
    const rows = this.watched.get(table) ?? new Map<number, Row | null>();
    if (!rows.has(id)) rows.set(id, row);
    this.watched.set(table, rows);
  }

  /** `summary` says what was done, and what was there before. */
  async record(summary: string, { imageId, leafIds = [] }: Subject = {}): Promise<void> {
    const { db, author, experimentId } = this;
    const patches: Patch[] = [];
    for (const [table, before] of this.watched) {
      const after = await rowsOf(db, table, [...before.keys()]);
      for (const [id, row] of before)
        patches.push(...patchOf(table, id, row, after.get(id) ?? null));
    }
    this.watched.clear();
    await db.change.create({
      data: {
        experimentId,
        author,
        summary,
        imageId,
        leafIds,
        patches: patches.map((patch) => ({ ...patch })),
      },
    });
  }
}

/** Puts rows back, unless something has changed the same columns since. */
export async function undoPatches(db: Transaction, patches: Patch[]): Promise<void> {
  for (const { table, id, before, after } of patches) {
    const now = (await rowsOf(db, table, [id])).get(id);
    const asLeft = after
      ? now && Object.entries(after).every(([name, value]) => isDeepStrictEqual(now[name], value))
      : !now;
    if (!asLeft)
      throw new UserError(
        'This has been changed again since. Revert the later change first.',
        'CONFLICT',
      );
    const name = quoted(table);
    const earlier = Prisma.sql`jsonb_populate_record(NULL::${name}, ${JSON.stringify(before)}::jsonb)`;
    if (!before) await db.$executeRaw`DELETE FROM ${name} WHERE id = ${id}`;
    else if (!after) await db.$executeRaw`INSERT INTO ${name} SELECT * FROM ${earlier}`;
    else {
      const columns = Prisma.join(Object.keys(before).map(quoted));
      await db.$executeRaw`UPDATE ${name} SET (${columns}) = (SELECT ${columns} FROM ${earlier}) WHERE id = ${id}`;
    }
  }
}
