import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Papa from 'papaparse';
import { afterAll, expect, test, vi } from 'vitest';
import { analyzeCommand } from '../apps/cli/src/analyze.ts';
import { evenlySpread, simulate } from '../packages/statistics/testing/simulate.ts';

const folder = mkdtempSync(join(tmpdir(), 'leafgrade-analyze-'));
afterAll(() => rmSync(folder, { recursive: true }));

const rows = simulate({ seed: 1, means: [0.8, 0.3, 0.8, 1.3, null, null] });

async function run(table, ...flags) {
  const path = join(folder, 'trial.csv');
  writeFileSync(path, Papa.unparse(table));
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  const listen = vi.spyOn(process.stdout, 'on').mockReturnThis();
  try {
    const command = analyzeCommand()
      .exitOverride()
      .configureOutput({ writeErr() {} });
    await command.parseAsync([path, ...flags], { from: 'user' });
    return write.mock.calls.map(([text]) => text).join('');
  } finally {
    write.mockRestore();
    listen.mockRestore();
  }
}

const json = async (table, ...flags) => JSON.parse(await run(table, '--json', ...flags));

test('the report opens on its answer, with the check in any spelling', async () => {
  const report = await run(rows, '--check', 'c 0000');
  expect(report).toMatch(/^Of 5 cultivars, 1 is more resistant than C0000, 1 less, 1 undecided/);
  expect(report).toMatch(/Immune, listed apart/);
  expect(report).toMatch(/1 {2}C0001 .* more resistant/);
});

test('--pooled keeps immune cultivars in the model', async () => {
  expect((await json(rows)).immune.sort()).toEqual(['C0004', 'C0005']);
  expect((await json(rows, '--pooled')).default.means).toHaveLength(6);
});

test('above 40 cultivars, pairs need --all-pairs', async () => {
  const large = simulate({ seed: 1, means: evenlySpread(41), leaves: 2 });
  expect((await json(large)).default.pairs).toBeUndefined();
  expect((await json(large, '--all-pairs')).default.pairs).toHaveLength(820);
});

test('--trait takes any numeric column, and --grade-limits may omit 100', async () => {
  const measured = rows.map((row) => ({ ...row, 'Area (mm2)': 30 * row.severity }));
  const [area, percent] = [
    await json(measured, '--trait', 'area'),
    await json(rows, '--scale', 'percent'),
  ];
  expect(area.default.means[0].estimate).toBeCloseTo(30 * percent.default.means[0].estimate, 6);
  const graded = await json(rows, '--grade-limits', '1,50');
  expect(graded.descriptive.grade_upper_bounds).toEqual([1, 50, 100]);
});

test('excluded leaves are left out', async () => {
  const marked = rows.map((row) => ({ ...row, excluded: row.leaf === 6 }));
  expect((await json(marked)).descriptive.rows[0].leaves).toBe(15);
});

test.each([
  [['--check', 'Cara'], /"Cara" is not in the table, which has C0000/],
  [['--dpi', '7'], /no readings of severity on day 7.*5/],
  [['--dpi', 'five'], /not a number/],
  [['--trait', 'yield'], /no column for "yield"/],
  [['--trait', 'raudpc'], /two or more days/],
  [['--scale', 'log'], /angular, percent, logit/],
  [['--grade-limits', '50,10'], /must rise/],
])('%j is refused with the reason', async (flags, message) => {
  const dated = rows.map((row) => ({ ...row, dpi: 5 }));
  await expect(run(dated, ...flags)).rejects.toThrow(message);
});
