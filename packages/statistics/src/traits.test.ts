import { expect, test } from 'vitest';
import {
  agreement,
  analyze,
  differenceBetween,
  progressAreas,
  progressCurves,
  replicatesNeeded,
  weightedKappa,
} from './index.ts';

/** Two leaves in each of three replicates, whose disease grows steadily from day 2 to day 6. */
const course = [
  ['Slow', 2],
  ['Fast', 10],
].flatMap(([cultivar, rate]) =>
  [1, 2, 3].flatMap((replicate) =>
    [-1, 1].flatMap((leaf) =>
      [2, 4, 6].map((dpi) => {
        const severity = rate * dpi + leaf + (replicate - 2) * (rate / 5);
        return { cultivar, replicate: `R${replicate}`, leaf, dpi, severity, value: severity };
      }),
    ),
  ),
);

const codes = ({ notes }) => notes.map((note) => note.code);

function expectObserved(analysis, slow, fast) {
  const observed = analysis.cultivars.map((row) => row.observed);
  expect(observed).toEqual([expect.closeTo(slow, 9), expect.closeTo(fast, 9)]);
}

test.each([
  [{}, 'raudpc', 'angular', 8, 40],
  [{ dpi: 2 }, 'severity', 'angular', 4, 20],
  [{ trait: 'severity' }, 'severity', 'angular', 12, 60],
  [{ trait: 'lesion-diameter', scale: 'logit' }, 'lesion-diameter', 'percent', 12, 60],
  [{ trait: 'growth-rate', dpi: 4 }, 'growth-rate', 'percent', 2, 10],
  [{ trait: 'infection-efficiency', dpi: 4 }, 'infection-efficiency', 'angular', 8, 40],
  [{ trait: { name: 'spores', isPercent: false } }, 'custom', 'percent', 8, 40],
  [{ trait: 'grade', dpi: 6 }, 'grade', 'percent', 40, 80],
])('%j analyses %s', (options, key, scale, slow, fast) => {
  const analysis = analyze(course, options);
  expect(analysis).toMatchObject({ trait: { key }, scale });
  expect(analysis.cultivars[0].leaves).toBe(6);
  expectObserved(analysis, slow, fast);
});

test('grades alone are compared as the disease index', () => {
  const graded = course.map((row) => ({ ...row, severity: null, grade: row.leaf + 2 }));
  const analysis = analyze(graded, { dpi: 6 });
  expect(codes(analysis)).toContain('grades-only');
  expect(analysis.cultivars[0]).toMatchObject({
    diseaseIndex: 40,
    gradeCounts: [0, 3, 0, 3, 0, 0],
  });
});

test('a missing middle day is bridged, and a missing end leaves the leaf out', () => {
  expectObserved(analyze(course.toSpliced(1, 1)), 8, 40);
  const analysis = analyze(course.toSpliced(0, 1));
  expect(analysis.cultivars[0].leaves).toBe(5);
  expect(codes(analysis)).toContain('incomplete-course');
});

test('a day that is still being read does not shorten the others', () => {
  const begun = [...course, { ...course[2], dpi: 8, severity: 90 }];
  expectObserved(analyze(begun), 8, 40);
  expectObserved(analyze(begun, { trait: 'severity' }), 12, 60);
});

test('untracked leaves are integrated as replicate means, and keep their grades', () => {
  const analysis = analyze(course.map((row) => ({ ...row, leaf: null })));
  expectObserved(analysis, 8, 40);
  expect(codes(analysis)).toContain('untracked-leaves');
  expect(analysis.cultivars[1]).toMatchObject({
    diseaseIndex: 80,
    gradeCounts: [0, 0, 0, 0, 6, 0],
  });
});

test('falling severity is flagged and not altered', () => {
  const analysis = analyze(course.with(2, { ...course[2], severity: course[2].severity - 6 }));
  expect(codes(analysis)).toContain('falling-severity');
  expectObserved(analysis, 7.75, 40);
});

test('the susceptibility scale is relative to the check, which must have disease', () => {
  const checks = [{ cultivar: 'Fast', role: 'susceptible', scaleValue: 8 }];
  expect(analyze(course, { checks }).cultivars[0].susceptibility).toBeCloseTo(1.6, 9);
  const faint = course.map((row) => ({ ...row, severity: row.severity / 100 }));
  expect(analyze(faint, { checks, pooled: true }).cultivars[0].susceptibility).toBeNull();
});

test('progress curves give each day’s mean of replicates', () => {
  const [fast] = progressCurves(course, { dpi: 4 });
  expect(fast.points.map((point) => point.mean)).toEqual([20, 40, 60]);
  expect(fast.points[0].se).toBeCloseTo(2 / Math.sqrt(3), 9);
  expect(fast.raudpc).toBeCloseTo(0.4, 9);
});

test('the relative areas of a dead leaf are 1', () => {
  const dead = [3, 5, 9].map((dpi) => ({ dpi, value: 100 }));
  expect(progressAreas(dead)).toEqual({ audpc: 600, raudpc: 1, audps: 900, raudps: 1 });
});

test('agreement counts bias against a rater, and is undefined without variation', () => {
  const high = agreement(
    [10, 20, 30].map((reference) => ({ reference, estimate: reference + 10 })),
  );
  expect(high.pearson).toBeCloseTo(1, 9);
  expect(high.ccc).toBeCloseTo(4 / 7, 9);
  expect(weightedKappa([{ reference: 2, estimate: 2 }])).toBeNull();
});

test('a screen against a check needs more replicates than one comparison', () => {
  const difference = differenceBetween(25, 45);
  const plan = {
    cultivars: 200,
    leaves: 6,
    unitVariance: 0.0064,
    leafVariance: 0.0144,
    difference,
  };
  expect(replicatesNeeded({ ...plan, againstCheck: true })).toBeGreaterThan(replicatesNeeded(plan));
  expect(replicatesNeeded({ ...plan, difference: 0 })).toBeNull();
});
