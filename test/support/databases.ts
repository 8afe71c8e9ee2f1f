import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { afterAll, describe } from 'vitest';
import { describeWith } from './needs.ts';

// Not DATABASE_URL, which may hold a lab's real data.
const SERVER = process.env.TEST_DATABASE_URL;

async function onServer(sql) {
  const client = new pg.Client(SERVER);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

/** Runs a suite on both databases. `newDatabase` gives a URL, or undefined for the embedded one. */
export function onBothDatabases(suite) {
  describe('on the embedded database', () => suite(async () => undefined));
  onPostgresServer(suite);
}

export function onPostgresServer(suite) {
  describeWith('TEST_DATABASE_URL', SERVER, 'on a Postgres server', () => {
    const names = [];
    afterAll(async () => {
      for (const name of names) await onServer(`DROP DATABASE ${name} WITH (FORCE)`);
    });
    suite(async () => {
      const name = `leafgrade_test_${randomUUID().replaceAll('-', '')}`;
      await onServer(`CREATE DATABASE ${name}`);
      names.push(name);
      return Object.assign(new URL(SERVER), { pathname: name }).href;
    });
  });
}
