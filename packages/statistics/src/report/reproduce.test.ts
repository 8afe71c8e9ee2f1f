import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Papa from 'papaparse';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { describeWith } from '#root/test/support/needs.ts';
import { mismatches } from '../../testing/reference.ts';
import { evenlySpread, simulate } from '../../testing/simulate.ts';
import { analyze, reproduceInR } from '../index.ts';

const ODD_NAMES = ['NA', '=1+1', '007', 'a "b", c', "'Désirée", '"); stop("ran'];
const means = evenlySpread(6);
const checks = [{ cultivar: 'C0000', role: 'standard' }];
const oddlyNamed = simulate({ seed: 1, means, lost: 0.2 }).map((row) => ({
  ...row,
  cultivar: ODD_NAMES[Number(row.cultivar.slice(1))],
}));
const twoIsolates = simulate({ seed: 2, means, isolates: 2, lost: 0.2 });
const oneTrial = simulate({ seed: 6, means });

const CASES = {
  'one trial with odd names': [oddlyNamed, { checks: [{ cultivar: '=1+1', role: 'standard' }] }],
  isolates: [twoIsolates, { checks }],
  'a missing isolate': [
    twoIsolates.filter((row) => row.cultivar !== 'C0003' || row.isolate !== 'I2'),
    { checks },
  ],
  trials: [simulate({ seed: 3, means, trials: 3, lost: 0.2 }), { checks, scale: 'logit' }],
  'isolates and trials': [simulate({ seed: 4, means, trials: 3, isolates: 2 }), { checks }],
  immune: [simulate({ seed: 5, means: [...means, null, null, null] }), { checks }],
  'one leaf': [oneTrial.filter((row) => row.leaf === 1), { checks, scale: 'percent' }],
  singular: [
    oneTrial.map((row) => ({ ...row, severity: row.severity / 20 + 12 * row.leaf })),
    { checks },
  ],
};

test('names stay text in the CSV, and never enter the script', () => {
  const { csv, script } = reproduceInR(...CASES['one trial with odd names']);
  const { data } = Papa.parse(csv, { header: true, skipEmptyLines: true });
  expect(data.map((row) => row.cultivar)).toContain("'=1+1");
  expect(new Set(data.map((row) => row.cultivar.replace(/^'/, '')))).toEqual(new Set(ODD_NAMES));
  expect(data.map((row) => +row.value).sort()).toEqual(oddlyNamed.map((r) => r.severity).sort());
  expect(script).not.toMatch(/=1\+1|007|Désirée|stop/);
});

const packages =
  'stopifnot(nzchar(sapply(c("lmerTest", "emmeans"), \\(p) system.file(package = p))))';
const hasR = spawnSync('Rscript', ['-e', packages]).status === 0;

describeWith('Rscript with lmerTest and emmeans', hasR, 'the script', () => {
  const names = Object.keys(CASES);
  let folder: string;
  let outputs: string[];

  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'leafgrade-r-'));
    for (const name of names) {
      const { csv, csvName, script } = reproduceInR(...CASES[name]);
      mkdirSync(join(folder, name));
      writeFileSync(join(folder, name, csvName), csv);
      writeFileSync(join(folder, name, 'script.R'), script);
    }
    // One process runs them all, since loading the packages takes longer than any of them.
    const runs = names.map((name) => `source("${name}/script.R", chdir = TRUE); cat("\\n@@\\n")`);
    const env = { ...process.env, LC_ALL: 'C.UTF-8' };
    const options = { cwd: folder, env, encoding: 'utf8', input: runs.join('\n') };
    outputs = execFileSync('Rscript', ['-'], options).split('\n@@\n');
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  const tolerance = (key) => ({ relative: 1e-4, absolute: key === 'p' ? 1e-4 : 1e-6 });

  test.for(names)('prints the same numbers for %s', (name) => {
    const sections = outputs[names.indexOf(name)].split('\n## ');
    const expectSame = (title, ours) => {
      const text = sections.find((section) => section.startsWith(`${title} \n`));
      const { data } = Papa.parse(text.slice(text.indexOf('\n') + 1), {
        header: true,
        skipEmptyLines: true,
        dynamicTyping: (column) => !['cultivar', 'check', 'a', 'b'].includes(column),
      });
      expect(mismatches(ours, data, tolerance), title).toEqual([]);
    };
    const { comparison, genetics } = analyze(...CASES[name]).groups[0];
    if (name === 'singular') expect(comparison.dfCap).toBe(10);
    const variances = comparison.variances.map(({ term, variance }) => ({
      term: term.replace('residual', 'Residual'),
      variance,
    }));
    expectSame('Variances', variances);
    expectSame('F test of cultivars', [comparison.cultivarTest]);
    for (const family of [comparison, ...comparison.byIsolate]) {
      const title = family.isolate ? `with ${family.isolate}` : 'overall';
      const [{ check, rows }] = family.dunnett;
      const differences = rows.map((row) => ({ ...row, check }));
      expectSame(`Adjusted means ${title}`, family.means);
      expectSame(`Dunnett ${title}`, differences);
      expectSame(`Tukey ${title}`, family.pairs);
    }
    expectSame('BLUPs', genetics.blups);
    expectSame('Heritability', [genetics]);
  });
});
