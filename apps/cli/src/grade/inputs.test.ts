import fc from 'fast-check';
import { expect, test } from 'vitest';
import { outputNames } from './inputs.ts';

test('the extension is kept only where two names would collide', () => {
  expect(outputNames(['a/x.jpg', 'b/x.jpg', 'y.jpg', 'y.png', 'v1.2.tif'])).toEqual([
    'a/x',
    'b/x',
    'y.jpg',
    'y.png',
    'v1.2',
  ]);
});

test('no two photos share an output, even where case is ignored', () => {
  const name = fc.array(fc.constantFrom('a', 'A', '.jpg', '.png', ' (2)'), {
    minLength: 1,
    maxLength: 4,
  });
  fc.assert(
    fc.property(fc.uniqueArray(name.map((parts) => `x${parts.join('')}.jpg`)), (images) => {
      expect(new Set(outputNames(images).map((output) => output.toLowerCase())).size).toBe(
        images.length,
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});
