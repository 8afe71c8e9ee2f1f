import { describe, expect, test } from 'vitest';
import { cultivarName, type Simulation, simulate } from '../testing/simulate.ts';
import { tTail } from './distributions/classical.ts';
import { analyze } from './index.ts';

const TRUE_MEAN = Math.PI / 4;
const checks = [{ cultivar: cultivarName(0), role: 'standard' }];
const equal = (cultivars) => Array(cultivars).fill(TRUE_MEAN);
const halfImmune = [...equal(10), ...Array(10).fill(null)];

/** SIMULATION_FACTOR=10 runs ten times as many trials, and prints their rates. */
const FACTOR = Number(process.env.SIMULATION_FACTOR ?? 1);

/** In these trials no cultivar that takes disease differs from another. */
function rates(trials: number, simulation: Omit<Simulation, 'seed'>, options = {}) {
  const runs = trials * FACTOR;
  const totals = { fTest: 0, dunnett: 0, tukey: 0, unadjusted: 0, coverage: 0 };
  const isReal = (name) => simulation.means[Number(name.slice(1))] !== null;
  for (let seed = 1; seed <= runs; seed++) {
    const { groups } = analyze(simulate({ ...simulation, seed }), { checks, ...options });
    const { cultivarTest, dunnett, pairs, means } = groups[0].comparison;
    const real = means.filter((mean) => isReal(mean.cultivar));
    const covering = real.filter(
      (m) => m.estimateLower <= TRUE_MEAN && TRUE_MEAN <= m.estimateUpper,
    );
    totals.fTest += Number(cultivarTest.p < 0.05);
    totals.dunnett += Number(dunnett[0].rows.some((row) => isReal(row.cultivar) && row.p < 0.05));
    totals.tukey += Number(pairs?.some(({ a, b, p }) => isReal(a) && isReal(b) && p < 0.05));
    const rows = dunnett[0].rows.filter((row) => isReal(row.cultivar));
    totals.unadjusted +=
      rows.filter(({ t, df }) => tTail(Math.abs(t), df) < 0.025).length / rows.length;
    totals.coverage += covering.length / real.length;
  }
  const result = Object.fromEntries(Object.entries(totals).map(([k, sum]) => [k, sum / runs]));
  if (FACTOR > 1) console.log(expect.getState().currentTestName, runs, JSON.stringify(result));
  return { ...result, runs };
}

/** Three standard errors of a 5% rate, or a point and a half if that is more. */
const noise = (runs) => Math.max(0.015, 3 * Math.sqrt((0.05 * 0.95) / runs));

function expectNominal({ coverage, runs, ...falsePositives }) {
  for (const [name, rate] of Object.entries(falsePositives)) {
    expect(Math.abs(rate - 0.05), name).toBeLessThan(noise(runs));
  }
  expect(Math.abs(coverage - 0.95)).toBeLessThan(0.015);
}

describe('about 5% false positives and 95% coverage', { timeout: 120_000 * FACTOR }, () => {
  test('with 10 cultivars', () => {
    expectNominal(rates(400, { means: equal(10) }));
  });

  test('with a fifth of the leaves lost', () => {
    expectNominal(rates(200, { means: equal(6), lost: 0.2 }));
  });

  test('with half the cultivars immune', () => {
    expectNominal(rates(300, { means: halfImmune }));
  });

  test('but not if the immune half is pooled', () => {
    const { coverage, dunnett } = rates(100, { means: halfImmune }, { pooled: true });
    expect(dunnett).toBeGreaterThan(0.1);
    expect(coverage).toBeLessThan(0.9);
  });

  // Three checks give 10 df for how far cultivars move between batches. That variance cannot be
  // estimated below zero, so the family-wise tests err on the safe side when it is small.
  test.each([0.04, 0.12])(
    'with 300 clones in six batches linked by three checks, SD %d',
    (trialSd) => {
      const design = { means: equal(303), trials: 6, checks: 3, trialSd };
      const { dunnett, fTest, unadjusted, coverage, runs } = rates(80, design);
      expect(dunnett).toBeLessThan(0.05 + noise(runs));
      expect(fTest).toBeLessThan(0.05 + noise(runs));
      expect(Math.abs(unadjusted - 0.05)).toBeLessThan(0.03);
      expect(Math.abs(coverage - 0.95)).toBeLessThan(0.03);
    },
  );
});
