import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const ROOT = dirname(createRequire(import.meta.url).resolve('#root/package.json'));

/** A file that came with leafgrade, wherever it is installed. */
export function installedPath(path: string): string {
  return join(ROOT, path);
}
