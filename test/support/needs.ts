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

const onPath = (...names) =>
  process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));

export const CHROMIUM = [
  process.env.CHROMIUM_PATH,
  ...onPath('chromium', 'chromium-browser', 'google-chrome'),
].find((path) => path && existsSync(path));

export const PDFTOPPM = onPath('pdftoppm').find(existsSync);
export const WEED = onPath('weed').find(existsSync);
