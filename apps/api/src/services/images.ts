import { UserError } from '#grading';
import type { Transaction } from '../db/database.ts';
import type { Image, ImageState } from '../generated/prisma/client.ts';
import type { Context } from './context.ts';
import { NOT_DELETED } from './experiments.ts';
import { notFound } from './names.ts';
import { tidyEntries } from './replicates.ts';

export const IN_USE = { withdrawnAt: null } as const;
const MIN_RULER_PIXELS = 20;

/** Changes to one experiment's photos take turns, so that two at once cannot both be the first. */
export async function lockExperiment(transaction: Transaction, id: number): Promise<void> {
  await transaction.$executeRaw`SELECT 1 FROM "Experiment" WHERE id = ${id} FOR NO KEY UPDATE`;
}

export async function imageById(db: Transaction, id: number): Promise<Image> {
  return (
    (await db.image.findFirst({ where: { id, experiment: NOT_DELETED } })) ?? notFound('photo')
  );
}

/** A withdrawn photo and its leaves are kept, but count nowhere. */
export function setImageWithdrawn({ db }: Context, id: number, withdrawn: boolean): Promise<Image> {
  return db.$transaction(async (transaction) => {
    const { experimentId, sha256 } = await imageById(transaction, id);
    await lockExperiment(transaction, experimentId);
    const twin = await transaction.image.findFirst({
      where: { experimentId, sha256, ...IN_USE, id: { not: id }, state: { not: 'FAILED' } },
    });
    if (twin && !withdrawn)
      throw new UserError(
        `This photo is here again as ${twin.path}. Remove that one first.`,
        'CONFLICT',
      );
    const withdrawnAt = withdrawn ? new Date() : null;
    const image = await transaction.image.update({ where: { id }, data: { withdrawnAt } });
    await tidyEntries(transaction, experimentId);
    return image;
  });
}

export interface RulerLine {
  pixels: number;
  millimetres: number;
  /** Also the day's other photos of this size, unless a label or scanner scaled them. */
  alsoSimilar: boolean;
}

export async function setScale({ db }: Context, id: number, line: RulerLine): Promise<Image> {
  if (!(line.millimetres > 0)) throw new UserError('The length must be above 0 mm.');
  if (!(line.pixels >= MIN_RULER_PIXELS))
    throw new UserError('The line is too short to give a scale. Draw a longer one.');
  const { experimentId, width, height, dpi } = await imageById(db, id);
  const similar = {
    experimentId,
    width,
    height,
    dpi,
    OR: [{ scaleSource: null }, { scaleSource: 'ruler' as const }],
  };
  await db.image.updateMany({
    where: line.alsoSimilar ? { OR: [{ id }, similar] } : { id },
    data: { pixelsPerMm: line.pixels / line.millimetres, scaleSource: 'ruler' },
  });
  return imageById(db, id);
}

export type Progress = Record<'queued' | 'graded' | 'failed', number>;

export async function progressOf({ db }: Context, experimentId: number): Promise<Progress> {
  const counts = await db.image.groupBy({
    by: ['state'],
    where: { experimentId, ...IN_USE },
    _count: true,
  });
  const count = (state: ImageState) => counts.find((row) => row.state === state)?._count ?? 0;
  return { queued: count('QUEUED'), graded: count('GRADED'), failed: count('FAILED') };
}

export async function daysOf({ db }: Context, experimentId: number): Promise<number[]> {
  const days = await db.image.groupBy({
    by: ['dpi'],
    where: { experimentId, ...IN_USE },
    orderBy: { dpi: 'asc' },
  });
  return days.flatMap(({ dpi }) => dpi ?? []);
}
