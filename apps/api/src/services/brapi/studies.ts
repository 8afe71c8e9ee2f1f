import type { Prisma } from '../../generated/prisma/client.ts';
import { visible } from '../access.ts';
import type { Context } from '../context.ts';

const DETAILS = { protocol: true, inoculations: { select: { date: true } } } as const;

export type Study = Prisma.ExperimentGetPayload<{ include: typeof DETAILS }>;

/** Oldest first, so that a new one shifts no page. */
export function visibleStudies(context: Context): Promise<Study[]> {
  return context.db.experiment.findMany({
    where: visible(context),
    include: DETAILS,
    orderBy: { id: 'asc' },
  });
}

export function cultivarsIn(context: Context, ids: number[]) {
  return context.db.cultivar.findMany({
    where: { entries: { some: { experiment: { id: { in: ids }, ...visible(context) } } } },
    include: { synonyms: true },
    orderBy: { id: 'asc' },
  });
}
