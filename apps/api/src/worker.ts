import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UserError } from '#grading';
import { InferencePool } from '#inference';
import { openDatabase } from './db/database.ts';
import { gradingQueue } from './jobs/grade-image.ts';
import { type Running, starting } from './starting.ts';
import { joinStore, type Whereabouts } from './storage/open-store.ts';

/** Grades from a server's queue, `cores` photos at a time. */
export function startWorker(options: Whereabouts & { cores?: number }): Promise<Running> {
  return starting(async (onClose) => {
    if (!options.databaseUrl)
      throw new UserError(
        'A worker needs DATABASE_URL, since the embedded database is not shared.',
      );
    const { db, close } = await openDatabase(join(options.data, 'postgres'), options.databaseUrl);
    onClose(close);
    const scratch = await mkdtemp(join(tmpdir(), 'leafgrade-worker-'));
    onClose(() => rm(scratch, { recursive: true, force: true }));
    const files = await joinStore(db, options, scratch);
    const pool = new InferencePool(options.cores);
    onClose(() => pool.close());
    const queue = gradingQueue(db, files, pool);
    onClose(() => queue.stop());
    queue.start();
    return {};
  });
}
