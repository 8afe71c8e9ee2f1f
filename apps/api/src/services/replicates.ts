import { nameKey, namesMock } from '#grading';
import type { Transaction } from '../db/database.ts';
import type { Isolate, Prisma } from '../generated/prisma/client.ts';
import { cultivarsFor } from './cultivars.ts';
import { formatDate, parseDate } from './dates.ts';
import { cleanText, notFound } from './names.ts';

/** A replicate as people name it. */
export interface NamedUnit {
  cultivar: string;
  block: string;
  isolate?: string | null;
  date?: string | null;
}

export const WITH_NAMES = { cultivar: true, inoculation: { include: { isolate: true } } } as const;
export type NamedReplicate = Prisma.ReplicateGetPayload<{ include: typeof WITH_NAMES }>;

export function replicateText({
  cultivar,
  block,
  inoculation: { isolate, date },
}: NamedReplicate): string {
  return [cultivar.name, `replicate ${block}`, isolate?.name, date && formatDate(date)]
    .filter(Boolean)
    .join(', ');
}

/** In the order of `ids`. */
export async function replicatesById(db: Transaction, ids: number[]): Promise<NamedReplicate[]> {
  const rows = await db.replicate.findMany({ where: { id: { in: ids } }, include: WITH_NAMES });
  return ids.flatMap((id) => rows.find((row) => row.id === id) ?? []);
}

export async function isolateFor(db: Transaction, typed: string): Promise<Isolate> {
  const name = cleanText(typed, 'isolate name');
  const key = nameKey(name);
  await db.isolate.createMany({
    data: [{ name, key, mock: namesMock(name) }],
    skipDuplicates: true,
  });
  return db.isolate.findUniqueOrThrow({ where: { key } });
}

/** Finds the replicate, making whatever is new. The caller holds the experiment's lock. */
export async function replicateFor(
  db: Transaction,
  experimentId: number,
  named: NamedUnit,
): Promise<NamedReplicate> {
  const batch = {
    experimentId,
    batchName: null,
    date: named.date ? parseDate(named.date) : null,
    isolateId: named.isolate ? (await isolateFor(db, named.isolate)).id : null,
  };
  const inoculation =
    (await db.inoculation.findFirst({ where: batch })) ??
    (await db.inoculation.create({ data: batch }));
  const [{ id: cultivarId } = notFound('cultivar')] = await cultivarsFor(db, [named.cultivar]);
  const unit = { inoculationId: inoculation.id, cultivarId, block: named.block };
  await db.entry.createMany({ data: [{ experimentId, cultivarId }], skipDuplicates: true });
  return (
    (await db.replicate.findFirst({ where: unit, include: WITH_NAMES, orderBy: { id: 'asc' } })) ??
    db.replicate.create({ data: unit, include: WITH_NAMES })
  );
}

/** An experiment lists the cultivars that it plans or has leaves of, and those someone has marked. */
export async function tidyEntries(db: Transaction, experimentId: number): Promise<void> {
  const used = await db.$queryRaw<{ cultivarId: number }[]>`
    SELECT DISTINCT r."cultivarId" FROM "Replicate" r JOIN "Inoculation" n ON n.id = r."inoculationId"
    WHERE n."experimentId" = ${experimentId} AND (r.planned OR r.id IN (
      SELECT unnest("replicateIds") FROM "Image" WHERE "experimentId" = ${experimentId} AND "withdrawnAt" IS NULL
      UNION SELECT l."replicateId" FROM "Observation" o JOIN "Leaf" l ON l.id = o."leafId"
      WHERE o."experimentId" = ${experimentId} AND o."imageId" IS NULL AND NOT o.removed))`;
  const ids = used.map(({ cultivarId }) => cultivarId);
  await db.entry.createMany({
    data: ids.map((cultivarId) => ({ experimentId, cultivarId })),
    skipDuplicates: true,
  });
  await db.entry.deleteMany({
    where: { experimentId, cultivarId: { notIn: ids }, role: null, decision: null, note: null },
  });
}
