// Times `leafgrade analyze` against R on the same simulated trials.
// Times are CPU seconds of whole processes, which other load on the machine hardly changes.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import Papa from 'papaparse';
import { cultivarName, evenlySpread, simulate } from '../packages/statistics/testing/simulate.ts';
import { cpuSeconds } from './cpu-time.ts';

const READ_TABLE = `
d <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE)
d$block <- factor(d$replicate)
d$y <- asin(sqrt(d$severity / 100))`;

const AOV = `${READ_TABLE}
units <- aggregate(y ~ cultivar + block, d, mean)
print(nrow(TukeyHSD(aov(y ~ cultivar + block, units), "cultivar")$cultivar))`;

const LME4 = `${READ_TABLE}
suppressPackageStartupMessages({ library(lmerTest); library(emmeans) })
d$unit <- interaction(d$cultivar, d$block)
fit <- lmer(y ~ cultivar + block + (1 | unit), d)
means <- emmeans(fit, "cultivar", lmer.df = "satterthwaite", lmerTest.limit = Inf)
print(nrow(summary(pairs(means))))`;

const RACES = [
  { cultivars: 400, rival: 'aov with TukeyHSD', script: AOV, target: 3 },
  { cultivars: 200, rival: 'lme4 with emmeans', script: LME4, target: 50 },
];
const SCREENS = [
  { name: 'balanced', design: {} },
  { name: 'a tenth of the leaves lost', design: { lost: 0.1 } },
  { name: 'in 20 batches, a tenth lost', design: { lost: 0.1, trials: 20, checks: 3 } },
];

const { values: flags } = parseArgs({
  options: { bin: { type: 'string', default: join(import.meta.dirname, '../bin/leafgrade.js') } },
});
const folder = mkdtempSync(join(tmpdir(), 'leafgrade-bench-'));

function trialFile(cultivars: number, design: object = {}): string {
  const rows = simulate({ seed: cultivars, means: evenlySpread(cultivars), ...design });
  const path = join(folder, 'trial.csv');
  writeFileSync(path, Papa.unparse(rows.map((r) => ({ ...r, severity: r.severity!.toFixed(2) }))));
  return path;
}

function medianOfOurs(...args: string[]): number {
  const command = [process.execPath, flags.bin, 'analyze', ...args];
  return Array.from({ length: 3 }, () => cpuSeconds(command)).sort((a, b) => a - b)[1]!;
}

try {
  console.log(`CPU seconds on ${cpus()[0]?.model}, for 3 replicates of 6 leaves`);
  const hasR = spawnSync('Rscript', ['--version']).status === 0;
  if (!hasR) console.log('Rscript is not on the PATH, so there are no ratios to R.');
  for (const { cultivars, rival, script, target } of RACES) {
    const table = trialFile(cultivars);
    const ours = medianOfOurs(table, '--json', '--all-pairs');
    console.log(`${cultivars} cultivars, all pairs: ${ours.toFixed(2)}`);
    if (!hasR) continue;
    writeFileSync(join(folder, 'rival.R'), script);
    const theirs = cpuSeconds(['Rscript', join(folder, 'rival.R'), table]);
    const ratio = theirs / ours;
    const verdict = `target of ${target} ${ratio >= target ? 'met' : 'MISSED'}`;
    console.log(`  ${rival}: ${theirs.toFixed(2)}, ${ratio.toFixed(1)} times as long (${verdict})`);
    if (ratio < target) process.exitCode = 1;
  }
  for (const { name, design } of SCREENS) {
    const ours = medianOfOurs(trialFile(2000, design), '--json', '--check', cultivarName(0));
    console.log(`2,000 cultivars against a check, ${name}: ${ours.toFixed(2)}`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
