import Papa from 'papaparse';
import { MISREAD_BY_SPREADSHEETS } from '#tables';
import type { Cell, Table } from '../rows/columns.ts';

/** In capitals, which R, pandas and spreadsheets all read as logical values. */
const spelled = (cell: Cell | undefined) =>
  typeof cell === 'boolean' ? (cell ? 'TRUE' : 'FALSE') : cell;

function lines(rows: unknown[][]): string {
  return `${Papa.unparse(rows, { newline: '\n', escapeFormulae: MISREAD_BY_SPREADSHEETS })}\n`;
}

export async function* csvOf({ columns, pages }: Table): AsyncGenerator<string> {
  yield lines([columns.map(({ name }) => name)]);
  for await (const rows of pages) {
    if (rows.length) yield lines(rows.map((row) => columns.map(({ key }) => spelled(row[key]))));
  }
}
