import { type Protocol, packCells, UserError } from '#grading';
import type { InferencePool, MeasuredLeaf, MeasuredPhoto } from '#inference';
import type { Db, Transaction } from '../db/database.ts';
import type { Prisma } from '../generated/prisma/client.ts';
import { protocolOf } from '../services/catalogue.ts';
import type { FileStore } from '../storage/file-store.ts';
import { JobQueue } from './queue.ts';

interface Graded {
  id: number;
  experimentId: number;
  protocol: Protocol;
}

function gradeRow(
  leaf: MeasuredLeaf,
  protocol: Protocol,
): Omit<Prisma.GradeCreateManyInput, 'observationId'> {
  const { severityPercent, grade, leafPixels, lesionPixels, uncertainty, flags } = leaf;
  return {
    severityPercent,
    grade,
    leafPixels,
    lesionPixels,
    uncertainty,
    flags,
    source: 'MODEL',
    box: { ...leaf.box },
    pixelsByDisease: { [protocol.diseases[0] ?? 'lesion']: lesionPixels },
    lesions: leaf.lesions.map((lesion) => ({ ...lesion })),
    diagnosis: leaf.diagnosis?.name,
    confidence: leaf.diagnosis?.confidence,
  };
}

/** Pairs each leaf with the id of the row made for it. Ids rise in the order of insertion. */
function withIds(leaves: MeasuredLeaf[], rows: { id: number }[]): [number, MeasuredLeaf][] {
  const ids = rows.map(({ id }) => id).sort((a, b) => a - b);
  return leaves.map((leaf, index) => [ids[index] as number, leaf]);
}

async function store(transaction: Transaction, image: Graded, photo: MeasuredPhoto): Promise<void> {
  const { id: imageId, experimentId, protocol } = image;
  const { leaves, width, height, takenAt, scale, modelSha256 } = photo;
  const select = { id: true };
  // Read under the row's lock, since the photo may have been moved while it was graded.
  const { dpi, replicates } = await transaction.image.update({
    include: { replicates: true },
    where: { id: imageId },
    data: { state: 'GRADED', message: photo.warnings.join(' ') || null, width, height, takenAt },
  });
  const replicateId = replicates[0]?.id;
  if (!replicateId) throw new Error('The photo belongs to no replicate');
  if (scale) {
    const data = { pixelsPerMm: scale.pixelsPerMm, scaleSource: scale.source };
    await transaction.image.updateMany({ where: { id: imageId, scaleSource: null }, data });
  }
  const physical = await transaction.leaf.createManyAndReturn({
    data: leaves.map(() => ({ replicateId })),
    select,
  });
  const observations = await transaction.observation.createManyAndReturn({
    data: withIds(leaves, physical).map(([leafId], index) => ({
      experimentId,
      leafId,
      imageId,
      dpi,
      position: index + 1,
    })),
    select,
  });
  const grades = await transaction.grade.createManyAndReturn({
    data: withIds(leaves, observations).map(([observationId, leaf]) => ({
      ...gradeRow(leaf, protocol),
      observationId,
      modelSha256,
    })),
    select,
  });
  await transaction.mask.createMany({
    data: withIds(leaves, grades).map(([gradeId, { mask }]) => ({
      gradeId,
      window: { ...mask.window },
      width: mask.width,
      height: mask.height,
      cells: packCells(mask.cells),
    })),
  });
  await transaction.$executeRaw`
    UPDATE "Observation" AS o SET "currentGradeId" = g.id FROM "Grade" AS g
    WHERE g."observationId" = o.id AND o."imageId" = ${imageId}`;
}

async function fail(transaction: Transaction, id: number, message: string): Promise<void> {
  await transaction.image.update({ where: { id }, data: { state: 'FAILED', message } });
}

export function gradingQueue(db: Db, files: FileStore, pool: InferencePool): JobQueue {
  return new JobQueue({
    db,
    // One more than the pool, so that it has a photo in hand while a result is being stored.
    concurrency: pool.size + 1,
    async work({ imageId: id }) {
      const { sha256, experiment } = await db.image.findUniqueOrThrow({
        where: { id },
        include: { experiment: { include: { protocol: true } } },
      });
      const protocol = protocolOf(experiment.protocol);
      const model = { path: files.pathOf(experiment.modelSha256), device: 'cpu' } as const;
      try {
        const { measured } = await pool.run('grade', {
          photo: files.pathOf(sha256),
          model,
          protocol,
        });
        const image = { id, experimentId: experiment.id, protocol };
        return (transaction) => store(transaction, image, measured);
      } catch (error) {
        if (error instanceof UserError && error.code === 'BAD_PHOTO') {
          return (transaction) => fail(transaction, id, error.message);
        }
        throw error;
      }
    },
    giveUp: (transaction, { imageId }, error) =>
      fail(
        transaction,
        imageId,
        `Grading failed three times (${error.message}). Upload the photo again to retry.`,
      ),
  });
}
