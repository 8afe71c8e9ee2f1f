import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { scratchDatabase, served, started, timed } from './serve.ts';
import { trayJpeg } from './trays.ts';

// Photos a second from upload to stored grade, beside `leafgrade grade` on the same photos.

const PHOTOS = 60;
const root = await mkdtemp(join(tmpdir(), 'leafgrade-bench-'));
const tray = await trayJpeg(12, 8);
// Bytes after a JPEG's end make it another file, with the same picture.
const photos = Array.from({ length: PHOTOS }, (_, at) => Buffer.concat([tray, Buffer.of(at)]));

async function byCommand(): Promise<number> {
  const folder = join(root, 'photos');
  await mkdir(folder);
  for (const [at, photo] of photos.entries()) await writeFile(join(folder, `${at}.jpg`), photo);
  const args = ['bin/leafgrade.js', 'grade', folder, '--out', join(root, 'out'), '--no-overlays'];
  return timed(() => promisify(execFile)(process.execPath, args));
}

async function byServer(url: string | undefined, workers: number): Promise<number> {
  const [data, env] = [await mkdtemp(join(root, 'data-')), { DATABASE_URL: url }];
  const server = await served(data, env, ...(workers ? ['--no-grading'] : []));
  const work = () => started(['worker', '--cores', '1', '--data', data], env);
  const helpers = await Promise.all(Array.from({ length: workers }, work));
  const id = await server.create('Throughput');
  return timed(async () => {
    for (const [at, photo] of photos.entries()) await server.upload(id, `Cara/${at}/a.jpg`, photo);
    await server.graded(id);
  }).finally(() => Promise.all([server, ...helpers].map(({ stop }) => stop())));
}

const baseline = await byCommand();
const show = (way: string, ms: number) =>
  console.log(`| ${way} | ${((1000 * PHOTOS) / ms).toFixed(1)} | ${(baseline / ms).toFixed(2)} |`);
console.log(`${availableParallelism()} cores.\n\n| Way | Photos a second | Ratio |\n|---|---|---|`);
show('`leafgrade grade`', baseline);
show('Server, embedded database', await byServer(undefined, 0));
for (const [workers, way] of ['Server', 'One worker', 'Two workers'].entries()) {
  const database = await scratchDatabase();
  if (!database) console.log(`| ${way}: it needs TEST_DATABASE_URL | | |`);
  else show(`${way}, Postgres`, await byServer(database.url, workers).finally(database.drop));
}
await rm(root, { recursive: true });
