import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';
import { trayOf } from '../../packages/inference/src/draw/testing.ts';
import { drawnTrayJpeg } from '../../packages/inference/src/draw/tray.ts';

const root = mkdtempSync(join(tmpdir(), 'leafgrade-test-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

/** A new folder that holds the given files, and is removed after the tests. */
export async function folderOf(files = {}) {
  const folder = mkdtempSync(join(root, 'folder-'));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), await content);
  }
  return folder;
}

let seed = 0;

/** A JPEG of a tray that differs from all others, with a leaf for each severity. */
export function tray(severities, more = {}) {
  return drawnTrayJpeg(trayOf(severities, ++seed, more));
}

export async function cutOff(bytes) {
  return (await bytes).subarray(0, (await bytes).length / 2);
}
