import { UserError } from '#grading';
import type { Transaction } from '../db/database.ts';
import type { Image, ImageState } from '../generated/prisma/client.ts';
import type { Bytes } from '../storage/file-store.ts';
import type { Context } from './context.ts';
import { experimentById, NOT_DELETED } from './experiments.ts';
import { placementOf } from './folder-path.ts';
import { cleanText, notFound } from './names.ts';
import { type Batch, replicateFor } from './replicates.ts';

export const IN_USE = { withdrawnAt: null } as const;
const MAX_PATH = 1000;
const MAX_DPI = 365;
const MIN_RULER_PIXELS = 20;

export interface Upload extends Batch {
  experimentId: number;
  /** `CULTIVAR/REPLICATE/photo`, below any other folders. */
  path: string;
  dpi: number | null;
  bytes: Bytes;
}

/** Changes to one experiment's photos take turns, so that two at once cannot both be the first. */
async function lockExperiment(transaction: Transaction, id: number): Promise<void> {
  await transaction.$executeRaw`SELECT 1 FROM "Experiment" WHERE id = ${id} FOR NO KEY UPDATE`;
}

function dayOf(typed: number | null, fromFolder: number | null): number | null {
  if (typed !== null && fromFolder !== null && typed !== fromFolder) {
    throw new UserError(
      `Its folder says day ${fromFolder}, but day ${typed} was given for the upload.`,
    );
  }
  const dpi = typed ?? fromFolder;
  if (dpi !== null && !(Number.isInteger(dpi) && dpi >= 0 && dpi <= MAX_DPI)) {
    throw new UserError(`The day must be a whole number from 0 to ${MAX_DPI}.`);
  }
  return dpi;
}

function countedTwice({ path }: Image): UserError {
  const advice = 'Remove that one first if it was misplaced.';
  return new UserError(
    `This photo is already here as ${path}, for another replicate, isolate or day. ${advice}`,
    'CONFLICT',
  );
}

/** Stores the original, then its row and its job in one transaction. Safe to repeat. */
export async function addImage(
  { db, files, queue }: Context,
  upload: Upload,
): Promise<{ id: number; isNew: boolean }> {
  const { id: experimentId } = await experimentById(db, upload.experimentId);
  const path = cleanText(upload.path, 'path', MAX_PATH);
  const placement = placementOf(path);
  const dpi = dayOf(upload.dpi, placement.dpi);
  const sha256 = await files.put(upload.bytes);
  const added = await db.$transaction(async (transaction) => {
    await lockExperiment(transaction, experimentId);
    const replicateId = await replicateFor(transaction, experimentId, upload, placement);
    const twin = await transaction.image.findFirst({
      where: { experimentId, sha256, ...IN_USE, state: { not: 'FAILED' } },
      include: { replicates: true },
    });
    if (twin?.dpi === dpi && twin.replicates.some(({ id }) => id === replicateId))
      return { id: twin.id, isNew: false };
    if (twin) throw countedTwice(twin);
    // A new copy of a file that failed takes its place.
    await transaction.image.updateMany({
      where: {
        experimentId,
        path,
        dpi,
        state: 'FAILED',
        ...IN_USE,
        replicates: { some: { id: replicateId } },
      },
      data: { withdrawnAt: new Date() },
    });
    const { id } = await transaction.image.create({
      data: {
        experimentId,
        sha256,
        path,
        dpi,
        replicates: { connect: { id: replicateId } },
        job: { create: {} },
      },
    });
    return { id, isNew: true };
  });
  queue.wake();
  return added;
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
      where: { experimentId, sha256, ...IN_USE, id: { not: id } },
    });
    if (twin && !withdrawn) throw countedTwice(twin);
    return transaction.image.update({
      where: { id },
      data: { withdrawnAt: withdrawn ? new Date() : null },
    });
  });
}

export interface RulerLine {
  pixels: number;
  millimetres: number;
  /** Also the other photos of this size and day in the experiment, unless a label or scanner scaled them. */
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
