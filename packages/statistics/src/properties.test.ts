import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evenlySpread, simulate } from '../testing/simulate.ts';
import { tTail } from './distributions/classical.ts';
import { dunnettTail } from './distributions/dunnett.ts';
import { studentizedRange } from './distributions/tukey.ts';
import { analyze, describeMethods } from './index.ts';
import { compactLetters } from './model/letters.ts';
import { detectableDifference, power } from './power.ts';

const between = (min, max) => fc.integer({ min, max });

const trials = fc
  .record({
    seed: fc.nat(),
    means: between(2, 6).map((cultivars) => evenlySpread(cultivars)),
    trials: between(1, 3),
    isolates: between(1, 2),
    leaves: between(1, 3),
    lost: fc.constantFrom(0, 0.15),
  })
  .map(simulate);

function numbersIn(value) {
  if (typeof value === 'number') return [value];
  return value && typeof value === 'object' ? Object.values(value).flatMap(numbersIn) : [];
}

test('the order of rows and the unit of measurement change no test', () => {
  const property = fc.property(trials, fc.constantFrom(1e-4, 1e4), (rows, factor) => {
    const measured = (scale) =>
      rows.map((row) => ({ ...row, value: scale * (row.severity + 500) }));
    const testOf = (own) =>
      analyze(own, { trait: 'lesion-diameter' }).groups[0].comparison.cultivarTest;
    const [plain, other] = [testOf(measured(1)), testOf(measured(factor).reverse())];
    expect(other.f / plain.f).toBeCloseTo(1, 5);
    expect(other.df2 / plain.df2).toBeCloseTo(1, 5);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test('any ragged table gives one finite row for each cultivar', () => {
  const row = fc.record({
    trial: fc.constantFrom('a', 'a', 'b'),
    isolate: fc.constantFrom('x', 'x', 'y'),
    cultivar: fc.constantFrom('A', 'B', 'C', 'D'),
    replicate: fc.constantFrom('1', '2', '3'),
    severity: fc.oneof(fc.constantFrom(0, 100), between(0, 100)),
  });
  const property = fc.property(fc.array(row, { maxLength: 40, size: 'max' }), (rows) => {
    const analysis = analyze(rows, { checks: [{ cultivar: 'A', role: 'standard' }] });
    const names = analysis.cultivars.map(({ cultivar }) => cultivar);
    expect(names.sort()).toEqual([...new Set(rows.map(({ cultivar }) => cultivar))].sort());
    expect(numbersIn(analysis).every(Number.isFinite)).toBe(true);
    expect(analysis.headline + describeMethods(analysis)).not.toMatch(/undefined|NaN|null/);
  });
  fc.assert(property, { seed: 1, numRuns: 120 });
});

test('two means share a letter exactly when they do not differ', () => {
  const pairs = [...Array(7).keys()].flatMap((a) => [...Array(a).keys()].map((b) => [a, b]));
  const property = fc.property(fc.shuffledSubarray(pairs), (differing) => {
    const letters = compactLetters(7, differing);
    const apart = pairs.filter(([a, b]) => ![...letters[a]].some((l) => letters[b].includes(l)));
    expect(new Set(apart)).toEqual(new Set(differing));
  });
  fc.assert(property, { seed: 1 });
});

test('with a single comparison, Tukey and Dunnett are the t test', () => {
  const [range, dunnett] = [studentizedRange(2), dunnettTail([0.6])];
  const property = fc.property(between(1, 120), between(5, 2000), (tenthsOfT, tenthsOfDf) => {
    const [t, df] = [tenthsOfT / 10, tenthsOfDf / 10];
    expect(range.tail(t * Math.SQRT2, df) / tTail(t, df)).toBeCloseTo(2, 7);
    expect(dunnett(t, df) / tTail(t, df)).toBeCloseTo(2, 7);
  });
  fc.assert(property, { seed: 1 });
});

test('binning many distinct correlations hardly moves Dunnett’s p', () => {
  const exact = Array.from({ length: 200 }, (_, at) => 0.55 + 0.006 * (at % 40));
  const binned = exact.map((lambda, at) => lambda + 1e-9 * at);
  expect(dunnettTail(binned)(3.5, 200)).toBeCloseTo(dunnettTail(exact)(3.5, 200), 5);
});

test('the detectable difference is the one that has 80% power', () => {
  const plan = { cultivars: 20, leaves: 6, unitVariance: 0.08 ** 2, leafVariance: 0.12 ** 2 };
  expect(power({ ...plan, difference: detectableDifference(plan, 3) }, 3)).toBeCloseTo(0.8, 3);
});
