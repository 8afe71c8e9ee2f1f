import { Command } from 'commander';
import { protocolOption } from '../options.ts';

export interface AdaptOptions {
  out: string;
  protocol: string;
  model?: string;
}

export function adaptCommand(): Command {
  return new Command('adapt')
    .description("fit a lab's own model to about ten corrected leaves")
    .argument('<dir>', 'photos, each NAME.jpg with its mask NAME.png, and perhaps classes.json')
    .requiredOption('--out <file>', 'where to write the model, for --model to take')
    .addOption(protocolOption())
    .option('--model <file>', "a model to start from in place of the protocol's shipped one")
    .action(async (folder: string, options: AdaptOptions) => {
      const { adapt } = await import('./adapt.ts');
      await adapt(folder, options);
    });
}
