import { describe, expect, test } from 'vitest';
import { protocolNamed } from '#grading';
import { drawLeaf } from './draw/leaf.ts';
import { trayOf } from './draw/testing.ts';
import { drawTray, LABEL_PIXELS } from './draw/tray.ts';
import { measurePhoto } from './measure-photo.ts';
import { shippedModelPath } from './model/file.ts';
import { loadModel } from './model/networks.ts';
import { fromRaw, sharp, toPicture } from './photo/sharp.ts';
import { heatMapPng } from './render/views.ts';

const model = await loadModel(shippedModelPath());
const trayImage = (...tray) => fromRaw(drawTray(trayOf(...tray)));

async function measure(image, protocol = 'potato-late-blight') {
  return (
    await measurePhoto(
      model,
      protocolNamed(protocol),
      await image.png({ compressionLevel: 1 }).toBuffer(),
    )
  ).measured;
}

function expectSeverities({ leaves }, wanted, tolerance) {
  expect(leaves).toHaveLength(wanted.length);
  for (const [index, leaf] of leaves.entries())
    expect(Math.abs(leaf.severityPercent - wanted[index])).toBeLessThan(tolerance);
}

test('the whole range of severity is measured, in reading order', async () => {
  const severities = [0, 1, 18, 40, 60, 100];
  const photo = await measure(trayImage(severities));
  expectSeverities(photo, severities, 3);
  expect(photo.leaves.map(({ grade }) => grade)).toEqual([0, 1, 2, 3, 4, 5]);
  expect(photo.leaves.map(({ flags }) => flags)).toEqual(severities.map(() => []));
  expect(photo.leaves[0]).toMatchObject({ lesions: [], diagnosis: { name: 'healthy' } });
  expect(photo.leaves[2]).toMatchObject({ lesions: [{}], diagnosis: { name: 'late-blight' } });
  expect(photo.scale).toBeNull();
});

test("a dead neighbour that overlaps does not count in a healthy leaf's severity", async () => {
  const picture = drawTray(trayOf([], 1, { pitch: 520 }));
  drawLeaf(
    picture,
    { seed: 7919, severityPercent: 0 },
    { x: 230, y: 310, length: 300, radians: -1.5 },
  );
  drawLeaf(
    picture,
    { seed: 104729, severityPercent: 100 },
    { x: 405, y: 310, length: 300, radians: -1.6 },
  );
  expectSeverities(await measure(fromRaw(picture)), [0, 100], 3);
});

test('two hundred small leaves are all found', async () => {
  const severities = Array.from({ length: 200 }, (_, index) => (index % 4) * 25);
  const { leaves } = await measure(trayImage(severities, 2, { pitch: 90 }), 'any-leaf');
  expect(leaves).toHaveLength(200);
  expect(
    leaves.every(({ diagnosis, flags }) => diagnosis === null && flags.includes('few-pixels')),
  ).toBe(true);
});

test('boxes and areas are in the pixels of the photo, however large it is', async () => {
  const [small] = (await measure(trayImage([30]))).leaves;
  const [large] = (await measure(trayImage([30]).resize(388 * 8))).leaves;
  expect(large.leafPixels / small.leafPixels / 64).toBeCloseTo(1, 1);
  expect(large.box.x / 8).toBeCloseTo(small.box.x, -1);
  expect(Math.abs(large.severityPercent - small.severityPercent)).toBeLessThan(1);
});

test('an empty tray with a label has no leaf, and says so', async () => {
  expect(await measure(trayImage([], 1, { labelMm: 30 }))).toMatchObject({
    leaves: [],
    warnings: [expect.stringMatching(/No leaf/)],
  });
});

test('a greyscale photo is refused even when it is saved as colour', async () => {
  const grey = await toPicture(trayImage([20, 40]).modulate({ saturation: 0 }));
  await expect(measure(fromRaw(grey))).rejects.toThrow(/greyscale/);
});

test.each([0, 20, 135])('a printed label gives the scale at %d degrees', async (degrees) => {
  const { scale } = await measure(
    trayImage([20], 1, { labelMm: 30 }).rotate(degrees, { background: '#ddd' }),
  );
  expect(scale.source).toBe('label');
  expect(Math.abs(scale.pixelsPerMm / (LABEL_PIXELS / 30) - 1)).toBeLessThan(0.015);
});

describe('flags', () => {
  test.each([
    ['blur', (image) => image.blur(4)],
    ['exposure', (image) => image.linear(0.22, 0)],
    ['exposure', (image) => image.linear(2.2, 0)],
    ['cut-by-frame', (image) => image.extract({ left: 0, top: 0, width: 388, height: 240 })],
    ['few-pixels', (image) => image.resize(120)],
    ['yellowing', (image) => image.linear([1.9, 1.35, 0.9], [0, 0, 0])],
  ])('%s', async (flag, spoil) => {
    const { leaves } = await measure(spoil(trayImage([8])));
    expect(leaves[0].flags).toContain(flag);
  });

  test('another disease is flagged, but a small spot never is', async () => {
    const { leaves } = await measure(trayImage([30, 2]), 'potato-early-blight');
    expect(leaves.map(({ flags }) => flags.includes('other-disease'))).toEqual([true, false]);
  });
});

test('the heat map of a blighted leaf is hottest at its lesion', async () => {
  const [{ mask, lesions }] = (await measure(trayImage([12]))).leaves;
  const png = await heatMapPng(model, await trayImage([12]).png().toBuffer(), mask);
  const heat = await sharp(png).extractChannel('green').raw().toBuffer();
  const peak = heat.indexOf(heat.reduce((a, b) => Math.max(a, b)));
  const x = mask.window.x + ((peak % mask.width) * mask.window.width) / mask.width;
  const y = mask.window.y + ((peak / mask.width) * mask.window.height) / mask.height;
  expect(Math.hypot(x - lesions[0].x, y - lesions[0].y)).toBeLessThan(
    1.3 * Math.sqrt(lesions[0].pixels / Math.PI),
  );
});
