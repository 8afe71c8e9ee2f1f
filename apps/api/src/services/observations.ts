import { gradeOf, nameKey, UserError } from '#grading';
import type { Observation, Prisma } from '../generated/prisma/client.ts';
import { protocolOf } from './catalogue.ts';
import type { Context } from './context.ts';
import { NOT_DELETED } from './experiments.ts';
import { IN_USE } from './images.ts';
import { cleanText, notFound } from './names.ts';

export interface ObservationFilter {
  experimentIds?: number[] | null;
  inoculationIds?: number[] | null;
  imageId?: number | null;
  cultivar?: string | null;
  replicate?: string | null;
  isolate?: string | null;
  dpi?: number | null;
  grade?: number | null;
  flagged?: boolean | null;
  excluded?: boolean | null;
  corrected?: boolean | null;
}

export function observationsWhere(filter: ObservationFilter): Prisma.ObservationWhereInput {
  const {
    experimentIds,
    inoculationIds,
    imageId,
    cultivar,
    replicate,
    isolate,
    dpi,
    grade,
    flagged,
    excluded,
  } = filter;
  const conditions: (Prisma.ObservationWhereInput | false)[] = [
    { experiment: NOT_DELETED },
    imageId == null ? { OR: [{ imageId: null }, { image: IN_USE }] } : { imageId },
    experimentIds != null && { experimentId: { in: experimentIds } },
    inoculationIds != null && { leaf: { replicate: { inoculationId: { in: inoculationIds } } } },
    cultivar != null && { leaf: { replicate: { cultivar: { key: nameKey(cultivar) } } } },
    replicate != null && { leaf: { replicate: { block: replicate } } },
    isolate != null && {
      leaf: { replicate: { inoculation: { isolate: { key: nameKey(isolate) } } } },
    },
    dpi != null && { dpi },
    grade != null && { currentGrade: { grade } },
    flagged != null && { currentGrade: { flags: { isEmpty: !flagged } } },
    filter.corrected != null && { currentGrade: { source: filter.corrected ? 'PERSON' : 'MODEL' } },
    excluded != null && { exclusion: excluded ? { not: null } : null },
  ];
  return { AND: conditions.filter((condition) => condition !== false) };
}

export async function hasObservations({ db }: Context, experimentId: number): Promise<boolean> {
  const where = observationsWhere({ experimentIds: [experimentId] });
  return (await db.observation.findFirst({ where, select: { id: true } })) !== null;
}

export async function neighbourOf(
  { db }: Context,
  { id, experimentId }: Observation,
  side: 'previous' | 'next',
  flagged: boolean | null = null,
): Promise<number | undefined> {
  const neighbour = await db.observation.findFirst({
    where: {
      ...observationsWhere({ experimentIds: [experimentId], flagged }),
      id: side === 'next' ? { gt: id } : { lt: id },
    },
    orderBy: { id: side === 'next' ? 'asc' : 'desc' },
  });
  return neighbour?.id;
}

async function withProtocol({ db }: Context, id: number) {
  const found = await db.observation.findFirst({
    where: { id, experiment: NOT_DELETED },
    include: { experiment: { include: { protocol: true } } },
  });
  return found ?? notFound('leaf');
}

/** A null reason includes the leaf again. */
export async function excludeObservation(
  context: Context,
  id: number,
  reason: string | null,
): Promise<Observation> {
  await withProtocol(context, id);
  const exclusion = reason === null ? null : cleanText(reason, 'reason');
  return context.db.observation.update({ where: { id }, data: { exclusion } });
}

/** Adds a person's severity on top of the model's grade, which is kept. Null goes back to the model's. */
export async function correctSeverity(
  context: Context,
  id: number,
  severityPercent: number | null,
): Promise<Observation> {
  const { experiment } = await withProtocol(context, id);
  if (severityPercent !== null && !(severityPercent >= 0 && severityPercent <= 100)) {
    throw new UserError('A severity lies between 0 and 100%.');
  }
  const { gradeLimits } = protocolOf(experiment.protocol);
  return context.db.$transaction(async ({ grade, observation }) => {
    const current =
      severityPercent === null
        ? await grade.findFirst({
            where: { observationId: id, source: 'MODEL' },
            orderBy: { id: 'desc' },
          })
        : await grade.create({
            data: {
              observationId: id,
              source: 'PERSON',
              severityPercent,
              grade: gradeOf(severityPercent, gradeLimits),
            },
          });
    return observation.update({
      where: { id },
      data: { currentGradeId: (current ?? notFound('model grade')).id },
    });
  });
}
