import { existsSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { beforeAll, describe, expect, test } from 'vitest';
import { protocolNamed } from '#grading';
import { InferencePool, readModelFile, shippedModelPath } from '#inference';
import { trayOf } from '../packages/inference/src/draw/testing.ts';
import { drawTray } from '../packages/inference/src/draw/tray.ts';
import { measurePhoto } from '../packages/inference/src/measure-photo.ts';
import { loadModel } from '../packages/inference/src/model/networks.ts';
import { fromRaw } from '../packages/inference/src/photo/sharp.ts';
import { wholeMask } from '../packages/inference/src/render/masks.ts';
import { leafgrade } from './support/command.ts';
import { folderOf, tray } from './support/files.ts';
import { grade } from './support/grade.ts';

const shipped = await loadModel(shippedModelPath());
const anyLeaf = protocolNamed('any-leaf');
const greyPng = (grid) => fromRaw(grid, 1).toColourspace('b-w').png().toBuffer();

/** Three leaves with brown lesions (value 2) and a pale patch (3) that the shipped model passes over. */
async function mildewedTray(seed) {
  const picture = drawTray(trayOf([4, 12, 0], seed));
  const { measured } = await measurePhoto(
    shipped,
    anyLeaf,
    await fromRaw(picture).png().toBuffer(),
  );
  const mask = wholeMask(measured);
  const percents = measured.leaves.map(({ box, leafPixels }, index) => {
    const [x, y] = [box.x + box.width / 2, box.y + box.height * (0.35 + 0.15 * index)];
    let pixels = 0;
    for (const [at, value] of mask.data.entries()) {
      const distance = Math.hypot((at % mask.width) - x, at / mask.width - y);
      if (value !== 1 || distance > 22 + 5 * index) continue;
      for (const byte of [3 * at, 3 * at + 1, 3 * at + 2]) picture.data[byte] += 45;
      mask.data[at] = 3;
      pixels++;
    }
    return (100 * pixels) / leafPixels;
  });
  return {
    photo: fromRaw(picture).jpeg({ quality: 92 }).toBuffer(),
    mask: greyPng(mask),
    percents,
  };
}

async function adapt(files, ...options) {
  const out = join(await folderOf(), 'lab.lgm');
  return { ...(await leafgrade(['adapt', await folderOf(files), '--out', out, ...options])), out };
}

describe('teaching two diseases from two corrected trays', () => {
  let run;
  beforeAll(async () => {
    const [first, second] = [await mildewedTray(1), await mildewedTray(2)];
    const files = {
      'a.jpg': first.photo,
      'a.png': first.mask,
      'more/b.JPG': second.photo,
      'more/b.png': second.mask,
      'alone.jpg': tray([5]),
      'classes.json': '{"2": "blight", "3": "downy-mildew"}',
    };
    run = await adapt(files, '--protocol', 'any-leaf');
  });

  test('reports a smaller error on leaves left out of the fit', () => {
    expect(run).toMatchObject({ code: 0, stderr: expect.stringMatching(/^warning: alone.jpg/) });
    const [before, after] = /Severity error, points +(\S+) +(\S+)/.exec(run.stdout).slice(1);
    expect(Number(after)).toBeLessThan(before / 2);
    expect(run.stdout).toContain('Fitted to 6 leaves');
  });

  test('writes a model that names its parent and its classes', async () => {
    expect((await readModelFile(run.out)).manifest).toMatchObject({
      parent: shipped.sha256,
      tissueClasses: ['background', 'healthy', 'blight', 'downy-mildew'],
    });
  });

  test('the model measures both on a new tray', async () => {
    const { photo, percents } = await mildewedTray(3);
    const folder = await folderOf({ 'c.jpg': photo });
    const { rows } = await grade(folder, '--protocol', 'any-leaf', '--model', run.out);
    expect(rows).toHaveLength(3);
    for (const [index, blight] of [4, 12, 0].entries()) {
      expect(Math.abs(rows[index].downy_mildew_percent - percents[index])).toBeLessThan(2);
      expect(Math.abs(rows[index].blight_percent - blight)).toBeLessThan(2);
    }
  });
});

test('masks that the model already agrees with, given leaf by leaf, change nothing', async () => {
  const folder = await folderOf({ 'a.jpg': tray([5, 20, 40, 60]) });
  const [photo, protocol] = [join(folder, 'a.jpg'), protocolNamed('potato-late-blight')];
  const { leaves } = (await measurePhoto(shipped, protocol, photo)).measured;
  const examples = leaves.slice(1).map(({ mask }) => ({ photo, mask }));
  const pool = new InferencePool(1);
  const model = { path: shippedModelPath(), device: 'cpu' };
  const adapted = await pool
    .run('adapt', { model, protocol, examples })
    .finally(() => pool.close());
  expect(adapted).toMatchObject({
    leaves: 3,
    warnings: [expect.stringMatching(/stay as shipped/)],
  });
  expect(adapted.after).toEqual(adapted.before);

  const lab = await loadModel(join(await folderOf({ 'lab.lgm': adapted.bytes }), 'lab.lgm'));
  expect(lab.sha256).toBe(adapted.sha256);
  expect((await measurePhoto(lab, protocol, photo)).measured.leaves).toEqual(leaves);
});

describe('bad input stops it with a plain message', async () => {
  const photo = await tray([5]);
  const { width, height } = await sharp(photo).metadata();
  const filled = (value, size = { width, height }) =>
    greyPng({ ...size, data: new Uint8Array(size.width * size.height).fill(value) });

  test.each([
    ['no masks', {}, /no photo NAME.jpg with a mask/],
    ['a mask of another size', { 'a.png': filled(1, { width: 9, height: 8 }) }, /a.jpg: .*9 × 8/],
    ['a black and white mask', { 'a.png': filled(255) }, /a.jpg: .*value 255/],
    ['a mask in colour', { 'a.png': sharp(photo).png().toBuffer() }, /a.jpg: .*(colour|value)/],
    ['a mask that is no PNG', { 'a.png': 'text' }, /a.jpg: .*not a PNG/],
    ['an empty mask', { 'a.png': filled(0) }, /0 corrected leaves.*a.jpg: .*marks no leaf/],
    ['one leaf', { 'a.png': filled(1) }, /1 corrected leaf was found.*3 or more/],
    ['broken names', { 'a.png': filled(1), 'classes.json': '{' }, /classes.json cannot be read/],
    ['a gap in names', { 'a.png': filled(1), 'classes.json': '{"3": "a"}' }, /value 2/],
  ])('%s', async (_, files, message) => {
    const { code, stderr, out } = await adapt({ 'a.jpg': photo, ...files });
    expect({ code, stderr, written: existsSync(out) }).toEqual({
      code: 2,
      stderr: expect.stringMatching(message),
      written: false,
    });
  });
});
