import { nameKey, UserError } from '#grading';
import type { Transaction } from '../db/database.ts';
import type { Placement } from './folder-path.ts';
import { cleanText } from './names.ts';

export interface Batch {
  isolate: string | null;
  date: Date | null;
}

const MOCK_NAME = /^(mock|water|h2o|uninoculated|non-?inoculated|(mock|water)-?control)$/;

export function parseDate(text: string | null | undefined): Date | null {
  if (!text) return null;
  const date = new Date(`${text}T00:00:00Z`);
  if (Number.isNaN(date.getTime()) || formatDate(date) !== text) {
    throw new UserError(`"${text}" is not a date in the form 2027-03-31.`);
  }
  return date;
}

export function formatDate(date: Date): string {
  return date.toISOString().slice(0, 10);
}

async function isolateId(db: Transaction, typed: string): Promise<number> {
  const name = cleanText(typed, 'isolate name');
  const key = nameKey(name);
  await db.isolate.createMany({
    data: [{ name, key, mock: MOCK_NAME.test(key) }],
    skipDuplicates: true,
  });
  return (await db.isolate.findUniqueOrThrow({ where: { key } })).id;
}

async function cultivarId(db: Transaction, name: string): Promise<number> {
  const key = nameKey(name);
  await db.cultivar.createMany({ data: [{ name, key }], skipDuplicates: true });
  return (await db.cultivar.findUniqueOrThrow({ where: { key } })).id;
}

/** Finds the replicate, making whatever is new. The caller holds the lock on the experiment. */
export async function replicateFor(
  db: Transaction,
  experimentId: number,
  { isolate, date }: Batch,
  { cultivar, block }: Placement,
): Promise<number> {
  const batch = { experimentId, date, isolateId: isolate ? await isolateId(db, isolate) : null };
  const inoculation =
    (await db.inoculation.findFirst({ where: batch })) ??
    (await db.inoculation.create({ data: batch }));
  const unit = { inoculationId: inoculation.id, cultivarId: await cultivarId(db, cultivar), block };
  const known = await db.replicate.findFirst({ where: unit });
  if (known) return known.id;
  await db.entry.createMany({
    data: [{ experimentId, cultivarId: unit.cultivarId }],
    skipDuplicates: true,
  });
  return (await db.replicate.create({ data: unit })).id;
}
