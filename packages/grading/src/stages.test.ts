import { expect, test } from 'vitest';
import { diseaseColumn, diseaseShares, levelOf, stageOf } from './stages.ts';

test.each([
  [0.001, 'initial'],
  [9.999, 'initial'],
  [10, 'mid'],
  [25, 'mid'],
  [25.001, 'severe'],
  [50, 'severe'],
  [50.001, 'end'],
  [100, 'end'],
])('%d%% of the leaf is the %s stage', (percent, stage) => {
  expect(stageOf(percent)).toBe(stage);
});

test.each([-1, 100.5, Number.NaN])('%d%% has no stage', (percent) => {
  expect(() => stageOf(percent)).toThrow(RangeError);
});

test.each([
  [5, 5, 0],
  [20, 20, 1],
  [30, 30, 2],
  [5, 20, 4],
  [5, 30, 5],
  [5, 60, 6],
  [20, 30, 7],
  [20, 60, 8],
  [30, 60, 9],
])('%d%% and %d%% are level %d, whichever disease is the larger', (first, second, level) => {
  expect(levelOf({ scab: first, rust: second }, 100)).toBe(level);
  expect(levelOf({ scab: second, rust: first }, 100)).toBe(level);
});

test("the pome paper's worked examples", () => {
  expect(levelOf({ rust: 1700, scab: 800 }, 6500)).toBe(7);
  expect(levelOf({ rust: 700, scab: 300 }, 6000)).toBe(4);
});

test('a level takes the two largest diseases, and needs two', () => {
  expect(levelOf({ scab: 1, rust: 30, alternaria: 15 }, 100)).toBe(7);
  expect(levelOf({ scab: 0, rust: 30 }, 100)).toBeNull();
  expect(levelOf({}, 100)).toBeNull();
});

test('an absent disease is 0% and has no stage', () => {
  expect(diseaseShares({ scab: 0, rust: 50 }, 400)).toEqual([
    { disease: 'scab', pixels: 0, percent: 0, stage: null },
    { disease: 'rust', pixels: 50, percent: 12.5, stage: 'mid' },
  ]);
});

test('columns are in snake case', () => {
  expect(diseaseColumn('black-rot', 'percent')).toBe('black_rot_percent');
});
