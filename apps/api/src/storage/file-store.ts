import { createHash, randomUUID } from 'node:crypto';
import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { UserError } from '#grading';
import { MAX_FILE_BYTES } from '#inference';

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export function checkFileSize(bytes: number, limit = MAX_FILE_BYTES): void {
  if (bytes > limit) throw new UserError(`The file is over ${limit / 1e9} GB.`, 'TOO_LARGE');
}

async function syncFolder(folder: string): Promise<void> {
  // Windows cannot open a folder, and has no need to.
  if (process.platform === 'win32') return;
  const handle = await open(folder, 'r');
  await handle.sync().finally(() => handle.close());
}

export const nameOf = (sha256: string): string => `${sha256.slice(0, 2)}/${sha256}`;

/** Originals and models, each stored once under its SHA-256 and never changed. */
export class FileStore {
  protected readonly folder: string;
  private readonly incoming: string;

  constructor(folder: string) {
    this.folder = folder;
    this.incoming = join(folder, 'incoming');
  }

  /** Only for the one process that writes here, as it starts. */
  clearLeftovers(): Promise<void> {
    return rm(this.incoming, { recursive: true, force: true });
  }

  async has(sha256: string): Promise<boolean> {
    return existsSync(this.placeOf(sha256));
  }

  /** Where this machine can read the file, for the next few minutes at least. */
  async pathOf(sha256: string): Promise<string> {
    return this.placeOf(sha256);
  }

  /** Keeps the bytes in a temporary file for as long as `use` takes. */
  async holding<Result>(
    bytes: Bytes,
    limit: number,
    use: (file: string, sha256: string) => Promise<Result>,
  ): Promise<Result> {
    const temporary = join(this.incoming, randomUUID());
    const hash = createHash('sha256');
    async function* hashed(): AsyncIterable<Uint8Array> {
      let size = 0;
      for await (const chunk of bytes) {
        size += chunk.length;
        checkFileSize(size, limit);
        hash.update(chunk);
        yield chunk;
      }
    }
    await mkdir(this.incoming, { recursive: true });
    try {
      await pipeline(hashed, createWriteStream(temporary, { flush: true }));
      return await use(temporary, hash.digest('hex'));
    } finally {
      await rm(temporary, { force: true });
    }
  }

  /** Resolves to the SHA-256 once the bytes are safely on the disk. */
  put(bytes: Bytes): Promise<string> {
    return this.holding(bytes, MAX_FILE_BYTES, async (temporary, sha256) => {
      await this.keep(temporary, sha256);
      return sha256;
    });
  }

  protected placeOf(sha256: string): string {
    return join(this.folder, nameOf(sha256));
  }

  protected async keep(temporary: string, sha256: string): Promise<void> {
    const path = this.placeOf(sha256);
    if (await mkdir(dirname(path), { recursive: true })) await syncFolder(this.folder);
    await rename(temporary, path);
    await syncFolder(dirname(path));
  }
}
