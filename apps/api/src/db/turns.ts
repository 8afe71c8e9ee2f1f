import pLimit, { type LimitFunction } from 'p-limit';
import type pg from 'pg';

const TASKS = ['start', 'scores', 'archives', 'alerts'] as const;
type Task = (typeof TASKS)[number];
/** Keeps these locks apart from any others in the database. */
const LOCK_SPACE = 0x6c656166;

/** Lets one process at a time do a task that is too long for a transaction. */
export class Turns {
  private readonly server: pg.Pool | null;
  private readonly queues = new Map<Task, LimitFunction>();

  /** The embedded database has only one process, and no connection to spare. */
  constructor(server: pg.Pool | null) {
    this.server = server;
  }

  take<Result>(task: Task, work: () => Promise<Result>): Promise<Result> {
    return this.holding('pg_advisory_lock', task, work) as Promise<Result>;
  }

  /** Does nothing while another process has the turn. */
  async takeIfFree(task: Task, work: () => Promise<unknown>): Promise<void> {
    await this.holding('pg_try_advisory_lock', task, work);
  }

  private holding<Result>(
    lock: 'pg_advisory_lock' | 'pg_try_advisory_lock',
    task: Task,
    work: () => Promise<Result>,
  ): Promise<Result | undefined> {
    const inOrder = this.queues.get(task) ?? pLimit(1);
    this.queues.set(task, inOrder);
    return inOrder(async () => {
      const client = await this.server?.connect();
      if (!client) return work();
      // A connection that is lost shows in the work's own queries.
      client.on('error', () => {});
      try {
        const { rows } = await client.query(`SELECT ${lock}($1, $2) AS held`, [
          LOCK_SPACE,
          TASKS.indexOf(task),
        ]);
        return rows[0].held === false ? undefined : await work();
      } finally {
        // Ending the connection frees its lock, as it does when the process is killed.
        client.release(true);
      }
    });
  }
}
