import { expect, test } from 'vitest';
import { lesionValues } from './readings.ts';

const leaf = (replicateId, mm, pixelsPerMm = 2) => ({
  replicateId,
  pixelsPerMm,
  dpi: 5,
  leafPixels: 9000,
  largestLesionPixels: mm ? Math.PI * mm ** 2 : null,
});
const readings = [leaf(1, 20), leaf(1, 3), leaf(2, 3), leaf(2, 0), leaf(3, 20, null)];

test('diameter counts spreading lesions, and is 0 for a replicate that has none', () => {
  expect(lesionValues(readings, 'lesion-diameter')).toEqual([expect.closeTo(20), null, 0, 0, null]);
});

test('infection efficiency and growth are missing, not zero, without a scale', () => {
  expect(lesionValues(readings, 'infection-efficiency')).toEqual([100, 0, 0, 0, null]);
  expect(lesionValues(readings, 'growth-rate').slice(3)).toEqual([0, null]);
});
