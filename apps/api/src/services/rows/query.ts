import { nameKey, UserError } from '#grading';
import { unitsOf } from '../../analysis/ledger.ts';
import { visible } from '../access.ts';
import type { Context } from '../context.ts';
import { knownCultivars } from '../cultivars.ts';
import { parseDate } from '../dates.ts';
import { trialById } from '../editing.ts';
import { notFound } from '../names.ts';
import type { LeafRow } from './columns.ts';
import { controlsOf, leafRowsOf } from './leaves.ts';
import { compareKeys, portionsOf } from './slots.ts';
import { snapshotNamed, snapshotTable } from './snapshots.ts';

export interface RowFilter {
  experimentIds?: number[] | null;
  experiment?: string | null;
  cultivars?: string[] | null;
  isolates?: string[] | null;
  dpi?: number[] | null;
  inoculatedFrom?: string | null;
  inoculatedTo?: string | null;
  readFrom?: string | null;
  readTo?: string | null;
  review?: string[] | null;
  status?: string[] | null;
}

export interface RowQuestion {
  filter: RowFilter;
  snapshot?: string | null;
}

export interface RowPage {
  edges: { cursor: string; node: LeafRow }[];
  hasNextPage: boolean;
}

/** A key starts with the experiment's id. */
type Keyed = { key: number[]; row: LeafRow };

const cursorOf = (key: number[]) => Buffer.from(key.join(' ')).toString('base64url');

function keyOf(cursor: string, { snapshot }: RowQuestion): number[] {
  const text = Buffer.from(cursor, 'base64url').toString();
  const form = snapshot == null ? /^\d{1,9}( -?\d{1,10}){4}$/ : /^\d{1,9}( \d{1,9}){2}$/;
  if (!form.test(text)) throw new UserError('The cursor is not one that this query gave.');
  return text.split(' ').map(Number);
}

function oneOf<Value>(wanted: Value[] | null | undefined): (value: Value | null) => boolean {
  const set = new Set<Value | null>(wanted);
  return (value) => !wanted || set.has(value);
}

function named(wanted: string[] | null | undefined): (name: string | null) => boolean {
  const has = oneOf(wanted?.map(nameKey));
  return (name) => !wanted || has(name && nameKey(name));
}

function between(from?: string | null, to?: string | null): (date: string | null) => boolean {
  for (const date of [from, to]) if (date != null) parseDate(date);
  return (date) => (date ? date >= (from ?? date) && date <= (to ?? date) : !from && !to);
}

function testsOf(filter: RowFilter) {
  const [cultivar, isolate] = [named(filter.cultivars), named(filter.isolates)];
  const inoculated = between(filter.inoculatedFrom, filter.inoculatedTo);
  const read = between(filter.readFrom, filter.readTo);
  const [dpi, review, status] = [oneOf(filter.dpi), oneOf(filter.review), oneOf(filter.status)];
  const replicate = (row: Pick<LeafRow, 'cultivar' | 'isolate' | 'inoculationDate'>) =>
    cultivar(row.cultivar) && isolate(row.isolate) && inoculated(row.inoculationDate);
  const leaf = (row: LeafRow) =>
    replicate(row) && dpi(row.dpi) && read(row.readOn) && review(row.review) && status(row.status);
  return { replicate, leaf };
}

/** One that is asked for and cannot be seen is an error: no rows would pass for no data. */
async function experimentsOf(context: Context, filter: RowFilter): Promise<number[]> {
  const { experimentIds, experiment } = filter;
  const key = experiment == null ? undefined : nameKey(experiment);
  const found = await context.db.experiment.findMany({
    where: { AND: [visible(context), { key, id: { in: experimentIds ?? undefined } }] },
    select: { id: true },
    orderBy: { id: 'asc' },
  });
  if (found.length < (key === undefined ? new Set(experimentIds).size : 1)) notFound('experiment');
  return found.map(({ id }) => id);
}

async function* liveRows(
  context: Context,
  filter: RowFilter,
  [firstId = 0, firstReplicate]: number[],
  slotsAtOnce?: number,
): AsyncGenerator<Keyed[]> {
  const { db } = context;
  const known = await knownCultivars(db, filter.cultivars ?? []);
  const cultivars = filter.cultivars?.map((name) => known.get(nameKey(name))?.name ?? name);
  const tests = testsOf({ ...filter, cultivars });
  for (const id of (await experimentsOf(context, filter)).filter((own) => own >= firstId)) {
    const experiment = await trialById(context, id);
    const all = await unitsOf(db, id);
    const units = all.filter((unit) => tests.replicate({ ...unit, inoculationDate: unit.date }));
    if (units.length === 0) continue;
    const controls = await controlsOf(db, experiment, all);
    const from = id === firstId ? firstReplicate : 0;
    for await (const portion of portionsOf(db, experiment, { units, from, slotsAtOnce })) {
      yield leafRowsOf(portion, controls)
        .map((row, at) => ({ row, key: [id, ...(portion.slots[at]?.key ?? [])] }))
        .filter(({ row }) => tests.leaf(row));
    }
  }
}

/** Names are matched as they were then, without synonyms, so that a filter's result never changes. */
async function* snapshotRows(
  context: Context,
  filter: RowFilter,
  name: string,
  [, firstPage = 0]: number[],
): AsyncGenerator<Keyed[]> {
  const tests = testsOf(filter);
  if (filter.experiment == null && filter.experimentIds?.length !== 1)
    throw new UserError('A snapshot is of one experiment. Name that in the filter.');
  const [id = 0] = await experimentsOf(context, filter);
  const snapshot = await snapshotNamed(context.db, id, name);
  let page = firstPage;
  for await (const rows of snapshotTable(context.db, snapshot, 'leaf', page).pages) {
    yield (rows as LeafRow[])
      .map((row, at) => ({ row, key: [id, page, at] }))
      .filter(({ row }) => tests.leaf(row));
    page++;
  }
}

function rowsFrom(
  context: Context,
  { filter, snapshot }: RowQuestion,
  from: number[],
  size?: number,
) {
  return snapshot == null
    ? liveRows(context, filter, from, size)
    : snapshotRows(context, filter, snapshot, from);
}

export async function pageOfRows(
  context: Context,
  question: RowQuestion,
  first: number,
  after?: string | null,
): Promise<RowPage> {
  const from = after ? keyOf(after, question) : [0];
  const found: Keyed[] = [];
  // A little more than the page, so that one portion usually fills it and little is read in vain.
  const slotsAtOnce = Math.max(600, first + 100);
  for await (const rows of rowsFrom(context, question, from, slotsAtOnce)) {
    for (const row of rows) if (compareKeys(row.key, from) > 0) found.push(row);
    if (found.length > first) break;
  }
  const edges = found.slice(0, first).map(({ key, row }) => ({ cursor: cursorOf(key), node: row }));
  return { edges, hasNextPage: found.length > first };
}

export async function countRows(context: Context, question: RowQuestion): Promise<number> {
  let count = 0;
  for await (const rows of rowsFrom(context, question, [0])) count += rows.length;
  return count;
}
