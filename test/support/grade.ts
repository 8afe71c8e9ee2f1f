import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { leafgrade } from './command.ts';
import { folderOf } from './files.ts';

export const table = (path) =>
  Papa.parse(readFileSync(path, 'utf8'), {
    header: true,
    dynamicTyping: true,
    skipEmptyLines: true,
  });

/** Runs `leafgrade grade` into a new folder, and reads its leaves. */
export async function grade(...args) {
  const out = await folderOf();
  const result = await leafgrade(['grade', ...args, '--out', out]);
  const csv = join(out, 'leaves.csv');
  return { ...result, out, rows: existsSync(csv) ? table(csv).data : null };
}
