import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nearMissFinder } from '../cultivars.ts';
import { batchesOf, shuffled } from './layout.ts';

const cultivarsOf = (count, checks) =>
  Array.from({ length: count + checks }, (_, at) => ({ key: `c${at}`, isCheck: at < checks }));

test('batches are even, fit a day, repeat the checks and have each other cultivar once', () => {
  fc.assert(
    fc.property(
      fc.nat(),
      fc.integer({ min: 1, max: 60 }),
      fc.integer({ min: 1, max: 3 }),
      fc.integer({ min: 1, max: 20 }),
      (seed, count, checks, room) => {
        const design = { seed, cultivars: cultivarsOf(count, checks), perBatch: checks + room };
        const batches = batchesOf(design);
        const sizes = batches.map((batch) => batch.length);
        expect([batches.length, batches.flat().length, new Set(batches.flat()).size]).toEqual([
          Math.ceil(count / room),
          count + checks * batches.length,
          count + checks,
        ]);
        expect(Math.max(...sizes)).toBeLessThanOrEqual(
          Math.min(checks + room, Math.min(...sizes) + 1),
        );

        const settled = new Map(batches.flatMap((batch, at) => batch.map((key) => [key, at])));
        const grown = batchesOf({ ...design, cultivars: cultivarsOf(count + 5, checks) }, settled);
        for (const [at, batch] of batches.entries())
          expect(grown[at]).toEqual(expect.arrayContaining(batch));
      },
    ),
    { seed: 1, numRuns: 50 },
  );
});

test('batches with no check to link them are refused', () => {
  expect(() => batchesOf({ seed: 1, cultivars: cultivarsOf(6, 0), perBatch: 3 })).toThrow(
    /Mark a check/,
  );
});

test('an order depends on the seed alone, and every place is as likely', () => {
  expect(shuffled(['a', 'b', 'c', 'd'], 7, 'x')).toEqual(shuffled(['d', 'c', 'a', 'b'], 7, 'x'));
  const places = Array.from({ length: 2000 }, (_, seed) =>
    shuffled(['a', 'b', 'c', 'd'], seed).indexOf('a'),
  );
  for (const place of [0, 1, 2, 3])
    expect(places.filter((own) => own === place).length / 2000).toBeCloseTo(0.25, 1);
});

test('slips of the pen are near misses, and neighbouring clones are not', () => {
  const near = nearMissFinder(['Désirée', 'Maris Piper', 'CIP 393371.58', 'R1']);
  expect(
    ['Desiree', 'Marris Pipper', 'CIP-393371.58', 'CIP 393371.59', 'R2', 'maris piper'].map(near),
  ).toEqual([['Désirée'], ['Maris Piper'], ['CIP 393371.58'], [], [], []]);
});
