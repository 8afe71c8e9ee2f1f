import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import Papa from 'papaparse';
import type { TestContext } from 'vitest';

export interface Tolerance {
  relative: number;
  absolute: number;
}

/** A file of the reference data kept beside the repository. Only outside CI may it be absent. */
export function sharedFile(context: TestContext, path: string): string {
  const file = fileURLToPath(new URL(`../../../../shared/${path}`, import.meta.url));
  if (existsSync(file)) return file;
  if (process.env.CI) throw new Error(`CI needs ../shared/${path}, which is absent`);
  return context.skip(`../shared/${path} is absent`);
}

export function sharedCase(context: TestContext, name: string) {
  const input = sharedFile(context, `statistics/cases/${name}/input.csv`);
  const answers = sharedFile(context, `statistics/cases/${name}/expected.json`);
  const text = readFileSync(input, 'utf8');
  const rows = Papa.parse<Record<string, string>>(text, { header: true, skipEmptyLines: true });
  return { input, rows: rows.data, expected: JSON.parse(readFileSync(answers, 'utf8')) };
}

/** Every place where `actual` lacks or misses something in `expected`. Null skips a key. */
export function mismatches(
  actual: unknown,
  expected: unknown,
  toleranceOf: (key: string, row: Record<string, unknown>) => Tolerance | null,
  path = '',
): string[] {
  const wanted = expected as Record<string, unknown>;
  const found = (actual ?? {}) as Record<string, unknown>;
  if (Array.isArray(expected) && found.length !== expected.length) {
    return [`${path} has ${found.length} rows, not ${expected.length}`];
  }
  return Object.entries(wanted).flatMap(([key, value]) => {
    const tolerance = toleranceOf(key, wanted);
    if (!tolerance) return [];
    const own = found[key];
    if (value && typeof value === 'object') {
      return mismatches(own, value, toleranceOf, `${path}.${key}`);
    }
    const agrees =
      typeof value === 'number' && typeof own === 'number'
        ? Math.abs(own - value) <= tolerance.absolute + tolerance.relative * Math.abs(value)
        : own === value;
    return agrees ? [] : [`${path}.${key} is ${own}, not ${value}`];
  });
}
