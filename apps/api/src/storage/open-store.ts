import { hash } from 'node:crypto';
import { openAsBlob } from 'node:fs';
import { mkdir, readdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import pLimit from 'p-limit';
import { UserError } from '#grading';
import type { Db } from '../db/database.ts';
import { digestOf, newSecret } from '../services/accounts/secrets.ts';
import { Bucket, type BucketSettings } from './bucket.ts';
import { BucketStore } from './bucket-store.ts';
import { FileStore, nameOf } from './file-store.ts';
import { storedText } from './stored-text.ts';

/**
 * A store holds a random key, and the database its digest. So a process that is given other storage
 * than its fellows is refused before it puts a photo where they cannot find it.
 */
const KEY = 'key';
const AT_ONCE = 8;

export interface Whereabouts {
  data: string;
  /** A Postgres server to use in place of the embedded database. */
  databaseUrl?: string;
  /** Where photos go in place of the data folder. */
  bucket?: BucketSettings;
}

async function keyInFolder(folder: string): Promise<string | null> {
  return (await storedText(join(folder, KEY))) || null;
}

async function keyInBucket(bucket: Bucket): Promise<string | null> {
  const bytes = await bucket.get(KEY);
  return bytes && text(bytes);
}

async function writeKey(key: string, folder: string, bucket: Bucket | undefined): Promise<void> {
  if (bucket) return bucket.put(KEY, new Blob([key]), hash('sha256', key));
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, KEY), key, { mode: 0o600, flush: true });
}

/** Safe to interrupt: the key goes last, and until then the folder is the store. */
async function moveToBucket(folder: string, key: string, bucket: Bucket): Promise<void> {
  const files = (await readdir(folder, { recursive: true })).flatMap(
    (path) => /[0-9a-f]{64}$/.exec(path) ?? [],
  );
  console.error(`Copying ${files.length} files to ${bucket.url}.`);
  const limit = pLimit(AT_ONCE);
  await limit
    .map(files, async (sha256) => {
      const name = nameOf(sha256);
      if (!(await bucket.has(name)))
        await bucket.put(name, await openAsBlob(join(folder, name)), sha256);
    })
    .finally(() => limit.clearQueue());
  await writeKey(key, folder, bucket);
  await rename(folder, `${folder}-copied-to-bucket`);
}

function otherStore(given: string, recorded: string | null): UserError {
  const advice = recorded
    ? `They are in the bucket ${recorded}: set LEAFGRADE_BUCKET to it.`
    : 'They are in the data folder of the server that made it: give that as --data. To serve from several machines, use a bucket.';
  return new UserError(`The photos of this database are not in ${given}. ${advice}`, 'CONFLICT');
}

/** Also gives the store's key, where servers share it. */
export async function openStore(
  db: Db,
  { data, databaseUrl, bucket: settings }: Whereabouts,
): Promise<{ files: FileStore; sharedSecret: string | null }> {
  const [folder, bucket] = [join(data, 'files'), settings && new Bucket(settings)];
  const [local, remote] = [await keyInFolder(folder), bucket && (await keyInBucket(bucket))];
  const key = remote ?? local ?? newSecret();
  const recorded = await db.storage.findFirst();
  // An embedded database that has never had a bucket can only belong with its own folder.
  const inDoubt = recorded ? databaseUrl || recorded.bucket || remote : remote && local;
  if (inDoubt && (recorded?.digest ?? digestOf(local ?? '')) !== digestOf(key))
    throw otherStore(bucket?.url ?? folder, recorded?.bucket ?? null);
  if (bucket && local === key) await moveToBucket(folder, key, bucket);
  else if (!remote && !local) await writeKey(key, folder, bucket);
  const row = { digest: digestOf(key), bucket: bucket?.url ?? null };
  await db.storage.upsert({ where: { id: 1 }, create: row, update: row });
  const files = bucket
    ? new BucketStore(join(data, 'cache', 'originals'), bucket)
    : new FileStore(folder);
  await files.clearLeftovers();
  return { files, sharedSecret: bucket ? key : null };
}

/** For a worker, which only reads. It keeps its copies of a bucket's files in `scratch`. */
export async function joinStore(
  db: Db,
  { data, bucket: settings }: Whereabouts,
  scratch: string,
): Promise<FileStore> {
  const [folder, bucket] = [join(data, 'files'), settings && new Bucket(settings)];
  const recorded = await db.storage.findFirst();
  if (!recorded) throw new UserError('No server has used this database yet. Start one first.');
  const key = await (bucket ? keyInBucket(bucket) : keyInFolder(folder));
  if (!key || digestOf(key) !== recorded.digest)
    throw otherStore(bucket?.url ?? folder, recorded.bucket);
  return bucket ? new BucketStore(scratch, bucket) : new FileStore(folder);
}
