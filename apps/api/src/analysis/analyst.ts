import { availableParallelism } from 'node:os';
import { Tinypool } from 'tinypool';
import { resultOf } from '#grading';
import { installedPath } from '../installation.ts';
import type { Tasks } from './worker.ts';

/** Runs statistics, and reads tables, in other threads, so that large ones hold up no request. */
export class Analyst {
  private readonly pool = new Tinypool({
    filename: installedPath('dist/analysis-worker.js'),
    execArgv: [],
    minThreads: 1,
    maxThreads: Math.min(4, Math.max(2, availableParallelism())),
    idleTimeout: 600_000,
  });

  async run<Name extends keyof Tasks>(
    name: Name,
    ...args: Parameters<Tasks[Name]>
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    return resultOf<Awaited<ReturnType<Tasks[Name]>>>(await this.pool.run({ name, args }));
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }
}
