import { posix } from 'node:path';
import { UserError } from '#grading';
import type { Transaction } from '../db/database.ts';
import type { Bytes } from '../storage/file-store.ts';
import type { Context } from './context.ts';
import { experimentById } from './experiments.ts';
import { checkMockFolder, differAboveCultivar, placementOf } from './folder-path.ts';
import { IN_USE, lockExperiment } from './images.ts';
import { cleanText } from './names.ts';
import { type Batch, formatDate, replicateFor, tidyEntries } from './replicates.ts';

const MAX_PATH = 1000;
const MAX_DPI = 365;

export interface Upload extends Batch {
  experimentId: number;
  /** `CULTIVAR/REPLICATE/photo`, below any other folders. */
  path: string;
  dpi: number | null;
  /** A photo that the experiment has in another place moves to this one, with its corrections. */
  move?: boolean;
  bytes: Bytes;
}

export interface Uploaded {
  id: number;
  outcome: 'added' | 'moved' | 'unchanged';
}

interface Place {
  experimentId: number;
  path: string;
  dpi: number | null;
  replicateId: number;
}

function checkedDay(dpi: number | null): number | null {
  if (dpi === null || (Number.isInteger(dpi) && dpi >= 0 && dpi <= MAX_DPI)) return dpi;
  throw new UserError(`The day must be a whole number from 0 to ${MAX_DPI}.`);
}

async function placeOf(db: Transaction, upload: Upload): Promise<Place> {
  const { experimentId, path, dpi: typed } = upload;
  checkMockFolder(path, upload.isolate);
  const placement = placementOf(path);
  if (typed !== null && placement.dpi !== null && typed !== placement.dpi) {
    throw new UserError(
      `Its folder says day ${placement.dpi}, but day ${typed} was given for the upload.`,
    );
  }
  const dpi = checkedDay(typed ?? placement.dpi);
  return {
    experimentId,
    path,
    dpi,
    replicateId: await replicateFor(db, experimentId, upload, placement),
  };
}

/** Further photos add leaves to a replicate, unless they look like another trial or a second copy. */
async function checkFellows(db: Transaction, { replicateId, dpi, path }: Place): Promise<void> {
  const fellows = await db.image.findMany({
    where: { dpi, ...IN_USE, state: { not: 'FAILED' }, replicates: { some: { id: replicateId } } },
    select: { path: true },
  });
  const stranger = fellows.find((fellow) => differAboveCultivar(fellow.path, path));
  if (stranger) {
    const advice =
      'If the folders stand for isolates, dates or days, upload each by itself and say which. If these are further leaves, put them in one folder.';
    throw new UserError(
      `It would be averaged with ${stranger.path}, from another folder. ${advice}`,
      'CONFLICT',
    );
  }
  if (fellows.some((fellow) => posix.basename(fellow.path) === posix.basename(path))) {
    const advice =
      'Remove that one to replace it, give the day if this is a later photo, or rename it if it shows other leaves.';
    throw new UserError(
      `This replicate already has another photo of that name. ${advice}`,
      'CONFLICT',
    );
  }
}

async function moveImage(
  db: Transaction,
  imageId: number,
  { experimentId, path, dpi, replicateId }: Place,
): Promise<void> {
  await db.image.update({
    where: { id: imageId },
    data: { path, dpi, replicates: { set: [{ id: replicateId }] } },
  });
  await db.observation.updateMany({ where: { imageId }, data: { dpi } });
  await db.leaf.updateMany({
    where: { observations: { some: { imageId } } },
    data: { replicateId },
  });
  await tidyEntries(db, experimentId);
}

async function placeImage(db: Transaction, upload: Upload, sha256: string): Promise<Uploaded> {
  const place = await placeOf(db, upload);
  const { experimentId, path, dpi, replicateId } = place;
  const twin = await db.image.findFirst({
    where: { experimentId, sha256, ...IN_USE, state: { not: 'FAILED' } },
    include: {
      replicates: { include: { cultivar: true, inoculation: { include: { isolate: true } } } },
    },
  });
  const [was] = twin?.replicates ?? [];
  if (twin && was?.id === replicateId && twin.dpi === dpi)
    return { id: twin.id, outcome: 'unchanged' };
  if (twin && was && !upload.move) {
    const { isolate, date } = was.inoculation;
    const where = [
      `${was.cultivar.name}, replicate ${was.block}`,
      isolate?.name ?? 'no isolate',
      date ? formatDate(date) : 'no date',
      twin.dpi === null ? 'no day' : `day ${twin.dpi}`,
    ];
    throw new UserError(
      `This photo is already here as ${twin.path} (${where.join(', ')}). If that was wrong, upload it again with "Move" on.`,
      'CONFLICT',
    );
  }
  await checkFellows(db, place);
  if (twin) {
    await moveImage(db, twin.id, place);
    return { id: twin.id, outcome: 'moved' };
  }
  const { id } = await db.image.create({
    data: {
      experimentId,
      sha256,
      path,
      dpi,
      replicates: { connect: { id: replicateId } },
      job: { create: {} },
    },
  });
  return { id, outcome: 'added' };
}

/** A new try at a file that failed takes its place. */
async function withdrawFailures(
  db: Transaction,
  { experimentId, path }: Upload,
  sha256: string,
): Promise<void> {
  await db.image.updateMany({
    where: {
      experimentId,
      state: 'FAILED',
      ...IN_USE,
      OR: [{ path }, { sha256, replicates: { none: {} } }],
    },
    data: { withdrawnAt: new Date() },
  });
}

/**
 * Stores the original, then its row and its job in one transaction. Safe to repeat. A photo that
 * cannot be placed is kept as a failed one, so that it is not forgotten.
 */
export async function addImage({ db, files, queue }: Context, given: Upload): Promise<Uploaded> {
  const { id: experimentId } = await experimentById(db, given.experimentId);
  const upload = {
    ...given,
    path: cleanText(given.path, 'path', MAX_PATH),
    dpi: checkedDay(given.dpi),
  };
  const sha256 = await files.put(upload.bytes);
  const inTurn = <Result>(step: (transaction: Transaction) => Promise<Result>) =>
    db.$transaction(async (transaction) => {
      await lockExperiment(transaction, experimentId);
      await withdrawFailures(transaction, upload, sha256);
      return step(transaction);
    });
  try {
    const uploaded = await inTurn((transaction) => placeImage(transaction, upload, sha256));
    queue.wake();
    return uploaded;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const failed = {
      experimentId,
      sha256,
      path: upload.path,
      state: 'FAILED',
      message: error.message,
    } as const;
    await inTurn((transaction) => transaction.image.create({ data: failed }));
    throw error;
  }
}
