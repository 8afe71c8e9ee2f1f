import { homedir } from 'node:os';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { portNumber, positiveInteger } from '../options.ts';

function dataOption(): Option {
  return new Option('--data <dir>', 'where the database and the photos are kept')
    .env('LEAFGRADE_DATA')
    .default(join(homedir(), '.leafgrade'), '~/.leafgrade');
}

export type { Target as TargetFlags } from './connect.ts';

/** The options by which a command finds its server. */
export function withTarget(command: Command): Command {
  return command
    .addOption(dataOption())
    .option('--url <url>', 'a server elsewhere, in place of the one on --data')
    .addOption(new Option('--token <token>', 'an API token for --url').env('LEAFGRADE_TOKEN'));
}

export function serveCommand(): Command {
  return new Command('serve')
    .description('serve the dashboard and GraphQL, and grade what is uploaded')
    .option('--port <n>', 'the port to listen on', portNumber, 4000)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--no-grading', 'leave the grading of uploads to workers')
    .addOption(dataOption())
    .addHelpText(
      'after',
      '\nSet DATABASE_URL to use a Postgres server in place of the embedded one, and\nLEAFGRADE_BUCKET to keep photos in S3-compatible storage.',
    )
    .action(async (options) => (await import('./serve.ts')).serve(options));
}

export function workerCommand(): Command {
  return new Command('worker')
    .description("grade a server's uploads, on this or another machine")
    .option(
      '--cores <n>',
      'how many photos to grade at once (default: one a core)',
      positiveInteger,
    )
    .addOption(dataOption())
    .addHelpText(
      'after',
      "\nIt needs the server's DATABASE_URL, and its LEAFGRADE_BUCKET or --data.",
    )
    .action(async (options) => (await import('./worker.ts')).work(options));
}

export function resetPasswordCommand(): Command {
  return new Command('reset-password')
    .description('give a person a new random password, whether or not the server is running')
    .argument('<person>', 'their email address or name')
    .addOption(dataOption())
    .action(async (person, options) =>
      (await import('./reset-password.ts')).resetPassword(person, options),
    );
}

export function demoCommand(): Command {
  return new Command('demo')
    .description('add an example trial of drawn trays, and grade it')
    .addOption(dataOption())
    .action(async (options) => (await import('./demo.ts')).demo(options));
}
