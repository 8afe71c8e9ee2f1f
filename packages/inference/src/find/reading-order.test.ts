import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inReadingOrder } from './reading-order.ts';

test('a grid is read row by row, however it slopes and in whatever order it was found', () => {
  const grids = fc.record({
    rows: fc.integer({ min: 1, max: 8 }),
    columns: fc.integer({ min: 1, max: 15 }),
    slope: fc.integer({ min: -15, max: 15 }),
    jitter: fc.array(fc.integer({ min: -10, max: 10 }), { minLength: 120, maxLength: 120 }),
  });
  fc.assert(
    fc.property(grids, ({ rows, columns, slope, jitter }) => {
      const leaves = Array.from({ length: rows * columns }, (_, index) => {
        const [row, column] = [Math.floor(index / columns), index % columns];
        return {
          box: {
            x: 100 * column - jitter[index],
            y: 100 * row + slope * column + jitter[index],
            width: 60,
            height: 80,
          },
        };
      });
      expect(inReadingOrder(leaves.toReversed())).toEqual(leaves);
    }),
    { seed: 1 },
  );
});
