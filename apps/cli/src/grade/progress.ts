import { MultiBar, Presets } from 'cli-progress';

export interface Progress {
  advance(): void;
  /** Prints a line on stderr without breaking the bar. */
  say(line: string): void;
  stop(): void;
}

/** A file's name must not be able to send commands to the terminal. */
export const printable = (line: string): string => line.replace(/\p{Cc}/gu, '?');

/** A bar on a terminal; only the messages where stderr is a file or a pipe. */
export function startProgress(total: number): Progress {
  if (!process.stderr.isTTY) {
    return { advance() {}, say: (line) => console.error(printable(line)), stop() {} };
  }
  const format = '{bar} {value}/{total} photos, {duration_formatted} so far';
  const bars = new MultiBar(
    { format, clearOnComplete: true, linewrap: true },
    Presets.shades_classic,
  );
  const bar = bars.create(total, 0);
  return {
    advance: () => bar.increment(),
    say(line) {
      bars.log(`${printable(line)}\n`);
      bars.update();
    },
    stop: () => bars.stop(),
  };
}
