import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { openDatabase } from '../apps/api/src/db/database.ts';
import { openEmbedded } from '../apps/api/src/db/embedded.ts';
import { migrate } from '../apps/api/src/db/migrate.ts';
import { openSyncingPglite } from '../apps/api/src/db/pglite.ts';
import { tidy } from '../apps/api/src/db/upkeep.ts';
import { JobQueue } from '../apps/api/src/jobs/queue.ts';
import { serve } from './support/command.ts';
import { onBothDatabases } from './support/databases.ts';
import { folderOf, tray } from './support/files.ts';

test('the embedded database syncs every commit to the disk', async () => {
  const database = await openSyncingPglite(await folderOf());
  await database.exec('CREATE TABLE t (n int)');
  const fsync = vi.spyOn(fs, 'fsyncSync');
  for (let row = 0; row < 5; row++) await database.exec('INSERT INTO t VALUES (1)');
  expect(fsync.mock.calls.length).toBeGreaterThanOrEqual(5);
  fsync.mockRestore();
  await database.close();
});

test('the embedded database keeps statistics of tables that grow', async () => {
  const { pool, close } = await openEmbedded(join(await folderOf(), 'db'));
  await pool.query('CREATE TABLE "T" AS SELECT generate_series(1, 5000) AS n');
  await tidy(pool);
  const { rows } = await pool.query(`SELECT reltuples FROM pg_class WHERE relname = 'T'`);
  await close();
  expect(rows).toEqual([{ reltuples: 5000 }]);
});

onBothDatabases((newDatabase) => {
  test('after kill -9 in mid-batch, grading resumes within 30 s and doubles no leaf', async () => {
    const [data, url] = [await folderOf(), await newDatabase()];
    const photos = await Promise.all(
      Array.from({ length: 16 }, () => tray([10, 20, 30], { pitch: 180 })),
    );
    const killed = await serve(data, url);
    const id = await killed.create('Killed');
    await Promise.all(
      photos.map((photo, index) => killed.upload(id, `Cara/${index}/a.jpg`, photo)),
    );
    await expect
      .poll(async () => (await killed.progress(id)).graded, { timeout: 60_000, interval: 10 })
      .toBeGreaterThan(0);
    const { queued } = await killed.progress(id);
    await killed.stop('SIGKILL');
    expect(queued).toBeGreaterThan(0);

    const restarted = await serve(data, url);
    try {
      await restarted.graded(id, 30_000);
      expect(await restarted.progress(id)).toEqual({ queued: 0, graded: 16, failed: 0 });
      expect(await restarted.ask('{ observations { totalCount } }')).toEqual({
        observations: { totalCount: 48 },
      });
    } finally {
      await restarted.stop();
    }
  });

  test('migrations apply once, wholly or not at all, and newer data is refused', async () => {
    const url = await newDatabase();
    const { pool, close } = url
      ? { pool: new pg.Pool({ connectionString: url }) }
      : await openEmbedded(join(await folderOf(), 'db'));
    const first = {
      name: '1',
      checksum: 'a',
      sql: 'CREATE TABLE t (n int); INSERT INTO t VALUES (1)',
    };
    await Promise.all([migrate(pool, [first]), migrate(pool, [first])]);
    await expect(
      migrate(pool, [first, { name: '2', checksum: 'b', sql: 'DELETE FROM t; SELECT nonsense' }]),
    ).rejects.toThrow(/nonsense/);
    expect((await pool.query('SELECT n FROM t')).rows).toEqual([{ n: 1 }]);
    await expect(migrate(pool, [])).rejects.toThrow(/newer leafgrade/);
    await expect(migrate(pool, [{ ...first, checksum: 'edited' }])).rejects.toThrow(/differs/);
    await (close?.() ?? pool.end());
  });

  describe('the queue', () => {
    let [db, close, experimentId] = [];
    beforeAll(async () => {
      ({ db, close } = await openDatabase(join(await folderOf(), 'db'), await newDatabase()));
      const [protocol, model] = [
        { name: 'p', version: 1, definition: {} },
        { sha256: 'm', name: 'm', manifest: {} },
      ];
      ({ id: experimentId } = await db.experiment.create({
        data: { name: 'e', protocol: { create: protocol }, model: { create: model } },
      }));
    });
    afterAll(() => close());

    const addJob = async () =>
      (await db.image.create({ data: { experimentId, sha256: '', path: '', job: { create: {} } } }))
        .id;
    const drained = () => expect.poll(() => db.job.count(), { timeout: 30_000 }).toBe(0);
    function started(options) {
      const queue = new JobQueue({
        db,
        concurrency: 2,
        leaseSeconds: 2,
        giveUp: async () => {},
        ...options,
      });
      queue.start();
      return queue;
    }

    test('a job that outlasts its lease is not taken for dead', async () => {
      await addJob();
      const work = vi.fn(() => setTimeout(5000, async () => {}));
      const queues = [started({ work }), started({ work })];
      await drained();
      await Promise.all(queues.map((queue) => queue.stop()));
      expect(work).toHaveBeenCalledOnce();
    });

    test('a worker that has lost its claim stores nothing', async () => {
      await addJob();
      const stored = [];
      const queue = started({
        async work({ claim }) {
          if (claim === 1) await db.job.updateMany({ data: { claim: 2, freeAt: new Date(0) } });
          return async () => void stored.push(claim);
        },
      });
      await drained();
      await queue.stop();
      expect(stored).toEqual([3]);
    });

    test('a job that keeps failing is set aside, and the others go on', async () => {
      const [bad, good] = [await addJob(), await addJob()];
      const outcomes = [];
      const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
      const queue = started({
        concurrency: 1,
        work: async ({ imageId }) =>
          imageId === bad
            ? Promise.reject(new Error('crash'))
            : async () => void outcomes.push(imageId),
        giveUp: async (_, { imageId }, error) => void outcomes.push(`${imageId} ${error.message}`),
      });
      await drained();
      await queue.stop();
      logged.mockRestore();
      expect(outcomes).toEqual([good, `${bad} crash`]);
    });
  });
});
