import { expect, test } from 'vitest';
import { protocolNamed } from '#grading';
import { classesFor } from './classes.ts';

const [apple, pear, anyLeaf] = ['apple', 'pear', 'any-leaf'].map(protocolNamed);
const modelOf = (crop, names) => ({
  manifest: { crop, tissueClasses: ['background', 'healthy', ...names] },
});
const [potatoModel, appleModel] = [modelOf('potato', ['lesion']), modelOf('apple', apple.diseases)];

test('lesions of one value stay unnamed, even under pear', () => {
  expect(classesFor(potatoModel, anyLeaf, [2]).diseases).toEqual([]);
  expect(classesFor(appleModel, pear, [2]).diseases).toEqual([]);
});

test('further values get names of their own', () => {
  expect(classesFor(potatoModel, anyLeaf, [2, 3]).diseases).toEqual(['class-2', 'class-3']);
});

test("pear's diseases keep the protocol's mask values, taught or not", () => {
  expect(classesFor(appleModel, pear, [2, 3], ['rust', 'slug'])).toMatchObject({
    diseases: pear.diseases,
    inherited: 0,
    untaught: ['spot', 'curl'],
    values: new Map([
      [2, 5],
      [3, 2],
    ]),
  });
});

test("a new disease follows the apple model's own", () => {
  expect(classesFor(appleModel, apple, [2, 3], ['mildew', 'Black rot'])).toMatchObject({
    diseases: [...apple.diseases, 'mildew'],
    inherited: 6,
    untaught: [],
    values: new Map([
      [2, 8],
      [3, 4],
    ]),
  });
});

test.each([
  [[2, 4], ['rust', 'miner'], /value 4, but only the values up to 3/],
  [[2], ['rust', 'Rust'], /named twice/],
  [[2], ['healthy'], /cannot name a disease/],
  [[2], ['=cmd'], /cannot name a disease/],
  [[], ['rust'], /no disease to learn/],
])('values %j named %j are refused', (present, names, message) => {
  expect(() => classesFor(potatoModel, anyLeaf, present, names)).toThrow(message);
});
