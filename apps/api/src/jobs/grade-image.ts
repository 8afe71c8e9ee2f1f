import { UserError } from '#grading';
import type { InferencePool, Shape } from '#inference';
import type { Db, Transaction } from '../db/database.ts';
import { takeTurn, trialWhere } from '../services/editing.ts';
import type { FileStore } from '../storage/file-store.ts';
import { JobQueue } from './queue.ts';
import { storeResult } from './store-result.ts';

/** A photo that fails to be graded again keeps the grades that it has. */
async function fail(db: Transaction, id: number, message: string): Promise<void> {
  await takeTurn(db, (await db.image.findUniqueOrThrow({ where: { id } })).experimentId);
  await db.image.update({ where: { id }, data: { message } });
  await db.image.updateMany({ where: { id, state: 'QUEUED' }, data: { state: 'FAILED' } });
}

export function gradingQueue(db: Db, files: FileStore, pool: InferencePool): JobQueue {
  return new JobQueue({
    db,
    // One more than the pool, so that it has a photo in hand while a result is being stored.
    concurrency: pool.size + 1,
    async work({ imageId: id }) {
      const { sha256, experimentId } = await db.image.findUniqueOrThrow({ where: { id } });
      const { protocol, plan, modelSha256 } = await trialWhere(db, { id: experimentId });
      try {
        const { measured, shapes = [] } = await pool.run('grade', {
          photo: await files.pathOf(sha256),
          model: { path: await files.pathOf(modelSha256), device: 'cpu' },
          protocol,
          shapes: true,
          expectLabels: plan !== null,
        });
        const leaves = measured.leaves.map((leaf, at) => ({ ...leaf, shape: shapes[at] as Shape }));
        return (transaction) => storeResult(transaction, experimentId, id, { ...measured, leaves });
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
