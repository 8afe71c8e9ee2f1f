import type { Protocol } from '#grading';
import type { InferencePool } from '#inference';
import type { Analyst } from '../analysis/analyst.ts';
import type { Db } from '../db/database.ts';
import type { Turns } from '../db/turns.ts';
import type { JobQueue } from '../jobs/queue.ts';
import type { FileStore } from '../storage/file-store.ts';
import type { PictureCache } from '../storage/picture-cache.ts';
import type { User } from './access.ts';
import type { Memory } from './remember.ts';

/** What all requests share. */
export interface Resources {
  db: Db;
  turns: Turns;
  files: FileStore;
  pictures: PictureCache;
  pool: InferencePool;
  analyst: Analyst;
  memory: Memory;
  queue: JobQueue;
  /** The SHA-256 of the model that came with this release for a protocol. */
  shipped(protocol: Protocol): string;
  /** The origin at which people reach the server, if that was given. */
  publicUrl?: string;
}

/** One request: who asks, and what the services work with. */
export interface Context extends Resources {
  user: User;
}
