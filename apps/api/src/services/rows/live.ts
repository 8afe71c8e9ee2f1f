import { unitsOf } from '../../analysis/ledger.ts';
import type { Context } from '../context.ts';
import type { Trial } from '../editing.ts';
import { columnsOf, type Level, type Row, type Table } from './columns.ts';
import { controlsOf, leafRowsOf, lesionRowsOf } from './leaves.ts';
import { portionsOf } from './slots.ts';
import { cultivarRowsOf, replicateRowsOf } from './summaries.ts';

/** Pages of several levels from one pass over the experiment. The caller may see it. */
export async function* livePages(
  context: Context,
  experiment: Trial,
  levels: readonly Level[],
): AsyncGenerator<[Level, Row[]]> {
  const { db } = context;
  if (levels.includes('cultivar')) yield ['cultivar', await cultivarRowsOf(context, experiment)];
  if (levels.every((level) => level === 'cultivar')) return;
  const units = await unitsOf(db, experiment.id);
  const controls = await controlsOf(db, experiment, units);
  const detail = levels.includes('lesion') ? 'lesions' : 'provenance';
  for await (const portion of portionsOf(db, experiment, { units, detail })) {
    const leaves = leafRowsOf(portion, controls);
    if (levels.includes('leaf')) yield ['leaf', leaves];
    if (levels.includes('lesion')) yield ['lesion', lesionRowsOf(portion, leaves)];
    if (levels.includes('replicate')) yield ['replicate', replicateRowsOf(leaves, experiment)];
  }
}

export function liveTable(context: Context, experiment: Trial, level: Level): Table {
  async function* pages() {
    for await (const [, rows] of livePages(context, experiment, [level])) yield rows;
  }
  return { columns: columnsOf(level, experiment.diseases), pages: pages() };
}
