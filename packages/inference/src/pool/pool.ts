import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { Tinypool } from 'tinypool';
import { resultOf } from '#grading';
import type { Tasks } from './worker.ts';

/**
 * Runs photo work in child processes: inference blocks the thread that it runs on, and a decoder
 * that crashes takes only its own process down.
 */
export class InferencePool {
  readonly size: number;
  private readonly pool: Tinypool;

  constructor(size: number = availableParallelism()) {
    this.size = size;
    this.pool = new Tinypool({
      filename: createRequire(import.meta.url).resolve('#root/dist/inference-worker.js'),
      runtime: 'child_process',
      serialization: 'advanced',
      execArgv: [],
      minThreads: 0,
      maxThreads: size,
      idleTimeout: 120_000,
    });
  }

  async run<Name extends keyof Tasks>(
    name: Name,
    task: Parameters<Tasks[Name]>[0],
    signal?: AbortSignal,
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    const reply = await this.pool.run({ name, args: [task] }, { signal });
    return resultOf<Awaited<ReturnType<Tasks[Name]>>>(reply);
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }
}
