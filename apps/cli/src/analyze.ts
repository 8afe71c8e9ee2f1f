import { Command, InvalidArgumentError, Option } from 'commander';
import type { AnalysisScale } from '#statistics';
import { type TableFlags, withTableOptions } from './options.ts';

export interface AnalyzeFlags extends TableFlags {
  check?: string;
  dpi?: number;
  trait?: string;
  scale?: AnalysisScale;
  gradeLimits?: number[];
  pooled?: boolean;
  json?: boolean;
  allPairs?: boolean;
}

function parseNumber(text: string): number {
  if (/^\s*\d*\.?\d+\s*$/.test(text)) return Number(text);
  throw new InvalidArgumentError(`"${text}" is not a number of zero or more.`);
}

/** The last grade always ends at 100, so that limit may be left out. */
function parseGradeLimits(text: string): number[] {
  const limits = text.split(',').map(parseNumber);
  return limits.at(-1) === 100 ? limits : [...limits, 100];
}

export function analyzeCommand(): Command {
  const scale = new Option('--scale <scale>', 'the scale of the analysis (default: angular)');
  return withTableOptions(new Command('analyze'))
    .description('Rank the cultivars in a table of readings, and test them against a check')
    .argument('<table>', 'a CSV, TSV or xlsx file with cultivar, replicate and severity or grade')
    .option('--check <cultivar>', 'the cultivar to compare the others with')
    .option('--dpi <n>', 'the day to analyse (default with several days: rAUDPC)', parseNumber)
    .option('--trait <column>', 'another numeric column to analyse, where less is more resistant')
    .addOption(scale.choices(['angular', 'percent', 'logit']))
    .option(
      '--grade-limits <percents>',
      'the highest severity of each grade from 0 (default: 0.1,10,25,50,67)',
      parseGradeLimits,
    )
    .option('--pooled', 'keep immune cultivars in the model')
    .option('--json', 'print every result as JSON')
    .option('--all-pairs', 'list every pair of cultivars, however many there are')
    .action(async (path: string, flags: AnalyzeFlags) => {
      const { printAnalysis } = await import('./analyze-table.ts');
      await printAnalysis(path, flags);
    });
}
