import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Papa from 'papaparse';
import { afterAll, describe, expect, test } from 'vitest';
import { jsonReport } from '../apps/cli/src/analyze-json.ts';
import { analyzeFile } from '../apps/cli/src/analyze-table.ts';
import { mismatches, sharedCase, sharedFile } from '../packages/statistics/testing/reference.ts';

const folder = mkdtempSync(join(tmpdir(), 'leafgrade-cases-'));
afterAll(() => rmSync(folder, { recursive: true }));

const AS_IN_CASES = { pooled: true, allPairs: true, gradeLimits: [0, 10, 25, 50, 75, 100] };

async function report(path, flags) {
  const { analysis } = await analyzeFile(path, { ...AS_IN_CASES, ...flags });
  return JSON.parse(JSON.stringify(jsonReport(analysis)));
}

/** The tolerances that come with the cases. R's own approximations are not compared. */
function statedTolerance(key, row) {
  if (['p_tukey', 'p_mvtnorm', 'p_emmeans_dunnettx', 'letters'].includes(key)) return null;
  if (['p_tukey_exact', 'p_dunnett', 'p'].includes(key)) return { relative: 0, absolute: 1e-6 };
  if (['df', 'df2', 'F'].includes(key)) return { relative: 1e-5, absolute: 0 };
  if ('a' in row && ['lower', 'upper'].includes(key)) {
    const tolerance = row.df < 5 ? 1e-3 : 1e-5;
    return { relative: tolerance, absolute: tolerance * Math.abs(row.upper - row.difference) };
  }
  return { relative: 1e-6, absolute: 1e-9 };
}

/** Cuts our full lists down to the sample that a large case holds. */
function sampled(ours, expected) {
  if (!expected.pairs_are_a_sample) return ours;
  const pairs = new Map(ours.pairs.map((pair) => [`${pair.a} ${pair.b}`, pair]));
  const rows = expected.dunnett?.rows.map(({ cultivar }) =>
    ours.dunnett.rows.find((row) => row.cultivar === cultivar),
  );
  return {
    ...ours,
    pairs_are_a_sample: true,
    pairs: expected.pairs.map(({ a, b }) => pairs.get(`${a} ${b}`)),
    dunnett: { ...ours.dunnett, rows },
  };
}

function expectLettersToFollowPairs(family) {
  for (const { a, b, p_tukey_exact: p } of family.pairs) {
    const shared = [...family.letters[a]].some((letter) => family.letters[b].includes(letter));
    expect(shared, `${a} and ${b}`).toBe(p >= 0.05);
  }
}

describe('reference cases', () => {
  test.for([
    'balanced',
    'unbalanced',
    'singular',
    'multi-isolate',
    'multi-trial',
    'multi-isolate-multi-trial',
    'multi-trial-large',
    'time-course',
  ])('%s', async (name, context) => {
    const { input, expected } = sharedCase(context, name);
    const { default: model, genetic, descriptive, variants } = expected;
    const ours = await report(input, { check: model.dunnett.check });
    const actual = { ...ours, default: sampled(ours.default, model) };
    const wanted = { default: model, genetic, descriptive: descriptive ?? {} };
    expect(mismatches(actual, wanted, statedTolerance)).toEqual([]);
    if (model.letters) expectLettersToFollowPairs(ours.default);
    Object.values(ours.default.by_isolate ?? {}).forEach(expectLettersToFollowPairs);

    const flags = {
      percent: { scale: 'percent' },
      logit: { scale: 'logit' },
      last_day: { dpi: 75 },
    };
    for (const variant of Object.keys(flags).filter((key) => key in variants)) {
      const other = sampled((await report(input, flags[variant])).default, variants[variant]);
      expect(mismatches(other, variants[variant], statedTolerance), variant).toEqual([]);
    }
  });

  test.for([
    'one_replicate',
    'all_zero',
    'constant_within_cultivar',
    'one_cultivar',
    'identical_leaves',
    'cultivar_in_one_block',
    'disconnected',
  ])('degenerate: %s', async (scenario, context) => {
    const { rows, expected } = sharedCase(context, 'degenerate');
    const path = join(folder, `${scenario}.csv`);
    writeFileSync(path, Papa.unparse(rows.filter((row) => row.trial === scenario)));
    const ours = await report(path, { check: expected[scenario].default?.dunnett?.check });
    expect(mismatches(ours, expected[scenario], statedTolerance)).toEqual([]);
    if (!ours.inference) expect(ours.default).toBeUndefined();
  });

  test('the late blight field book gives the time-course case', async (context) => {
    const { expected } = sharedCase(context, 'time-course');
    const book = sharedFile(context, 'spreadsheets/PTLB200109_OXAPMP.xlsx');
    const ours = await report(book, { check: 'CIP720064' });
    expect(mismatches(ours.default, expected.default, statedTolerance)).toEqual([]);
  });
});

describe('simulated trials with answers from R', () => {
  const fixtures = join(import.meta.dirname, '../packages/statistics/fixtures');
  const names = readdirSync(fixtures).filter((file) => file.endsWith('.csv'));

  // These answers are from plain lmer, ptukey and qtukey, which are good to about four digits.
  test.for(names)('%s', async (name) => {
    const expected = JSON.parse(readFileSync(join(fixtures, name.replace('csv', 'json')), 'utf8'));
    const ours = await report(join(fixtures, name), { check: 'C01' });
    const tolerance = (key) => ({ relative: 1e-4, absolute: /^p_|er$/.test(key) ? 1e-4 : 1e-7 });
    expect(mismatches(ours, expected, tolerance)).toEqual([]);
    expectLettersToFollowPairs(ours.default);
  });
});
