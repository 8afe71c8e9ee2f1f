import { type Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_PROTOCOL, PROTOCOLS } from '#grading';
import type { ScoreUnit } from '#tables';

export function protocolOption(): Option {
  const names = PROTOCOLS.map(({ name }) => name).join(', ');
  return new Option('--protocol <name>', `one of ${names}`).default(DEFAULT_PROTOCOL);
}

export function positiveNumber(text: string): number {
  const value = Number(text);
  if (!(value > 0 && Number.isFinite(value)))
    throw new InvalidArgumentError('Give a number above 0.');
  return value;
}

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

export function portNumber(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535) {
    throw new InvalidArgumentError('Give a port from 0 to 65535.');
  }
  return Number(text);
}

export interface TableFlags {
  sheet?: string;
  column?: string[];
  unit?: ScoreUnit;
}

export const COLUMN_HINT =
  'Say which column is which as in --column cultivar=HEADER, or by letter.';

/** The options by which a command reads a table of scores. */
export function withTableOptions(command: Command): Command {
  const unit = new Option('--unit <unit>', 'what the scores are in, if their headers do not say');
  return command
    .option('--sheet <name>', 'the sheet of a workbook (default: the first with scores)')
    .option(
      '--column <role=header>',
      'which column is which, such as cultivar=Sorte or replicate=B; repeat it for each',
      (setting: string, earlier: string[] = []) => [...earlier, setting],
    )
    .addOption(unit.choices(['percent', 'grade', 'mm']));
}
