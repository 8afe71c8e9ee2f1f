import { PrismaPg } from '@prisma/adapter-pg';
import pLimit from 'p-limit';
import pg from 'pg';
import { UserError } from '#grading';
import { type Prisma, PrismaClient } from '../generated/prisma/client.ts';
import { installedPath } from '../installation.ts';
import { type Connection, openEmbedded } from './embedded.ts';
import { migrate, readMigrations } from './migrate.ts';
import { Turns } from './turns.ts';

export type Db = PrismaClient;
/** The embedded database has one connection: inside a transaction, use nothing but this. */
export type Transaction = Prisma.TransactionClient;

async function openServer(url: string): Promise<Connection> {
  const pool = new pg.Pool({ connectionString: url, connectionTimeoutMillis: 30_000 });
  pool.on('error', (error) =>
    console.error(`An idle database connection was lost: ${error.message}`),
  );
  await pool.query('SELECT 1').catch((error: NodeJS.ErrnoException) => {
    throw new UserError(
      `Cannot reach the Postgres server in DATABASE_URL: ${error.message || error.code}`,
    );
  });
  return { pool, close: () => pool.end() };
}

/** In a transaction Prisma asks for included relations all at once, which pg has deprecated. */
function queryInTurn(client: pg.PoolClient): void {
  const [query, inTurn] = [client.query.bind(client) as (...args: unknown[]) => unknown, pLimit(1)];
  const queued = (...args: unknown[]) =>
    typeof args.at(-1) === 'function' ? query(...args) : inTurn(() => query(...args));
  Object.assign(client, { query: queued });
}

export async function openDatabase(
  embeddedFolder: string,
  url: string | undefined,
): Promise<{ db: Db; turns: Turns; close(): Promise<void> }> {
  const connection = url ? await openServer(url) : await openEmbedded(embeddedFolder);
  try {
    await migrate(connection.pool, await readMigrations(installedPath('prisma/migrations')));
  } catch (error) {
    await connection.close();
    throw error;
  }
  const seen = new WeakSet<pg.PoolClient>();
  connection.pool.on('acquire', (client) => {
    if (!seen.has(client)) queryInTurn(client);
    seen.add(client);
  });
  const db = new PrismaClient({
    adapter: new PrismaPg(connection.pool),
    transactionOptions: { maxWait: 60_000, timeout: 60_000 },
  });
  return {
    db,
    turns: new Turns(url ? connection.pool : null),
    async close() {
      await db.$disconnect();
      await connection.close();
    },
  };
}
