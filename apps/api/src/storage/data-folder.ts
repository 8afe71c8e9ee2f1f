import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { hostname, uptime } from 'node:os';
import { join } from 'node:path';
import lockfile from 'proper-lockfile';
import { UserError } from '#grading';

/** A killed server's lock is taken over once it has not been touched for this long. */
const STALE_MS = 6000;

interface Owner {
  pid: number;
  host: string;
  bootedAt: number;
  url?: string;
}

const ownerFile = (folder: string) => join(folder, 'server.json');
const bootedAt = () => Date.now() - 1000 * uptime();

function isAlive({ pid, host, bootedAt: then }: Owner): boolean {
  if (host !== hostname() || Math.abs(then - bootedAt()) > 60_000 || pid === process.pid)
    return false;
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** The process on this machine that is serving the folder, if there is one. */
export async function runningServer(folder: string): Promise<Owner | null> {
  const owner: Owner | null = await readFile(ownerFile(folder), 'utf8')
    .then(JSON.parse)
    .catch(() => null);
  return owner && isAlive(owner) ? owner : null;
}

export interface FolderLock {
  /** Tells commands on this machine where the server listens. */
  announce(url: string): Promise<void>;
  release(): Promise<void>;
}

/** Two processes on one embedded database lose rows without any error, so only one may open it. */
export async function lockDataFolder(folder: string): Promise<FolderLock> {
  await mkdir(folder, { recursive: true, mode: 0o700 }).catch((error: Error) => {
    throw new UserError(`Cannot use "${folder}" as the data folder: ${error.message}`);
  });
  const inUse = (where = '') =>
    new UserError(
      `Another leafgrade is using ${folder}${where}. Stop it, or give another --data.`,
      'CONFLICT',
    );
  // A suspended server stops touching its lock, but it still has the database open.
  const other = await runningServer(folder);
  if (other) throw inUse(` (process ${other.pid}${other.url ? `, at ${other.url}` : ''})`);
  const unlock = await lockfile
    .lock(folder, {
      lockfilePath: join(folder, 'lock'),
      stale: STALE_MS,
      retries: { retries: STALE_MS / 500 + 4, factor: 1, minTimeout: 500 },
    })
    .catch((error: NodeJS.ErrnoException) => {
      throw error.code === 'ELOCKED'
        ? inUse()
        : new UserError(`Cannot write to ${folder}: ${error.message}`);
    });
  const announce = (url?: string) =>
    writeFile(
      ownerFile(folder),
      JSON.stringify({ pid: process.pid, host: hostname(), bootedAt: bootedAt(), url }),
    );
  await announce();
  return {
    announce,
    async release() {
      await rm(ownerFile(folder), { force: true });
      await unlock();
    },
  };
}
