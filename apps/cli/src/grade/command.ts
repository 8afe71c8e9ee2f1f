import { Command, Option } from 'commander';
import { positiveNumber, protocolOption } from '../options.ts';

export interface GradeOptions {
  out: string;
  protocol: string;
  model?: string;
  device: 'auto' | 'cpu' | 'gpu';
  masks?: boolean;
  overlays: boolean;
  pixelsPerMm?: number;
}

export function gradeCommand(): Command {
  return new Command('grade')
    .description('measure every leaf in some photos, with no server or database')
    .argument('<path...>', 'photos, or folders to search for photos')
    .requiredOption('--out <dir>', 'where to write leaves.csv, lesions.csv and the pictures')
    .addOption(protocolOption())
    .option('--model <file>', 'a model file to use in place of the shipped one')
    .addOption(
      new Option('--device <device>', 'where the networks run')
        .choices(['auto', 'cpu', 'gpu'])
        .default('auto'),
    )
    .option('--masks', 'also write masks/NAME.png')
    .option('--no-overlays', 'do not write overlays/NAME.jpg')
    .option(
      '--pixels-per-mm <n>',
      'the scale of every photo, as measured on a ruler',
      positiveNumber,
    )
    .action(async (paths: string[], options: GradeOptions) => {
      const { grade } = await import('./grade.ts');
      await grade(paths, options);
    });
}
