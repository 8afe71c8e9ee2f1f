import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import pg from 'pg';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { simulatedScores } from '../bench/data/scores.ts';
import { startBucket } from './support/bucket.ts';
import { leafgrade, serve, worker } from './support/command.ts';
import { put } from './support/data.ts';
import { onPostgresServer } from './support/databases.ts';
import { folderOf, tray } from './support/files.ts';
import { describeWith, WEED } from './support/needs.ts';
import { clientOf, joined } from './support/people.ts';

const small = () => tray([10, 20, 30], { pitch: 180 });

/** Passes connections on to a port, except while it is cut. */
async function cable(port) {
  const sockets = new Set();
  let whole = true;
  const proxy = createServer((near) => {
    if (!whole) return near.destroy();
    const far = connect(port, '127.0.0.1');
    for (const socket of [near, far]) sockets.add(socket.on('error', () => {}));
    near.pipe(far).pipe(near);
  });
  await once(proxy.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    port: proxy.address().port,
    cut() {
      whole = false;
      for (const socket of sockets) socket.destroy();
    },
    mend() {
      whole = true;
    },
  };
}

async function sql(url, text) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

describeWith("SeaweedFS's weed on PATH", WEED, 'several machines', () =>
  onPostgresServer((newDatabase) => {
    let bucket;
    const running = [];
    const kept = async (starting) => running.at(running.push(await starting) - 1);
    const apiOnly = async (url, env) =>
      kept(serve(await folderOf(), url, { env, args: ['--no-grading'] }));
    beforeAll(async () => {
      bucket = await startBucket();
    });
    afterEach(() => Promise.all(running.splice(0).map((process) => process.stop())));
    afterAll(() => bucket.stop());

    test('two servers and two workers share the work, and a killed worker loses nothing', async () => {
      const [url, env] = [await newDatabase(), bucket.env('shared')];
      const [first, second] = await Promise.all([apiOnly(url, env), apiOnly(url, env)]);
      const id = await first.create('Shared');
      const photos = await Promise.all(Array.from({ length: 20 }, small));
      for (const [at, photo] of photos.entries())
        await [first, second][at % 2].upload(id, `Cara/${at}/a.jpg`, photo);

      const ada = await joined(first, 'Ada', 'EDITOR');
      const elsewhere = clientOf(second.url, ada.headers);
      const original = await elsewhere.fetch('/files/images/1/original');
      expect(Buffer.from(await original.arrayBuffer()).equals(photos[0])).toBe(true);
      const urgent = `/files/experiments/${id}/images?path=Orla/1/a.jpg`;
      await elsewhere.fetch(urgent, { method: 'PUT', body: await small() });

      const killed = await worker(url, env);
      await expect
        .poll(async () => (await first.progress(id)).graded, { timeout: 60_000, interval: 10 })
        .toBeGreaterThan(0);
      await killed.stop('SIGKILL');
      expect((await first.progress(id)).queued).toBeGreaterThan(0);
      await Promise.all([kept(worker(url, env)), kept(worker(url, env))]);
      await second.graded(id);
      expect(await first.progress(id)).toEqual({ queued: 0, graded: 21, failed: 0 });
      expect(await sql(url, 'SELECT count(*)::int FROM "Grade"')).toEqual([{ count: 63 }]);
    });

    test('a few photos do not wait for a large upload, and a worker can share the data folder', async () => {
      const [url, data] = [await newDatabase(), await folderOf()];
      const server = await kept(serve(data, url, { args: ['--no-grading'] }));
      const [large, urgent] = [await server.create('Large'), await server.create('Urgent')];
      for (let at = 0; at < 12; at++) await server.upload(large, `Cara/${at}/a.jpg`, small());
      const { id } = await server.upload(urgent, 'Cara/1/a.jpg', small());
      await kept(worker(url, {}, ['--data', data]));
      await server.graded(large);
      const order = await sql(
        url,
        'SELECT "imageId" FROM "Observation" GROUP BY 1 ORDER BY min(id)',
      );
      expect(order.slice(0, 5)).toContainEqual({ imageId: Number(id) });
    });

    test('a folder moves into a bucket, and a process with other storage is refused', async () => {
      const [url, data, env] = [await newDatabase(), await folderOf(), bucket.env('moved')];
      const before = await serve(data, url, { args: ['--no-grading'] });
      const id = await before.create('Moved');
      await before.upload(id, 'Cara/1/a.jpg', small());
      await before.stop();
      const refusal = async (command, settings) =>
        (await leafgrade([...command, '--data', await folderOf()], url, settings)).stderr;
      expect(await refusal(['serve', '--port', '0'])).toMatch(/in the data folder of the server/);

      await (await serve(data, url, { env, args: ['--no-grading'] })).stop();
      expect(existsSync(join(data, 'files'))).toBe(false);
      const after = await kept(serve(await folderOf(), url, { env }));
      await after.graded(id);
      expect(await after.progress(id)).toEqual({ queued: 0, graded: 1, failed: 0 });
      expect(await refusal(['worker'])).toContain(`in the bucket ${env.LEAFGRADE_BUCKET}`);
      expect(await refusal(['worker'], bucket.env('other'))).toContain(env.LEAFGRADE_BUCKET);
      expect(await refusal(['worker'], { ...env, AWS_SECRET_ACCESS_KEY: 'wrong' })).toMatch(
        /answered 403 SignatureDoesNotMatch/,
      );
    });

    test('while the bucket is out of reach uploads are refused, and no photo is given up', async () => {
      const [url, line] = [await newDatabase(), await cable(bucket.port)];
      const env = bucket.env('outage', line.port);
      const server = await apiOnly(url, env);
      const id = await server.create('Outage');
      await server.upload(id, 'Cara/1/a.jpg', small());
      await sql(url, `UPDATE "Job" SET "freeAt" = 'infinity'`);
      await kept(worker(url, env));
      line.cut();
      await sql(url, 'UPDATE "Job" SET "freeAt" = now()');
      const { status, errors } = await server.upload(id, 'Cara/2/a.jpg', small());
      expect([status, errors[0].message]).toEqual([
        503,
        expect.stringMatching(/cannot be reached/),
      ]);
      await expect
        .poll(() => sql(url, 'SELECT failures FROM "Job" WHERE claim > 1'), { timeout: 30_000 })
        .toEqual([{ failures: 0 }]);
      line.mend();
      await server.graded(id);
      expect(await server.progress(id)).toEqual({ queued: 0, graded: 1, failed: 0 });
    });

    test("a server that starts leaves another's import alone, and two of one table add it once", async () => {
      const [url, env] = [await newDatabase(), bucket.env('imports')];
      const first = await apiOnly(url, env);
      const experimentId = await first.create('Scores');
      const [scores, obstacle] = [simulatedScores(20), new pg.Client(url)];
      await obstacle.connect();
      await obstacle.query('BEGIN; LOCK "Grade" IN SHARE MODE');
      const imports = [put(first, 'scores', scores, { experimentId })];
      await expect
        .poll(() => sql(url, 'SELECT state FROM "ScoreImport"'), { timeout: 30_000 })
        .toEqual([{ state: 'STAGING' }]);
      imports.push(put(await apiOnly(url, env), 'scores', scores, { experimentId }));
      await setTimeout(500);
      await obstacle.end();
      expect((await Promise.all(imports)).map(({ added }) => added)).toEqual([360, 0]);
    });
  }),
);
