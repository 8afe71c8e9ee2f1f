import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { BIN, leafgrade, serve } from './support/command.ts';
import { folderOf, tray } from './support/files.ts';
import { grade } from './support/grade.ts';

let [server, data] = [];
beforeAll(async () => {
  data = await folderOf();
  server = await serve(data);
});
afterAll(() => server.stop());

const run = (experiment, ...args) =>
  leafgrade(['import', ...args, '--experiment', experiment, '--data', data]);

async function exported(experiment) {
  const out = join(await folderOf(), 'leaves.csv');
  await leafgrade(['export', '--experiment', experiment, '--out', out, '--data', data]);
  return Papa.parse(readFileSync(out, 'utf8'), {
    header: true,
    dynamicTyping: true,
    skipEmptyLines: true,
  }).data;
}

test('a folder imported twice exports the severities that `grade` gives, once each', async () => {
  const folder = await folderOf({
    'Cara/1/a.jpg': tray([60, 66]),
    'Cara/1/b.jpg': tray([50]),
    'Cara/2/a.jpg': tray([58, 0, 63]),
    'Sarpo Mira/rep1/a.jpg': tray([4, 8]),
    'Sarpo Mira/notes.txt': 'Wet paper',
  });
  expect(await run('Spring', folder, '--dpi', '5')).toMatchObject({
    code: 0,
    stdout: 'Added 4 photos.\n',
  });
  expect(await run('spring', folder, '--dpi', '5')).toMatchObject({
    code: 0,
    stdout: 'Added 0 photos; 4 already there.\n',
  });
  const severities = (rows, number) =>
    rows.map((row) => `${row.image} ${row[number]} ${row.severity_percent}`).sort();
  const rows = await exported('Spring');
  expect(severities(rows, 'position')).toEqual(severities((await grade(folder)).rows, 'leaf'));
  expect(rows).toMatchObject(Array(8).fill({ dpi: 5, isolate: null }));
  expect(await run('Spring', folder, '--protocol', 'any-leaf')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/follows potato-late-blight/),
  });
});

test('a wrong leaf count is flagged, and its leaves still count', async () => {
  const files = [2, 2, 1, 2].map((count, at) => [
    `Orla/${at + 1}/a.jpg`,
    tray(Array(count).fill(20)),
  ]);
  expect(await run('Counts', await folderOf(Object.fromEntries(files)))).toMatchObject({
    code: 0,
    stderr:
      '"Counts" is a new experiment, which everyone with an account can see.\nwarning: Orla, replicate 3 has 1 leaf, where most have 2.\n',
  });
  expect(await exported('Counts')).toHaveLength(7);
});

test('a sheet places photos after a preview, and the rest are named and wait', async () => {
  const folder = await folderOf({
    'IMG_1.jpg': tray([20]),
    'IMG_2.jpg': tray([30]),
    'IMG_3.jpg': 'text',
  });
  const sheet = join(
    await folderOf({ 'sheet.csv': 'Photo;Variety;Block;Day\nimg_1;Orla;II;3' }),
    'sheet.csv',
  );
  expect((await run('Sheet', folder, '--photo-sheet', sheet, '--preview')).stdout).toMatch(
    /IMG_1.jpg: Orla, replicate 2, day 3\n.*IMG_2.jpg: needs a label/,
  );
  expect(
    (await server.ask('{ experiments(name: "Sheet") { totalCount } }')).experiments.totalCount,
  ).toBe(0);
  expect(await run('Sheet', folder, '--photo-sheet', sheet)).toMatchObject({
    code: 1,
    stdout: 'Added 1 photo; 1 in the inbox; 1 failed.\n',
    stderr: expect.stringMatching(/IMG_2.jpg: waits in the inbox/),
  });
  expect(await exported('Sheet')).toMatchObject([{ cultivar: 'Orla', replicate: 2, dpi: 3 }]);
});

test('a watched folder gives up each photo once it is whole', async () => {
  const [folder, photo] = [await folderOf(), await tray([20, 30])];
  const watcher = spawn(process.execPath, [
    BIN,
    'import',
    folder,
    '--watch',
    '--experiment',
    'Watched',
    '--data',
    data,
  ]);
  await once(watcher.stderr, 'data');
  mkdirSync(join(folder, 'Cara/1'), { recursive: true });
  writeFileSync(join(folder, 'Cara/1/a.jpg'), photo.subarray(0, 5000));
  await once(watcher.stdout, 'data');
  appendFileSync(join(folder, 'Cara/1/a.jpg'), photo.subarray(5000));
  expect(String(await once(watcher.stdout, 'data'))).toBe('Added 1 photo.\n');
  watcher.kill('SIGINT');
  expect((await once(watcher, 'exit'))[0]).toBe(0);
  const { experiments } = await server.ask(
    '{ experiments(name: "Watched") { nodes { progress { graded failed } } } }',
  );
  expect(experiments.nodes).toEqual([{ progress: { graded: 1, failed: 0 } }]);
});
