import { expect, test } from 'vitest';
import { dayOfFolders, placementOf } from './folder-path.ts';

test.each([
  ['Cara/1/a.jpg', 'Cara', '1', null],
  ['Spring/Maris  Piper/Rep 01/a.jpg', 'Maris Piper', '1', null],
  ['Spring\\CIP 393371.58\\r2\\a.jpg', 'CIP 393371.58', '2', null],
  ['R1/block_c/a.jpg', 'R1', 'C', null],
  ['Cara/Tray 4/a.jpg', 'Cara', 'tray 4', null],
  ['Day 5/Cara/ii/a.jpg', 'Cara', '2', 5],
  ['Trial/Cara/72hpi/tray_01/a.jpg', 'Cara', 'tray 1', 3],
  ['Trial/Cara/3/7dpi/a.jpg', 'Cara', '3', 7],
])('%s', (path, cultivar, block, dpi) => {
  expect([placementOf(path), dayOfFolders(path)]).toEqual([{ cultivar, block }, dpi]);
});

test.each([
  ['a.jpg', /not known/],
  ['Cara/Day 5/a.jpg', /not known/],
  ['Spring/Cara/a.jpg', /"Cara" does not look like a replicate/],
  ['Spring/Rep 1/12/a.jpg', /"Rep 1" looks like a replicate/],
  ['Trial/Boxer/a.jpg', /"Boxer" does not look/],
  ['Trial/Beta/a.jpg', /"Beta" does not look/],
  ['Cara/2026-03-06/1/a.jpg', /looks like a date/],
  ['Cara/1/underside/a.jpg', /"underside" does not look like a replicate/],
])('%s is refused, not guessed', (path, reason) => {
  expect(() => placementOf(path)).toThrow(reason);
});
