import { UserError } from '#grading';
import type { CustomTrait } from '#statistics';
import { CellReader, type Problem, problemText } from './cells.ts';
import { withFieldBookDays } from './field-book.ts';
import { columnNamed, findHeader, mentionsPercent, type Role } from './headers.ts';
import { findLayout, type Layout, type TableOptions } from './layout.ts';
import { checkPooling } from './pooling.ts';
import { readRows, type TableRow } from './rows.ts';
import { LIMITS, type Sheet, textOf } from './sheet.ts';
import { readTextFile } from './text-file.ts';

export interface Table {
  sheet: string | null;
  headers: string[];
  /** The column that was taken for each role, counting from 0. */
  columns: Partial<Record<Role, number>>;
  /** The columns that hold `value`. */
  valueColumns: number[];
  /** What `value` holds: the trait that was asked for, or else a lesion diameter. */
  trait: CustomTrait | null;
  /** Not to be used unless `problems` is empty. */
  rows: TableRow[];
  problems: Problem[];
  /** Choices that were made in reading, which the user should see. */
  warnings: string[];
}

const MOST_PROBLEMS_SHOWN = 10;

export function checkFileSize(bytes: number): void {
  if (bytes <= LIMITS.fileBytes) return;
  throw new UserError(`The file is over ${LIMITS.fileBytes / 2 ** 20} MB. Split it.`, 'TOO_LARGE');
}

/** The cells of a CSV, TSV or xlsx file. */
export async function readSheets(bytes: Uint8Array, fileName: string): Promise<Sheet[]> {
  checkFileSize(bytes.length);
  if (/\.(xls|xlsb|ods|numbers)$/i.test(fileName)) {
    throw new UserError('This kind of workbook cannot be read. Save it as .xlsx or CSV.');
  }
  if (!/\.xls[xm]$/i.test(fileName)) return [readTextFile(bytes)];
  const { readWorkbook } = await import('./workbook.ts');
  return withFieldBookDays(await readWorkbook(bytes));
}

export function hasColumn(sheets: Sheet[], name: string): boolean {
  return sheets.some(({ rows }) => columnNamed(name, findHeader(rows).headers) >= 0);
}

function traitOf(
  { slots, headers, sheet }: Layout,
  { trait: asked, unit }: TableOptions,
): CustomTrait | null {
  const column = slots[0]?.columns.value;
  if (column === undefined) return null;
  const name = slots[0]?.spread ? (asked ?? 'lesion diameter') : (headers[column] ?? '');
  const signed = sheet.rows.some((row) => /\d\s*%$/.test(textOf(row[column])));
  return { name, isPercent: unit ? unit === 'percent' : signed || mentionsPercent(name) };
}

/** Finds the table among the sheets and reads it. Throws if there is none, and lists bad cells. */
export function tableOf(sheets: Sheet[], options: TableOptions = {}): Table {
  const layout = findLayout(sheets, options);
  const { headers, roles, warnings } = layout;
  const trait = traitOf(layout, options);
  const reader = new CellReader(layout, {
    highestGrade: options.highestGrade ?? 5,
    otherScale: options.otherScale,
    valueIsPercent: trait?.isPercent ?? false,
    onlyValueMatters: trait !== null && options.trait !== undefined,
  });
  const rows = readRows(layout, reader);
  if (rows.length === 0) throw new UserError('The table has a header but no rows.');
  checkPooling(layout, rows, options);
  if (reader.formulaErrors > 0) {
    warnings.push(`Cells with a spreadsheet error were read as missing: ${reader.formulaErrors}.`);
  }
  const highest = rows.reduce((most, row) => Math.max(most, row.severity ?? 0), 0);
  if (highest > 0 && highest <= 1) {
    warnings.push('No severity is above 1%. If they are proportions, multiply them by 100.');
  }
  const valueColumns = layout.slots.flatMap(({ columns }) => columns.value ?? []);
  const { problems } = reader;
  return {
    sheet: layout.sheet.name,
    headers,
    columns: roles,
    valueColumns,
    trait,
    rows,
    problems,
    warnings,
  };
}

/** Throws if any cell could not be read, and names the first few. */
export function rejectProblems({ problems, sheet }: Pick<Table, 'problems' | 'sheet'>): void {
  if (problems.length === 0) return;
  const lines = problems.slice(0, MOST_PROBLEMS_SHOWN).map((own) => `  ${problemText(own)}`);
  if (problems.length > lines.length) lines.push(`  and ${problems.length - lines.length} more.`);
  const cells = problems.length === 1 ? 'A cell' : `${problems.length} cells`;
  const place = sheet ? ` of the sheet "${sheet}"` : '';
  throw new UserError([`${cells}${place} cannot be read:`, ...lines].join('\n'));
}
