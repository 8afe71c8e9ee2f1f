import fc from 'fast-check';
import { expect, test } from 'vitest';
import { blankGrid, paintMask } from '../render/masks.ts';
import { areasInPhoto } from './areas.ts';
import { measureLesions } from './lesions.ts';
import { rotsFromStalk } from './stalk.ts';

/** A round leaf of radius 80, with lesions given as [x, y, radius]. */
function leafWith(lesions, { stalk = false } = {}) {
  const [width, height] = [200, 240];
  const cells = Uint8Array.from({ length: width * height }, (_, at) => {
    const [x, y] = [at % width, Math.floor(at / width)];
    const onLeaf =
      Math.hypot(x - 100, y - 100) < 80 || (stalk && Math.abs(x - 100) < 4 && y > 100 && y < 230);
    if (!onLeaf) return 0;
    return lesions.some(([cx, cy, radius]) => Math.hypot(x - cx, y - cy) < radius) ? 2 : 1;
  });
  return { window: { x: 10, y: 20, width, height }, width, height, cells };
}

test('a free lesion has its area and centre, and no limit', () => {
  expect(measureLesions(leafWith([[90, 110, 20]]))).toEqual([
    {
      x: 100,
      y: 130,
      pixels: expect.closeTo(Math.PI * 400, -1.5),
      limitedByMargin: false,
      limitedByLesion: false,
    },
  ]);
});

test('a lesion on the edge is limited by the margin', () => {
  expect(measureLesions(leafWith([[170, 100, 25]]))).toMatchObject([
    { limitedByMargin: true, limitedByLesion: false },
  ]);
});

test('two lesions that have met are two, and limit each other', () => {
  const lesions = measureLesions(
    leafWith([
      [75, 100, 24],
      [115, 100, 20],
      [100, 50, 6],
    ]),
  );
  expect(lesions.map((lesion) => lesion.limitedByLesion)).toEqual([true, true, false]);
  expect(lesions[0].pixels / lesions[1].pixels).toBeCloseTo((24 / 20) ** 2, 0);
});

test('an oval lesion is one', () => {
  expect(
    measureLesions(
      leafWith([
        [85, 100, 25],
        [100, 100, 25],
        [115, 100, 25],
      ]),
    ),
  ).toHaveLength(1);
});

test('rot is seen only where it spreads from a stalk', () => {
  expect(rotsFromStalk(leafWith([[100, 200, 55]], { stalk: true }))).toBe(true);
  expect(rotsFromStalk(leafWith([[100, 0, 55]], { stalk: true }))).toBe(false);
  expect(rotsFromStalk(leafWith([[100, 200, 55]]))).toBe(false);
});

test('at any zoom, the counts are those of the mask that is written', () => {
  const side = (max) => fc.integer({ min: 1, max });
  const masks = fc
    .tuple(side(12), side(12), side(40), side(40))
    .chain(([width, height, across, down]) =>
      fc
        .uint8Array({ minLength: width * height, maxLength: width * height, max: 2 })
        .map((cells) => ({
          width,
          height,
          cells,
          window: { x: 3, y: 5, width: across, height: down },
        })),
    );
  fc.assert(
    fc.property(masks, (mask) => {
      const photo = blankGrid({ width: 50, height: 50 });
      paintMask(photo, mask);
      const lesionPixels = photo.data.filter((value) => value === 2).length;
      expect(areasInPhoto(mask)).toMatchObject({
        lesionPixels,
        leafPixels: photo.data.filter(Boolean).length,
      });
      expect(measureLesions(mask).reduce((sum, { pixels }) => sum + pixels, 0)).toBe(lesionPixels);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a patch of two diseases is two lesions, and each disease has its own pixels', () => {
  const mask = leafWith([[100, 100, 30]]);
  mask.cells = mask.cells.map((cell, at) => (cell === 2 && at % mask.width > 110 ? 4 : cell));
  const diseases = ['scab', 'rust', 'black-rot', 'curl'];
  const [larger, smaller, ...others] = measureLesions(mask, diseases);
  expect([larger.disease, smaller.disease, others]).toEqual(['scab', 'black-rot', []]);
  expect(areasInPhoto(mask, diseases, ['curl']).pixelsByDisease).toEqual({
    scab: larger.pixels,
    rust: 0,
    'black-rot': smaller.pixels,
  });
});
