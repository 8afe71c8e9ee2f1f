import { spawnSync } from 'node:child_process';

/** The shell's `times` reports the user and system time of its children on its last line. */
export function cpuSeconds(command: string[]): number {
  const { status, stdout, stderr } = spawnSync(
    'sh',
    ['-c', '"$@" > /dev/null && times', 'sh', ...command],
    { encoding: 'utf8', env: { ...process.env, OPENBLAS_NUM_THREADS: '1' } },
  );
  if (status !== 0) throw new Error(`${command.join(' ')} failed: ${stderr}`);
  const times = [...stdout.matchAll(/(\d+)m([\d.]+)s/g)].slice(-2);
  return times.reduce((total, [, minutes, seconds]) => total + 60 * +minutes! + +seconds!, 0);
}
