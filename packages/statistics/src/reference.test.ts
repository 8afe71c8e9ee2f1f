import { expect, test } from 'vitest';
import { mismatches, sharedCase } from '../testing/reference.ts';
import { fTail, tCritical, tTail } from './distributions/classical.ts';
import { dunnettTail } from './distributions/dunnett.ts';
import { criticalValue } from './distributions/studentize.ts';
import { studentizedRange } from './distributions/tukey.ts';
import { agreement, analyze, power, progressAreas, replicatesNeeded } from './index.ts';

const within = (relative) => () => ({ relative, absolute: 0 });

function dunnett({ k, rho, df }, sides) {
  const tail = dunnettTail(Array(k).fill(Math.sqrt(rho)), sides);
  return (t) => tail(t, df);
}

const DISTRIBUTIONS = {
  ptukey_upper: ({ x, k, df }) => studentizedRange(k).tail(x, df),
  qtukey_upper: ({ x, k, df }) => studentizedRange(k).critical(x, df),
  pdunnett_upper_two_sided: (row) => dunnett(row, 2)(row.x),
  pdunnett_upper_one_sided: (row) => dunnett(row, 1)(row.x),
  qdunnett_upper_two_sided: (row) => criticalValue(dunnett(row, 2), row.x),
  qdunnett_upper_one_sided: (row) => criticalValue(dunnett(row, 1), row.x),
  pt_upper: ({ x, df }) => tTail(x, df),
  qt_upper: ({ x, df }) => tCritical(x, df),
  pf_upper: ({ x, df1, df }) => fTail(x, df1, df),
};

test('distributions', (context) => {
  const { rows } = sharedCase(context, 'distributions').expected;
  const ours = rows.map((row) => DISTRIBUTIONS[row.fn]({ ...row, df: row.df ?? Infinity }));
  const references = rows.map((row) => row.reference);
  // The reference quadrature leaves out about 1e-22 of the variance's distribution.
  const tolerance = (at) => ({ relative: 1e-7, absolute: /tukey/.test(rows[at].fn) ? 1e-22 : 0 });
  expect(mismatches(ours, references, tolerance)).toEqual([]);
});

test('power and replicates needed', (context) => {
  for (const row of sharedCase(context, 'distributions').expected.power) {
    const plan = {
      ...row,
      unitVariance: row.var_unit,
      leafVariance: row.var_leaf,
      difference: row.delta,
    };
    expect(power(plan, row.replicates)).toBeCloseTo(row.power, 7);
    expect(replicatesNeeded(plan)).toBe(row.replicates_for_80);
  }
});

test.for(['unaided', 'aided'])('agreement of %s raters', (method, context) => {
  const { rows, expected } = sharedCase(context, 'agreement');
  const measure = (own) => {
    const ratings = own.map((row) => ({
      reference: Number(row.actual_percent),
      estimate: Number(row[`${method}_percent`]),
    }));
    const result = agreement(ratings, expected.grade_upper_bounds);
    const snake = (key) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    return {
      ...Object.fromEntries(Object.entries(result).map(([key, value]) => [snake(key), value])),
      n: result.leaves,
      mae: result.meanAbsoluteError,
      rmse: result.rootMeanSquareError,
      irr_kappa_quadratic: result.kappaQuadratic,
    };
  };
  const byRater = expected[method].by_rater.map(({ rater }) => ({
    rater,
    ...measure(rows.filter((row) => row.rater === String(rater))),
  }));
  const ours = { pooled: measure(rows), by_rater: byRater };
  expect(mismatches(ours, expected[method], within(1e-6))).toEqual([]);
});

test('progress areas and the susceptibility scale', (context) => {
  const { rows: table, expected } = sharedCase(context, 'time-course');
  const rows = table.map((row) => ({ ...row, dpi: +row.dpi, severity: +row.severity_percent }));
  const areas = expected.areas.map((plot) => {
    const own = rows.filter(
      (r) => r.cultivar === plot.cultivar && +r.replicate === +plot.replicate,
    );
    return progressAreas(own.map(({ dpi, severity }) => ({ dpi, value: severity })));
  });
  const onlyAreas = (key) => (/^\d|audp/.test(key) ? { relative: 1e-6, absolute: 0 } : null);
  expect(mismatches(areas, expected.areas, onlyAreas)).toEqual([]);

  const { check, check_value: scaleValue, rows: scale } = expected.susceptibility;
  const { cultivars } = analyze(rows, {
    checks: [{ cultivar: check, role: 'susceptible', scaleValue }],
  });
  for (const { cultivar, scale_value: value } of scale) {
    expect(cultivars.find((row) => row.cultivar === cultivar).susceptibility).toBeCloseTo(value, 7);
  }
});
