import { InvalidArgumentError, Option } from 'commander';
import { DEFAULT_PROTOCOL, PROTOCOLS } from '#grading';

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

export function portNumber(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535) {
    throw new InvalidArgumentError('Give a port from 0 to 65535.');
  }
  return Number(text);
}
