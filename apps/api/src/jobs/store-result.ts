import { type Box, UserError } from '#grading';
import type { MeasuredPhoto } from '#inference';
import type { Transaction } from '../db/database.ts';
import type { Image } from '../generated/prisma/client.ts';
import { takeTurn, trialWhere, type Work } from '../services/editing.ts';
import { addGrades, inOrder, type Measurement } from '../services/grades.ts';
import { fileImage, refileImage } from '../services/intake/filing.ts';
import { arrivalOf } from '../services/intake/place.ts';
import { Unsettled } from '../services/intake/question.ts';
import { tidyEntries } from '../services/replicates.ts';
import { enqueue, withIds } from './enqueue.ts';

type Result = Omit<MeasuredPhoto, 'leaves'> & { leaves: Measurement[] };

const SAME_LEAF_OVERLAP = 0.6;
/** A new outline that lies this much in a leaf that a person has dealt with is not a further leaf. */
const COVERED_SHARE = 0.5;

const areaOf = ({ width, height }: Box) => width * height;

function sharedArea(a: Box, b: Box): number {
  const across = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const down = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(0, across) * Math.max(0, down);
}

async function addObservations(
  work: Work,
  image: Image,
  { leaves, modelSha256 }: Result,
  leafIds: number[],
  before = 0,
): Promise<void> {
  const { experimentId, id: imageId, dpi } = image;
  const ids = inOrder(
    await work.db.observation.createManyAndReturn({
      data: leafIds.map((leafId, at) => ({
        experimentId,
        imageId,
        leafId,
        dpi,
        position: before + at + 1,
      })),
      select: { id: true },
    }),
  );
  await addGrades(
    work.db,
    work.experiment.protocol,
    { source: 'MODEL', modelSha256 },
    leaves.map((leaf, at) => [ids[at] as number, leaf]),
  );
}

async function storeFirst(work: Work, image: Image, result: Result): Promise<void> {
  try {
    const { leafIds, dpi } = await fileImage(
      work,
      arrivalOf(image),
      result.leaves.map(({ shape }) => shape),
    );
    await addObservations(work, { ...image, dpi }, result, leafIds);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    await work.db.image.update({
      where: { id: image.id },
      data: {
        state: 'INBOX',
        message: error.message,
        question: error instanceof Unsettled ? { ...error.question } : { about: 'place' },
      },
    });
    await tidyEntries(work.db, image.experimentId);
  }
}

/** New grades go to the leaves that were there. What a person accepted, changed or removed stays so. */
async function storeAgain(work: Work, image: Image, result: Result): Promise<void> {
  const { db, experiment } = work;
  const rows = await db.observation.findMany({
    where: { imageId: image.id },
    include: { modelGrade: true, measuredGrade: true, exclusions: true },
    orderBy: { removed: 'asc' },
  });
  const earlier = rows.map((row) => ({
    ...row,
    box: (row.modelGrade ?? row.measuredGrade)?.box as unknown as Box,
  }));
  const unmatched = new Set(earlier);
  const matched: [number, Measurement][] = [];
  const further = result.leaves.filter((leaf) => {
    const same = [...unmatched].find(({ box, modelGrade, removed, reviewedBy }) => {
      const shared = sharedArea(box, leaf.box);
      return (
        modelGrade &&
        (!removed || reviewedBy) &&
        shared > SAME_LEAF_OVERLAP * (areaOf(box) + areaOf(leaf.box) - shared)
      );
    });
    if (same && unmatched.delete(same)) matched.push([same.id, leaf]);
    return !same;
  });
  const isKept = ({ reviewedBy, exclusions }: (typeof earlier)[number]) =>
    reviewedBy !== null || exclusions.length > 0;
  const kept = earlier.filter(isKept);
  const added = further.filter(({ box }) =>
    kept.every(
      (row) => sharedArea(row.box, box) < COVERED_SHARE * Math.min(areaOf(box), areaOf(row.box)),
    ),
  );
  const gone = [...unmatched].filter((row) => !isKept(row)).map(({ id }) => id);

  await addGrades(
    db,
    experiment.protocol,
    { source: 'MODEL', modelSha256: result.modelSha256 },
    matched,
  );
  await db.observation.updateMany({ where: { id: { in: gone } }, data: { removed: true } });
  await db.observation.updateMany({
    where: { imageId: image.id, reviewedBy: null },
    data: { version: { increment: 1 } },
  });
  if (added.length === 0) return;
  // Filing finds their replicates and follows them. Until then they stand with the first.
  const leaves = await db.leaf.createManyAndReturn({
    data: added.map(() => ({ replicateId: image.replicateIds[0] ?? 0 })),
  });
  await addObservations(work, image, { ...result, leaves: added }, inOrder(leaves), earlier.length);
  await refileImage(work, image.id).catch(async (error) => {
    if (!(error instanceof UserError)) throw error;
    await db.observation.updateMany({
      where: { leafId: { in: inOrder(leaves) } },
      data: { removed: true },
    });
    await db.image.update({
      where: { id: image.id },
      data: { message: `The new model found more leaves, which were not added. ${error.message}` },
    });
  });
}

export async function storeResult(
  db: Transaction,
  experimentId: number,
  id: number,
  result: Result,
): Promise<void> {
  await takeTurn(db, experimentId);
  const work = { db, experiment: await trialWhere(db, { id: experimentId }) };
  // The model was changed while this photo was being graded.
  if (work.experiment.modelSha256 !== result.modelSha256) {
    await enqueue(db, { experimentId }, withIds([id]));
    return;
  }
  const { width, height, takenAt, scale, labels, warnings } = result;
  const { hints, scaleSource } = arrivalOf(await db.image.findUniqueOrThrow({ where: { id } }));
  const image = await db.image.update({
    where: { id },
    data: {
      width,
      height,
      takenAt: takenAt ?? (hints.takenAt && new Date(`${hints.takenAt.slice(0, 19)}Z`)),
      labels: labels.map((label) => ({ ...label })),
      message: warnings.join(' ') || null,
      ...(scale &&
        !scaleSource && {
          pixelsPerMm: scale.pixelsPerMm,
          scaleSource: scale.source,
          perspective: scale.perspective ? { ...scale.perspective } : undefined,
        }),
    },
  });
  await (image.state === 'GRADED' ? storeAgain : storeFirst)(work, image, result);
}
