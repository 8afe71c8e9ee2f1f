import { setTimeout as pause } from 'node:timers/promises';
import { UserError } from '#grading';
import type { Db, Transaction } from '../db/database.ts';

export interface Claim {
  imageId: number;
  claim: number;
  failures: number;
}

export interface QueueOptions {
  db: Db;
  concurrency: number;
  /** Does the slow part, and returns the step that stores its result. */
  work(job: Claim): Promise<(transaction: Transaction) => Promise<void>>;
  /** Stores the reason why a job was given up. */
  giveUp(transaction: Transaction, job: Claim, error: Error): Promise<void>;
  leaseSeconds?: number;
}

const POLL_MS = 1000;
const MAX_FAILURES = 3;
const OUTAGE_SECONDS = 5;

const isOutage = (error: unknown): error is UserError =>
  error instanceof UserError && error.code === 'UNAVAILABLE';

/**
 * Jobs are rows, claimed under a short lease that is renewed while the work goes on. So a killed
 * process's job is free again within one lease, and a slow job is never taken for a dead one.
 */
export class JobQueue {
  private readonly options: Required<QueueOptions>;
  private readonly running = new Map<Claim, Promise<void>>();
  private timers: NodeJS.Timeout[] = [];
  private claiming: Promise<void> | undefined;
  private wokenAgain = false;
  private stopped = true;

  constructor(options: QueueOptions) {
    this.options = { leaseSeconds: 12, ...options };
  }

  start(): void {
    this.stopped = false;
    this.timers = [
      setInterval(() => this.wake(), POLL_MS),
      setInterval(() => this.renew().catch(report), (this.options.leaseSeconds * 1000) / 4),
    ];
    this.wake();
  }

  /** Looks for work now, without waiting for the next poll. */
  wake(): void {
    this.wokenAgain = Boolean(this.claiming);
    this.claiming ??= this.claimJobs()
      .catch(report)
      .finally(() => {
        this.claiming = undefined;
        if (this.wokenAgain) this.wake();
      });
  }

  /** Finishes the jobs in hand and takes no more. */
  async stop(): Promise<void> {
    this.stopped = true;
    await this.claiming;
    await Promise.all(this.running.values());
    for (const timer of this.timers) clearInterval(timer);
  }

  private async claimJobs(): Promise<void> {
    const { db, concurrency, leaseSeconds } = this.options;
    const free = concurrency - this.running.size;
    if (this.stopped || free <= 0) return;
    const ours = [...this.running.keys()].map(({ imageId }) => imageId);
    const jobs = await db.$queryRaw<Claim[]>`
      WITH next AS MATERIALIZED (
        SELECT "imageId" FROM "Job" WHERE "freeAt" <= now() AND "imageId" <> ALL(${ours}::int[])
        ORDER BY turn, "imageId" LIMIT ${free} FOR UPDATE SKIP LOCKED)
      UPDATE "Job" SET claim = claim + 1, "freeAt" = now() + make_interval(secs => ${leaseSeconds})
      FROM next WHERE "Job"."imageId" = next."imageId"
      RETURNING "Job"."imageId", claim, failures`;
    for (const job of jobs) {
      const done = () => {
        this.running.delete(job);
        this.wake();
      };
      this.running.set(job, this.run(job).catch(report).finally(done));
    }
  }

  private async renew(): Promise<void> {
    for (const job of this.running.keys()) await this.hold(job, this.options.leaseSeconds, 0);
  }

  private async hold({ imageId, claim }: Claim, seconds: number, failed: 0 | 1): Promise<void> {
    await this.options.db.$executeRaw`
      UPDATE "Job" SET "freeAt" = now() + make_interval(secs => ${seconds}), failures = failures + ${failed}
      WHERE "imageId" = ${imageId} AND claim = ${claim}`;
  }

  private async run(job: Claim): Promise<void> {
    try {
      await this.finish(job, await this.options.work(job));
    } catch (error) {
      if (isOutage(error)) {
        // It is no fault of the photo's, and the next would fare no better.
        report(error.message);
        await pause(OUTAGE_SECONDS * 1000);
        return this.hold(job, 0, 0);
      }
      report(error);
      if (job.failures + 1 < MAX_FAILURES) return this.hold(job, job.failures + 1, 1);
      await this.finish(job, (transaction) =>
        this.options.giveUp(transaction, job, error as Error),
      );
    }
  }

  /** Stores nothing if another process has claimed the job since: no photo is graded twice. */
  private finish(
    { imageId, claim }: Claim,
    store: (transaction: Transaction) => Promise<void>,
  ): Promise<void> {
    return this.options.db.$transaction(async (transaction) => {
      const { count } = await transaction.job.deleteMany({ where: { imageId, claim } });
      if (count) await store(transaction);
    });
  }
}

function report(error: unknown): void {
  console.error('Grading queue:', error);
}
