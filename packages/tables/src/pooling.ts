import { UserError } from '#grading';
import { groupBy } from '#statistics';
import { bareKey } from './headers.ts';
import type { Layout, TableOptions } from './layout.ts';
import type { TableRow } from './rows.ts';
import { textOf } from './sheet.ts';

const TIME =
  /^(weeks?|wk|wpi|wai|time|timepoint|visit|reading|assessment|semana|woche|tag|jour|zeit|tempo)$/;

const placeOf = ({ trial, isolate, cultivar, replicate, dpi, leaf, leafIsNamed }: TableRow) =>
  JSON.stringify([trial, isolate, cultivar, replicate, dpi, leafIsNamed && leaf]);

/** Rows of one replicate and day are its leaves, unless a column that is not read says otherwise. */
export function checkPooling(layout: Layout, rows: TableRow[], { columns }: TableOptions): void {
  const { sheet, headers, roles, slots, warnings } = layout;
  const used = [roles, ...slots.map((slot) => slot.columns)].flatMap(Object.values);
  const unused = [...headers.keys()].filter((at) => headers[at] && !used.includes(at));
  if (unused.length === 0) return;
  const pools = [...groupBy(rows, placeOf).values()].filter((pool) => pool.length > 1);
  const largest = pools.reduce((most, { length }) => Math.max(most, length), 0);
  for (const column of unused) {
    const levelsOf = (own: TableRow[]) =>
      new Set(own.map(({ row }) => textOf(sheet.rows[row - 1]?.[column])).filter(Boolean)).size;
    const parted = pools.filter((pool) => levelsOf(pool) > 1).length;
    // A further measurement differs too, but does not repeat its few values in every replicate.
    if (parted <= pools.length / 2 || levelsOf(rows) > largest) continue;
    const header = headers[column] ?? '';
    if (TIME.test(bareKey(header)) && columns?.dpi === undefined)
      throw new UserError(
        `"${header}" seems to tell readings of one leaf apart. Give their days in a "dpi" column or, if they are different leaves, take it for the leaf.`,
      );
    warnings.push(
      `Rows that differ in "${header}" were read as leaves of one replicate. If it is the day, isolate or trial, say so.`,
    );
  }
}

/** Tables that are stacked under titles would be read as further leaves of the first. */
export function checkStacking(rows: TableRow[], headerRepeats: number[]): void {
  const [second] = headerRepeats;
  if (second === undefined) return;
  const above = new Set(rows.filter(({ row }) => row < second).map(placeOf));
  const below = new Set(rows.filter(({ row }) => row > second).map(placeOf));
  const again = [...below].filter((place) => above.has(place)).length;
  if (again > 1 && again > above.size / 2)
    throw new UserError(
      `A second table of the same replicates starts at row ${second}. Make them one, with a column for what differs, such as the isolate.`,
    );
}
