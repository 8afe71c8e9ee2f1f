import { existsSync, openAsBlob } from 'node:fs';
import { rm, stat } from 'node:fs/promises';
import { LRUCache } from 'lru-cache';
import { MAX_FILE_BYTES } from '#inference';
import type { Bucket } from './bucket.ts';
import { type Bytes, FileStore, nameOf } from './file-store.ts';

const CACHE_BYTES = 2e9;
/** Whoever was given a copy's path has this long to read it. */
const GRACE_MS = 600_000;

/** Keeps files in a bucket. Its folder holds only copies of those that were used last. */
export class BucketStore extends FileStore {
  private readonly bucket: Bucket;
  private readonly fetching = new Map<string, Promise<string>>();
  private readonly copies: LRUCache<string, number> = new LRUCache({
    maxSize: CACHE_BYTES,
    sizeCalculation: (bytes) => bytes + 1,
    noDisposeOnSet: true,
    dispose: (_, sha256) => {
      const drop = () => this.copies.has(sha256) || rm(this.placeOf(sha256)).catch(() => {});
      setTimeout(drop, GRACE_MS).unref();
    },
  });

  constructor(folder: string, bucket: Bucket) {
    super(folder);
    this.bucket = bucket;
  }

  override clearLeftovers(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true });
  }

  override has(sha256: string): Promise<boolean> {
    return this.bucket.has(nameOf(sha256));
  }

  override async pathOf(sha256: string): Promise<string> {
    if (this.copies.get(sha256) !== undefined && existsSync(this.placeOf(sha256)))
      return this.placeOf(sha256);
    const fetching =
      this.fetching.get(sha256) ?? this.fetch(sha256).finally(() => this.fetching.delete(sha256));
    this.fetching.set(sha256, fetching);
    return fetching;
  }

  override put(bytes: Bytes): Promise<string> {
    return this.holding(bytes, MAX_FILE_BYTES, async (temporary, sha256) => {
      await this.bucket.put(nameOf(sha256), await openAsBlob(temporary), sha256);
      await this.keepCopy(temporary, sha256);
      return sha256;
    });
  }

  private async fetch(sha256: string): Promise<string> {
    const bytes = await this.bucket.get(nameOf(sha256));
    if (!bytes) throw new Error(`${nameOf(sha256)} is missing from the bucket`);
    await this.holding(bytes, MAX_FILE_BYTES, async (temporary, found) => {
      if (found !== sha256) throw new Error(`${nameOf(sha256)} is damaged in the bucket`);
      await this.keepCopy(temporary, sha256);
    });
    return this.placeOf(sha256);
  }

  private async keepCopy(temporary: string, sha256: string): Promise<void> {
    this.copies.set(sha256, (await stat(temporary)).size);
    await this.keep(temporary, sha256);
  }
}
