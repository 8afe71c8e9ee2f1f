import { expect, test } from 'vitest';
import { nameLesions } from './name-lesions.ts';

/**
 * A leaf of 10,000 cells has 2,000 of brown lesion, the first 500 of them in `colour`.
 * `chanceAt` gives the first disease's chance; the other has the rest.
 */
function valuesWith(colour, chanceAt) {
  const size = { width: 100, height: 100 };
  const cells = new Uint8Array(10_000).fill(1).fill(2, 0, 2000);
  const data = new Uint8Array(30_000).map((_, byte) => (byte < 1500 ? colour : BROWN)[byte % 3]);
  const first = cells.map((_, at) => chanceAt(at));
  const planes = [first, first.map((byte) => 255 - byte)];
  nameLesions({ window: { x: 0, y: 0, ...size }, ...size, cells }, planes, { ...size, data });
  return [cells[50], cells[250], cells[1500], cells[5000]];
}

const [BROWN, ORANGE] = [
  [80, 55, 40],
  [230, 140, 40],
];

test('a second disease takes in the doubtful cells of its own colour', () => {
  expect(valuesWith(ORANGE, (at) => (at < 200 ? 250 : at < 500 ? 100 : 2))).toEqual([2, 2, 3, 1]);
});

test('doubt among lesions that look alike does not add a second disease', () => {
  expect(valuesWith(BROWN, (at) => (at < 500 ? 140 : 2))).toEqual([3, 3, 3, 1]);
});
