import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, test } from 'vitest';

/** A suite that says why it is skipped where `what` is absent. In CI, that is a failure. */
export function describeWith(what, present, name, suite) {
  if (present) return describe(name, suite);
  if (process.env.CI) throw new Error(`"${name}" needs ${what}`);
  process.stderr.write(`Skipped "${name}": it needs ${what}.\n`);
  return test.skip(`${name} (needs ${what})`);
}

export const SHARED_DATA = fileURLToPath(new URL('../../../shared/data', import.meta.url));

export const CHROMIUM = [
  process.env.CHROMIUM_PATH,
  ...process.env.PATH.split(delimiter).flatMap((folder) =>
    ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)),
  ),
].find((path) => path && existsSync(path));
