import type { Context } from '../context.ts';
import { trialById } from '../editing.ts';
import { dictionaryOf, type Level, type Table } from '../rows/columns.ts';
import { liveTable } from '../rows/live.ts';
import { snapshotNamed, snapshotTable } from '../rows/snapshots.ts';
import { csvOf } from './csv.ts';
import { parquetOf } from './parquet.ts';
import { xlsxOf } from './xlsx.ts';
import type { Content } from './zip.ts';

/** By the end of the file's name. */
export const FORMATS = {
  csv: csvOf,
  xlsx: (table) => xlsxOf({ Data: table, Dictionary: dictionaryOf(table.columns) }),
  parquet: parquetOf,
  'dictionary.csv': ({ columns }) => csvOf(dictionaryOf(columns)),
} satisfies Record<string, (table: Table) => Content>;

export interface Wanted {
  level: Level;
  format: keyof typeof FORMATS;
  snapshot: string | null;
}

export interface Download {
  name: string;
  content: Content;
}

export async function exportTable(
  context: Context,
  experimentId: number,
  { level, format, snapshot }: Wanted,
): Promise<Download> {
  const { db } = context;
  const experiment = await trialById(context, experimentId);
  const kept = snapshot === null ? null : await snapshotNamed(db, experimentId, snapshot);
  const table = kept ? snapshotTable(db, kept, level) : liveTable(context, experiment, level);
  const name = [experiment.name, kept?.name, `by ${level}.${format}`].filter(Boolean).join(', ');
  return { name, content: FORMATS[format](table) };
}
