import { randomLcg, randomNormal } from 'd3-random';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { divideByGrid, divideByLabels } from './divide.ts';
import { follow, showSameLeaves } from './follow.ts';

const RUNS = { seed: 1, numRuns: 60 };
const turns = fc.integer({ min: 0, max: 359 }).map((degrees) => (degrees * Math.PI) / 180);

/** `variety` is how much the outlines differ: 0.02 for leaflets, and 0 for punched discs. */
function trayOf(seed, columns, rows, variety) {
  const normal = randomNormal.source(randomLcg(seed))();
  const shapes = Array.from({ length: columns * rows }, (_, at) => ({
    x: 200 * (at % columns) + 20 * normal(),
    y: 200 * Math.floor(at / columns) + 20 * normal(),
    size: 100 * (1 + 4 * variety * normal()),
    outline: Array.from({ length: 12 }, (_, order) =>
      [normal(), normal()].map((value) => (variety * value) / (1 + order / 2)),
    ),
  }));
  return { shapes, normal };
}

const rotated = ([x, y], angle) => [
  x * Math.cos(angle) - y * Math.sin(angle),
  x * Math.sin(angle) + y * Math.cos(angle),
];

function later({ shapes, normal }, turn, zoom, shift = 10) {
  return shapes.map(({ x, y, size, outline }, was) => {
    const place = rotated([zoom * (x + shift * normal()), zoom * (y + shift * normal())], turn);
    const own = turn + 0.02 * shift * normal();
    return {
      was,
      x: 900 + place[0],
      y: place[1],
      size: zoom * size * (1 + 0.01 * normal()),
      outline: outline.map((terms, at) =>
        rotated(
          terms.map((term) => term + 0.0006 * normal()),
          (at + 2) * own,
        ),
      ),
    };
  });
}

const view = (shapes) => ({ shapes, pixelsPerMm: null });
const mistakes = (before, after, flipped) =>
  follow(view(before), view(after), flipped).filter((pair) => after[pair.after].was !== pair.before)
    .length;

test('leaves are followed on a turned tray, also when they were shuffled or some are gone', () => {
  fc.assert(
    fc.property(fc.nat(), turns, fc.constantFrom(10, 300), fc.nat(2), (seed, turn, shift, gone) => {
      const tray = trayOf(seed, 3, 2, 0.02);
      expect(mistakes(tray.shapes, later(tray, turn, 1.3, shift).reverse().slice(gone))).toBe(0);
    }),
    RUNS,
  );
});

test('discs that all look alike are followed by their places', () => {
  fc.assert(
    fc.property(fc.nat(), turns, (seed, turn) => {
      const tray = trayOf(seed, 6, 4, 0);
      expect(mistakes(tray.shapes, later(tray, turn, 1, 3).reverse())).toBe(0);
    }),
    { ...RUNS, numRuns: 20 },
  );
});

test('leaves that were turned over are known by their mirror images', () => {
  const tray = trayOf(1, 3, 2, 0.02);
  const mirrored = tray.shapes.map((shape) => ({
    ...shape,
    outline: shape.outline.map(([cos, sin]) => [cos, -sin]),
  }));
  expect(mistakes(tray.shapes, later({ ...tray, shapes: mirrored }, 1, 1, 300), true)).toBe(0);
});

test('a retake shows the same leaves, and another tray of the same layout does not', () => {
  const [tray, other] = [trayOf(1, 3, 2, 0.02), trayOf(2, 3, 2, 0.02)];
  expect(
    [tray, other].map((own) => showSameLeaves(view(tray.shapes), view(later(own, 0.3, 0.8)))),
  ).toEqual([true, false]);
});

/** Each cell has its label in a corner, and 3 × 2 leaves. */
function cellsOf(rows, columns, turn = 0) {
  const at = (x, y) =>
    Object.fromEntries(rotated([x, y], turn).map((value, axis) => ['xy'[axis], value]));
  const corners = Array.from({ length: rows * columns }, (_, cell) => [
    760 * (cell % columns),
    420 * Math.floor(cell / columns),
  ]);
  return {
    labels: corners.map(([x, y]) => at(x, y)),
    leaves: corners.flatMap(([x, y], owner) =>
      Array.from({ length: 6 }, (_, leaf) => ({
        ...at(x + 220 + 190 * (leaf % 3), y + 100 + 190 * Math.floor(leaf / 3)),
        size: 100,
        owner,
      })),
    ),
  };
}

test.each([
  [3, 1],
  [1, 2],
  [2, 2],
  [2, 3],
])('leaves go to their labels in %i × %i cells, at any angle', (rows, columns) => {
  fc.assert(
    fc.property(turns, (turn) => {
      const { leaves, labels } = cellsOf(rows, columns, turn);
      expect(divideByLabels(leaves, labels)).toEqual({
        clear: true,
        owners: leaves.map(({ owner }) => owner),
      });
    }),
    RUNS,
  );
  const { leaves } = cellsOf(rows, columns);
  expect(divideByGrid(leaves, `${rows}x${columns}`, rows * columns)).toEqual({
    clear: true,
    owners: leaves.map(({ owner }) => owner),
  });
});

test('a leaf on the border between two replicates is not guessed at', () => {
  const { leaves, labels } = cellsOf(2, 1);
  expect(divideByLabels([...leaves, { x: 400, y: 405 }], labels).clear).toBe(false);
  expect(() => divideByGrid(leaves, '2x2', 2)).toThrow(/does not hold 2/);
});
