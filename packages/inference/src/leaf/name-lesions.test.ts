import { expect, test } from 'vitest';
import { nameLesions } from './name-lesions.ts';

/** The values on a leaf of 10,000 cells, where 200 of 1,000 lesion cells lean to a second disease. */
function valuesWith(chance) {
  const cells = new Uint8Array(10_000).fill(1).fill(2, 0, 1000);
  const second = new Uint8Array(cells.length).fill(chance, 0, 200);
  const size = { width: 100, height: 100 };
  nameLesions({ window: { x: 0, y: 0, ...size }, ...size, cells }, [
    second,
    second.map((byte) => 255 - byte),
  ]);
  return [cells[0], cells[500], cells[5000]];
}

test('a second disease that the model is sure of is named', () => {
  expect(valuesWith(250)).toEqual([2, 3, 1]);
});

test('doubt does not add a second disease', () => {
  expect(valuesWith(140)).toEqual([3, 3, 1]);
});
