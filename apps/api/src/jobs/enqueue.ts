import type { Transaction } from '../db/database.ts';
import { Prisma } from '../generated/prisma/client.ts';

/**
 * Queues the photos that match `where`, and gives their number. Lanes take turns: a new lane starts at
 * the front of the queue, so a few photos do not wait for someone else's thousands.
 */
export function enqueue(
  db: Transaction,
  lane: { experimentId: number; uploader?: string },
  where: Prisma.Sql,
): Promise<number> {
  const name = `${lane.experimentId} ${lane.uploader ?? ''}`;
  return db.$executeRaw`
    INSERT INTO "Job" ("imageId", lane, turn)
    SELECT id, ${name}, row_number() OVER (ORDER BY id)
      + coalesce((SELECT max(turn) FROM "Job" WHERE lane = ${name}), (SELECT min(turn) FROM "Job"), 0)
    FROM "Image" WHERE "experimentId" = ${lane.experimentId} AND ${where}
    ON CONFLICT DO NOTHING`;
}

export const withIds = (ids: number[]): Prisma.Sql => Prisma.sql`id = ANY(${ids}::int[])`;
export const inState = (state: 'QUEUED' | 'GRADED'): Prisma.Sql =>
  Prisma.sql`state = ${state}::"ImageState"`;
