import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { Duplex } from 'node:stream';
import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads';
import pg from 'pg';
import { installedPath } from '../installation.ts';
import { startUpkeep } from './upkeep.ts';

export interface Connection {
  pool: pg.Pool;
  close(): Promise<void>;
}

const TERMINATE = 'X'.charCodeAt(0);

/** As much of a socket as `pg` uses, carried over a message port. */
class PortSocket extends Duplex {
  private readonly port: MessagePort;

  constructor(port: MessagePort) {
    super();
    this.port = port;
    port.on('message', (bytes: Uint8Array) => this.push(Buffer.from(bytes.buffer)));
  }

  connect(): void {
    queueMicrotask(() => this.emit('connect'));
  }
  setNoDelay(): void {}
  ref(): void {}
  unref(): void {}
  override _read(): void {}

  override _write(bytes: Buffer, _encoding: string, done: () => void): void {
    // Passing on a client's goodbye would end PGlite's only backend.
    if (bytes[0] !== TERMINATE) this.port.postMessage(new Uint8Array(bytes));
    done();
  }

  override _final(done: () => void): void {
    done();
    this.destroy();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.port.close();
    done(error);
  }
}

async function startWorker(folder: string): Promise<Worker> {
  const worker = new Worker(installedPath('dist/database-worker.js'), {
    workerData: folder,
    execArgv: [],
  });
  await once(worker, 'message');
  return worker;
}

async function stopWorker(worker: Worker): Promise<void> {
  worker.postMessage('close');
  await once(worker, 'exit');
}

/** Made under another name, so that a first start that is killed leaves no half-made database. */
async function create(folder: string): Promise<void> {
  const unfinished = `${folder}.new`;
  await rm(unfinished, { recursive: true, force: true });
  await stopWorker(await startWorker(unfinished));
  await rename(unfinished, folder);
}

/** Postgres compiled to WebAssembly, in a thread of its own. It serves one connection at a time. */
export async function openEmbedded(folder: string): Promise<Connection> {
  if (!existsSync(folder)) await create(folder);
  const worker = await startWorker(folder);
  const pool = new pg.Pool({
    stream() {
      const { port1, port2 } = new MessageChannel();
      worker.postMessage(port2, [port2]);
      return new PortSocket(port1);
    },
    user: 'postgres',
    database: 'postgres',
    ssl: false,
    max: 1,
    idleTimeoutMillis: 0,
  });
  const stopUpkeep = startUpkeep(pool);
  return {
    pool,
    async close() {
      await stopUpkeep();
      await pool.end();
      await stopWorker(worker);
    },
  };
}
