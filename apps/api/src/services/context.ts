import type { InferencePool } from '#inference';
import type { Analyst } from '../analysis/analyst.ts';
import type { Db } from '../db/database.ts';
import type { JobQueue } from '../jobs/queue.ts';
import type { FileStore } from '../storage/file-store.ts';
import type { PictureCache } from '../storage/picture-cache.ts';

/** What the services work with. Resolvers and routes pass it on and use none of it themselves. */
export interface Context {
  db: Db;
  files: FileStore;
  pictures: PictureCache;
  pool: InferencePool;
  analyst: Analyst;
  queue: JobQueue;
  /** The model that new experiments are pinned to. */
  modelSha256: string;
}
