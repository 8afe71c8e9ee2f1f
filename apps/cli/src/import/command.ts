import { Command } from 'commander';
import { type TableFlags, withTableOptions } from '../options.ts';
import { type TargetFlags, withTarget } from '../server/commands.ts';

export interface ImportFlags extends TargetFlags, TableFlags {
  experiment?: string;
  protocol?: string;
  isolate?: string;
  date?: string;
  dpi?: string;
  side?: string;
  pattern?: string;
  photoSheet?: string;
  layout?: string;
  move?: boolean;
  watch?: boolean;
  preview?: boolean;
}

export function importCommand(): Command {
  const command = new Command('import')
    .description('add photos or scores to an experiment, or a whole experiment from an archive')
    .argument(
      '<path...>',
      'photos, folders of them, tables of scores (CSV, TSV, xlsx) or an archive (zip)',
    )
    .option('--experiment <name>', 'it is made if it is new; required but for an archive')
    .option('--protocol <name>', 'for a new experiment (default: potato-late-blight)')
    .option('--isolate <name>', 'the isolate, or "mock"')
    .option('--date <yyyy-mm-dd>', 'the date of inoculation')
    .option('--dpi <n>', 'days post inoculation')
    .option('--side <side>', 'upper or under')
    .option('--pattern <pattern>', 'how files are named, such as "{cultivar}_{replicate}_d{day}"')
    .option('--photo-sheet <file>', 'a table with the columns File, Cultivar and Replicate')
    .option(
      '--layout <layout>',
      'for photos of several replicates: rows, columns or a grid such as 2x3',
    )
    .option('--move', 'move photos that the experiment has in another place')
    .option('--preview', 'show how everything would be read, and store nothing')
    .option('--watch', 'go on, and add photos as they appear in the folders');
  return withTarget(withTableOptions(command)).action(async (paths, flags) =>
    (await import('./import.ts')).importPaths(paths, flags),
  );
}
