import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { beforeAll, describe, expect, test } from 'vitest';
import { leafgrade } from './support/command.ts';
import { cutOff, folderOf, tray } from './support/files.ts';
import { grade, table } from './support/grade.ts';
import { describeWith, SHARED_DATA } from './support/needs.ts';

describe('a folder with good and bad files', () => {
  let run;
  beforeAll(async () => {
    const photos = await folderOf({
      'Cara/1/tray.jpg': tray([5, 40]),
      'Désirée, "red"/1/tray.JPG': sharp(await tray([70]))
        .rotate(270)
        .withMetadata({ orientation: 6 })
        .toBuffer(),
      '=1+1.jpg': tray([0]),
      'text.jpg': 'not a photo',
      'cut.jpg': cutOff(tray([10])),
      'empty.jpg': tray([]),
      'notes.txt': 'ignored',
      '._tray.jpg': 'left by macOS',
    });
    run = await grade(photos, '--masks');
  });

  test('names each bad file with its reason, grades the rest and exits with 1', () => {
    expect(run.code).toBe(1);
    expect(run.stderr.split('\n').filter((line) => line.includes('.jpg'))).toEqual([
      expect.stringMatching(/^error: cut.jpg: .*cut off/),
      expect.stringMatching(/^warning: empty.jpg: No leaf/),
      expect.stringMatching(/^error: text.jpg: .*not a JPEG/),
    ]);
    expect(run.rows.map(({ image, leaf, grade }) => [image, leaf, grade])).toEqual([
      ["'=1+1.jpg", 1, 0],
      ['Cara/1/tray.jpg', 1, 1],
      ['Cara/1/tray.jpg', 2, 3],
      ['Désirée, "red"/1/tray.JPG', 1, 5],
    ]);
  });

  test('starts leaves.csv with the promised columns', () => {
    expect(table(join(run.out, 'leaves.csv')).meta.fields.slice(0, 13).join()).toBe(
      'image,leaf,x,y,width,height,leaf_pixels,lesion_pixels,severity_percent,grade,diagnosis,confidence,flags',
    );
  });

  test('writes grey masks that hold the pixels that were counted', async () => {
    const read = (name) =>
      sharp(join(run.out, 'masks', name))
        .toColourspace('b-w')
        .raw()
        .toBuffer();
    const [first, second] = run.rows.filter(({ image }) => image.startsWith('Cara'));
    const mask = await read('Cara/1/tray.png');
    expect(await sharp(join(run.out, 'masks/Cara/1/tray.png')).metadata()).toMatchObject({
      channels: 1,
      width: 668,
      height: 388,
    });
    expect(mask.filter((value) => value > 0).length).toBe(first.leaf_pixels + second.leaf_pixels);
    expect(mask.filter((value) => value === 2).length).toBe(
      first.lesion_pixels + second.lesion_pixels,
    );
    expect(new Set(await read('empty.png'))).toEqual(new Set([0]));
  });

  test('writes an overlay for each photo, and a row for each lesion', async () => {
    expect(await sharp(join(run.out, 'overlays/Cara/1/tray.jpg')).metadata()).toMatchObject({
      format: 'jpeg',
      width: 668,
    });
    const pixels = table(join(run.out, 'lesions.csv')).data.reduce(
      (sum, lesion) => sum + lesion.pixels,
      0,
    );
    expect(pixels).toBe(run.rows.reduce((sum, leaf) => sum + leaf.lesion_pixels, 0));
  });
});

test('photos of one name in different arguments keep their own results', async () => {
  const root = await folderOf({ 'a/x.jpg': tray([5]), 'b/x.jpg': tray([40]) });
  const { rows, out, code } = await grade(
    join(root, 'a'),
    join(root, 'b/x.jpg'),
    join(root, 'a/x.jpg'),
  );
  expect([code, ...rows.map(({ image, grade }) => `${image} ${grade}`)]).toEqual([
    0,
    'a/x.jpg 1',
    'b/x.jpg 3',
  ]);
  expect(readdirSync(join(out, 'overlays'))).toEqual(['a', 'b']);
});

test('a photo is graded whatever it is called', async () => {
  const names = ['[1] 50% *?.jpg', 'no extension', 'two\nlines.jpg', '葉.jpeg'];
  const root = await folderOf(Object.fromEntries(names.map((name) => [name, tray([5])])));
  if (process.platform === 'linux') {
    names.push('é.jpg');
    writeFileSync(Buffer.from(`${root}/é.jpg`, 'latin1'), await tray([5]));
  }
  const { rows, code } = await grade(root);
  expect([code, rows.map(({ image }) => image).sort()]).toEqual([0, names.sort()]);
});

test('its own overlays are not graded when the output is among the photos', async () => {
  const root = await folderOf({ 'x.jpg': tray([5]) });
  for (const out of ['first', 'first', '.'])
    await leafgrade(['grade', root, '--masks', '--out', join(root, out)]);
  expect(table(join(root, 'leaves.csv')).data).toMatchObject([{ image: 'x.jpg' }]);
});

test('--pixels-per-mm gives areas, and --no-overlays writes none', async () => {
  const { rows, out } = await grade(
    await folderOf({ 'x.jpg': tray([5]) }),
    '--pixels-per-mm',
    '4',
    '--no-overlays',
  );
  expect(rows[0]).toMatchObject({
    leaf_mm2: expect.closeTo(rows[0].leaf_pixels / 16, 1),
    scale_source: 'ruler',
  });
  expect(readdirSync(out).sort()).toEqual(['leaves.csv', 'lesions.csv']);
});

test.each([
  ['a missing folder', (root) => [join(root, 'none')], /no file or folder/],
  ['a folder without photos', (root) => [join(root, 'docs')], /no JPEG/],
  ['an unknown protocol', (root) => [root, '--protocol', 'banana'], /no protocol "banana"/],
  [
    'a file that is no model',
    (root) => [root, '--model', join(root, 'x.jpg')],
    /Cannot use .* as a leafgrade model/,
  ],
])('%s stops it with a plain message', async (_, args, message) => {
  const { code, stderr, rows } = await grade(
    ...args(await folderOf({ 'x.jpg': tray([5]), 'docs/a.txt': '' })),
  );
  expect({ code, rows, stderr }).toEqual({
    code: 2,
    rows: null,
    stderr: expect.stringMatching(message),
  });
});

describeWith('../shared/data', existsSync(SHARED_DATA), 'real photos', () => {
  test('each soybean dish has four leaves', async () => {
    const dishes = readdirSync(join(SHARED_DATA, 'trays')).filter((name) =>
      name.startsWith('soybean-dish'),
    );
    const { rows } = await grade(
      ...dishes.map((name) => join(SHARED_DATA, 'trays', name)),
      '--no-overlays',
    );
    expect(dishes.map((name) => rows.filter(({ image }) => image === name).length)).toEqual([
      4, 4, 4, 4, 4, 4, 4,
    ]);
  });
});
