import { Command, Option } from 'commander';
import { type TargetFlags, withTarget } from '../server/commands.ts';

export interface ExportFlags extends TargetFlags {
  experiment: string;
  out: string;
  by?: string;
  snapshot?: string;
}

export function exportCommand(): Command {
  const by = new Option('--by <level>', 'what a row stands for (default: leaf)');
  const command = new Command('export')
    .description("write an experiment's rows to a file, or all of it to an archive")
    .requiredOption('--experiment <name>', 'the experiment')
    .requiredOption('--out <file>', 'a table (.csv, .xlsx, .parquet) or an archive (.zip)')
    .addOption(by.choices(['leaf', 'lesion', 'replicate', 'cultivar']))
    .option('--snapshot <name>', 'a snapshot, in place of the present rows');
  return withTarget(command).action(async (flags) =>
    (await import('./export.ts')).exportExperiment(flags),
  );
}
