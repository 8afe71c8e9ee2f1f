import { Command } from 'commander';
import { UserError } from '#grading';
import manifest from '#root/package.json' with { type: 'json' };
import { adaptCommand } from './adapt/command.ts';
import { analyzeCommand } from './analyze.ts';
import { exportCommand } from './export/command.ts';
import { gradeCommand } from './grade/command.ts';
import { importCommand } from './import/command.ts';
import {
  demoCommand,
  resetPasswordCommand,
  serveCommand,
  workerCommand,
} from './server/commands.ts';

const program = new Command('leafgrade')
  .description(manifest.description)
  .version(manifest.version)
  .showHelpAfterError('Add --help for the options.');

// Each command imports what it runs only when it runs, so that none waits for the others' code.
program.addCommand(serveCommand());
program.addCommand(workerCommand());
program.addCommand(resetPasswordCommand());
program.addCommand(gradeCommand());
program.addCommand(analyzeCommand());
program.addCommand(importCommand());
program.addCommand(adaptCommand());
program.addCommand(exportCommand());
program.addCommand(demoCommand());

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  console.error(`leafgrade: ${error.message}`);
  process.exitCode = 2;
}
