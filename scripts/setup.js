// Installs and builds whatever is missing or out of date. It runs before any dependency exists.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';

const SOURCES = ['apps', 'packages', 'prisma', 'scripts', 'package-lock.json'];
const NOT_SOURCE = /^(\.next|out|generated|models|fixtures|.*-env\.d\.ts|.*\.test\.ts)$/;

/** @type {(path: string) => string[]} */
const filesIn = (path) => {
  if (NOT_SOURCE.test(basename(path))) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesIn(join(path, name)));
};

/** @type {(paths: string[]) => string} */
const fingerprint = (paths) => {
  const hash = createHash('sha256');
  for (const file of paths.flatMap(filesIn)) hash.update(file).update(readFileSync(file));
  return hash.digest('hex');
};

/** @type {(stamp: string, inputs: string[], command: string) => void} */
const refresh = (stamp, inputs, command) => {
  const wanted = fingerprint(inputs);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return;
  const { status } = spawnSync(command, { shell: true, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(stamp, wanted);
};

refresh('node_modules/.installed', ['package-lock.json'], 'npm ci --include=dev --no-audit');
refresh('dist/.built', SOURCES, 'npm run build');
