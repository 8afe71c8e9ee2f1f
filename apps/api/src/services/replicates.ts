import { nameKey, namesMock, UserError } from '#grading';
import type { Transaction } from '../db/database.ts';
import type { Placement } from './folder-path.ts';
import { cleanText } from './names.ts';

export interface Batch {
  isolate: string | null;
  date: Date | null;
}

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
    data: [{ name, key, mock: namesMock(name) }],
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
  await db.entry.createMany({
    data: [{ experimentId, cultivarId: unit.cultivarId }],
    skipDuplicates: true,
  });
  return (
    (await db.replicate.findFirst({ where: unit })) ?? (await db.replicate.create({ data: unit }))
  ).id;
}

/** An experiment lists the cultivars that it has photos of, and those that someone has marked. */
export async function tidyEntries(db: Transaction, experimentId: number): Promise<void> {
  const used = await db.replicate.findMany({
    where: {
      inoculation: { experimentId },
      OR: [
        { images: { some: { withdrawnAt: null } } },
        { leaves: { some: { observations: { some: { imageId: null } } } } },
      ],
    },
    select: { cultivarId: true },
    distinct: 'cultivarId',
  });
  const ids = used.map(({ cultivarId }) => cultivarId);
  await db.entry.createMany({
    data: ids.map((cultivarId) => ({ experimentId, cultivarId })),
    skipDuplicates: true,
  });
  await db.entry.deleteMany({
    where: { experimentId, cultivarId: { notIn: ids }, role: null, decision: null, note: null },
  });
}
