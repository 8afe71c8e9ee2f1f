import { describe, expect, test } from 'vitest';
import { UserError } from '#grading';
import { evenlySpread, simulate } from '../testing/simulate.ts';
import { analyze, compareCultivars, describeMethods } from './index.ts';

const CHECK = 'C0000';
const checks = [{ cultivar: CHECK, role: 'susceptible' }];
const controls = { susceptibleAtLeast: 10, resistantAtMost: 10, mockAtMost: 5 };
const means = [0.8, 0.3, 0.8, 1.3];
const trial = simulate({ seed: 1, means });
const twoTrials = simulate({ seed: 2, means, trials: 2 });

const codes = ({ notes }) => notes.map((note) => note.code);
const verdicts = ({ cultivars }) => cultivars.map((row) => `${row.cultivar} ${row.verdict}`);
const changed = (rows, change) => rows.map((row) => ({ ...row, ...change(row) }));

test('the answer is a sentence and a ranking, as plain data', () => {
  const analysis = analyze(trial, { checks, controls });
  expect(analysis.headline).toBe(
    'Of 3 cultivars, 1 is more resistant than C0000, 1 less, and 1 undecided.',
  );
  expect(analysis.cultivars[0]).toMatchObject({ cultivar: 'C0001', rank: 1, leaves: 18 });
  expect(analysis.validated).toBe(true);
  expect(structuredClone(analysis)).toEqual(analysis);
  expect(describeMethods(analysis)).toMatch(/72 leaves in 12 replicates.*\(1\|unit\).*Dunnett/);
});

test('the standard check outranks the susceptible one, and each gets its tests', () => {
  const analysis = analyze(trial, { checks: [...checks, { cultivar: 'C0001', role: 'standard' }] });
  expect(analysis.check).toBe('C0001');
  expect(analysis.groups[0].comparison.dunnett.map(({ check }) => check)).toEqual(['C0001', CHECK]);
});

test('mocks and blanks are left out, and zeros are not', () => {
  const extra = [
    { ...trial[0], mock: true, severity: 0 },
    { ...trial[1], severity: null },
  ];
  expect(analyze([...trial, ...extra])).toEqual(analyze(trial));
  expect(analyze([...trial, { ...trial[0], severity: 0 }]).groups[0].comparison.observations).toBe(
    73,
  );
});

test.each([{ severity: 100.1 }, { severity: Number.NaN }, { severity: null, grade: 6 }])(
  'a reading of %j is refused',
  (fault) => expect(() => analyze([{ ...trial[0], ...fault }])).toThrow(UserError),
);

describe('controls', () => {
  const failed = changed(twoTrials, (row) => row.trial === 'T2' && { severity: row.severity / 20 });

  test('a batch that misses its limits is withheld', () => {
    const analysis = analyze(failed, { checks, controls });
    expect(analysis.batches.map((batch) => batch.status)).toEqual(['passed', 'withheld']);
    expect(analysis.groups[0].trials).toEqual(['T1']);
    expect(analysis.notes[0]).toMatchObject({ code: 'batch-withheld', level: 'blocker' });
  });

  test('until it is overridden with a reason', () => {
    const overridden = (reason) =>
      analyze(failed, { checks, controls, overrides: [{ trial: 'T2', reason }] });
    expect(overridden(' ').groups[0].trials).toEqual(['T1']);
    expect(overridden('Cold room').groups[0].trials).toEqual(['T1', 'T2']);
    expect(overridden('Cold room').validated).toBe(false);
    expect(describeMethods(overridden('Cold room'))).toContain('Cold room');
  });

  test('a diseased mock or resistant check also fails it', () => {
    const mock = { ...trial[0], mock: true, severity: 30 };
    expect(analyze([...trial, mock], { checks, controls }).headline).toMatch(/withheld/);
    const resistant = [...checks, { cultivar: 'C0002', role: 'resistant' }];
    expect(analyze(trial, { checks: resistant, controls }).cultivars).toEqual([]);
  });

  test('they are judged on the protocol’s day, whichever day is analysed', () => {
    const days = trial.flatMap((row) => [
      { ...row, dpi: 2, severity: row.severity / 20 },
      { ...row, dpi: 5 },
    ]);
    expect(analyze(days, { checks, controls, dpi: 2, controlDpi: 5 }).validated).toBe(true);
    expect(analyze(days, { checks, controls, dpi: 5, controlDpi: 2 }).validated).toBe(false);
  });

  test('with no check the result is unvalidated', () => {
    expect(codes(analyze(trial, { controls }))).toContain('unvalidated');
  });
});

describe('immune cultivars', () => {
  const rows = simulate({ seed: 1, means: [...means, null, null] });

  test('are listed apart and leave the error alone', () => {
    const analysis = analyze(rows, { checks });
    expect(analysis.cultivars.slice(0, 2)).toMatchObject([
      { group: null, verdict: 'immune' },
      { group: null, adjusted: null },
    ]);
    expect(analysis.groups).toEqual(analyze(trial, { checks }).groups);
    expect(analysis.headline).toMatch(/^Of 5 cultivars, .* and 2 nearly free of disease/);
  });

  test('unless pooled, or no more than a quarter', () => {
    expect(analyze(rows, { pooled: true }).groups[0].cultivars).toHaveLength(6);
    expect(analyze(simulate({ seed: 1, means: [1, 1, 1, null] })).groups[0].cultivars).toHaveLength(
      4,
    );
  });

  test('an immune check can still be compared with', () => {
    const analysis = analyze(rows, { checks: [{ cultivar: 'C0005', role: 'standard' }] });
    expect(verdicts(analysis)).toContain('C0003 less-resistant');
    expect(codes(analysis)).toContain('immune-check');
  });

  test('also in a trait with no ceiling', () => {
    const diameters = changed(rows, ({ severity }) => ({ value: severity / 3 }));
    const { cultivars } = analyze(diameters, { trait: 'lesion-diameter' });
    expect(cultivars.filter((row) => row.group === null)).toHaveLength(2);
  });
});

describe('awkward data', () => {
  const levelOf = ({ cultivar }) => 10 + 20 * Number(cultivar.slice(1));

  test.each([
    ['one-cultivar', trial.filter((row) => row.cultivar === CHECK)],
    ['no-replication', trial.filter((row) => row.replicate === '1')],
    ['no-variation', changed(trial, () => ({ severity: 33.3 }))],
    ['no-error-variation', changed(trial, (row) => ({ severity: levelOf(row) }))],
    ['too-many-blocks', simulate({ seed: 1, means: [1, 1], replicates: 501, leaves: 1 })],
    // Replicates agree exactly within each trial, so the likelihood has no maximum.
    [
      'no-convergence',
      changed(twoTrials, (row) => ({ severity: row.trial === 'T1' ? levelOf(row) : 50 })),
    ],
  ])('%s: is described, with the reason and a fix', (obstacle, rows) => {
    const analysis = analyze(rows, { checks });
    expect(analysis.groups).toMatchObject([{ obstacle, comparison: null }]);
    expect(analysis.notes[0]).toMatchObject({ code: obstacle, fix: expect.any(String) });
    expect(analysis.cultivars.every((row) => row.observed > 0 && !row.adjusted)).toBe(true);
  });

  test('groups that share no replicate are never ranked together', () => {
    const apart = changed(trial, ({ cultivar }) => cultivar > 'C0001' && { trial: 'April' });
    const analysis = analyze(apart, { checks });
    expect(analysis.cultivars.map(({ group, rank }) => `${group}.${rank}`).join()).toBe(
      '0.1,0.2,1.1,1.2',
    );
    expect(analysis.headline).toMatch(/2 not comparable/);
    expect(compareCultivars(apart, {}, [CHECK, 'C0003'])).toEqual([]);
  });

  test('a cultivar that lacks an isolate has no mean over isolates', () => {
    const rows = simulate({ seed: 3, means, isolates: 2 });
    const partial = rows.filter((row) => row.cultivar !== 'C0001' || row.isolate === 'I1');
    expect(analyze(partial, { checks }).cultivars.at(-1)).toMatchObject({
      cultivar: 'C0001',
      adjusted: null,
      byIsolate: [{ isolate: 'I1', verdict: 'more-resistant' }],
    });
  });

  const racial = changed(
    simulate({ seed: 3, means, isolates: 2 }),
    (row) => row.isolate === 'I2' && { severity: 100 - row.severity },
  );
  const linked = (links) =>
    simulate({ seed: 4, means: evenlySpread(40), trials: 3, checks: links });

  test.each([
    ['single-replicate', trial.filter((row) => row.cultivar !== 'C0001' || row.replicate === '1')],
    ['identical-leaves', trial.filter((r) => r.leaf === 1).flatMap((r) => [r, { ...r, leaf: 2 }])],
    ['repeated-leaves', [...trial, trial[0]]],
    ['extreme-replicates', changed(trial, (row) => row.cultivar > 'C0001' && { severity: 100 })],
    ['saturated', changed(trial, (row) => row.cultivar === 'C0003' && { severity: 96 })],
    ['leaf-size', changed(trial, (row) => ({ leafArea: row.cultivar === CHECK ? 30 : 8 }))],
    ['mixed-models', changed(trial, (row) => ({ modelVersion: row.replicate }))],
    ['grades-left-out', [...trial, { ...trial[0], severity: null, grade: 2 }]],
    ['mixed-days', changed(twoTrials, (row) => ({ dpi: row.trial === 'T1' ? 5 : 6 }))],
    ['few-trials', twoTrials],
    ['isolate-interaction', racial],
    ['linked-by-checks', linked(3)],
    ['batch-variation-unknown', linked(1)],
  ])('%s is pointed out', (code, rows) => {
    const analysis = analyze(rows);
    expect(codes(analysis)).toContain(code);
    expect(analysis.groups[0].comparison).not.toBeNull();
    expect(codes(analyze(trial))).not.toContain(code);
  });

  test('no readings give a note, not an error', () => {
    expect(codes(analyze([]))).toEqual(['no-data']);
    const analysis = analyze(
      changed(trial, () => ({ dpi: 5 })),
      { dpi: 7 },
    );
    expect(analysis.notes[0]).toMatchObject({ code: 'no-data', fix: expect.stringContaining('5') });
  });
});

test('chosen pairs are adjusted for the whole family', () => {
  const rows = simulate({ seed: 5, means: evenlySpread(60) });
  expect(analyze(rows).groups[0].comparison).toMatchObject({ pairs: null, letters: null });
  const { pairs } = analyze(rows, { allPairs: true }).groups[0].comparison;
  const listed = pairs.find(({ a, b }) => a === 'C0002' && b === 'C0030');
  const [chosen] = compareCultivars(rows, {}, ['C0030', 'C0002']);
  expect(chosen.p).toBeCloseTo(listed.p, 9);
  expect(chosen.upper).toBeCloseTo(-listed.lower, 9);
});
