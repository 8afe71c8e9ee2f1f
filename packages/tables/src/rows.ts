import { looseKey, namesMock, UserError } from '#grading';
import { CHECK_ROLES, type CheckRole, groupBy, type LeafRow } from '#statistics';
import type { CellReader } from './cells.ts';
import { dateReader } from './dates.ts';
import { withoutEscape } from './escape.ts';
import type { Layout } from './layout.ts';
import { checkStacking } from './pooling.ts';
import { type Cell, LIMITS, textOf } from './sheet.ts';
import { isMissing, numberOf, Spellings } from './values.ts';

/** One leaf on one day. A blank reading is kept, as null. */
export interface TableRow extends Required<Omit<LeafRow, 'totalSeverity'>> {
  /** In the sheet, counting from 1. */
  row: number;
  /** Of the cell that holds the reading, counting from 0. */
  column: number;
  leaf: string | null;
  /** False where `leaf` only stands for the row of a wide table. */
  leafIsNamed: boolean;
  /** As YYYY-MM-DD where it is clear, and otherwise as typed. */
  inoculationDate: string | null;
  /** In mm, where `value` is a diameter that was worked out from it. */
  caliper: number | null;
  excluded: boolean;
  exclusionReason: string | null;
  checkRole: CheckRole | null;
  /** Its batch's controls failed. */
  withheld: boolean;
  /** Its replicate's leaves cannot be followed from day to day, whatever their names. */
  untracked: boolean;
}

const SUMMARY_NAME = /^(grand |overall )?(total|sum|mean|average)s?:?$/i;
const SUMMARY = /^(grand |overall )?(total|sum|mean|average|avg|sd|se|lsd|cv)s?\b/i;
const BATCH_ROLES = ['trial', 'site', 'year'] as const;

/** Each date of inoculation is a batch of its own, whatever else it is called. */
export function batchLabel(name: string | null, date: string | null): string | null {
  return name && date && !name.endsWith(date) ? `${name} ${date}` : (name ?? date);
}

/** Whether a row is no data: empty, a repeat of the header, its units, a remark or a summary. */
function skipping({
  roles,
  slots,
  sheet,
  headerRow,
}: Layout): (cells: Cell[]) => 'quietly' | 'aloud' | 'header' | null {
  const headers = (sheet.rows[headerRow] ?? []).map(textOf);
  const { cultivar = 0, replicate } = roles;
  const measured = slots.flatMap(({ columns }) => Object.values(columns));
  return (cells) => {
    const name = textOf(cells[cultivar]);
    if (name === headers[cultivar] && measured.some((at) => textOf(cells[at]) === headers[at])) {
      return 'header';
    }
    const block = replicate === undefined ? name : textOf(cells[replicate]);
    if (SUMMARY_NAME.test(name) || SUMMARY_NAME.test(block)) return 'aloud';
    if (name && block) return null;
    if (measured.every((at) => isMissing(cells[at]))) return 'quietly';
    if (
      !name &&
      measured.every((at) => !/\d/.test(textOf(cells[at]).replace(/m2|^\W?[01]\s*[-–]\s*\d+/, '')))
    )
      return 'quietly';
    return SUMMARY.test(cells.map(textOf).find(Boolean) ?? '') ? 'aloud' : null;
  };
}

export function readRows(layout: Layout, reader: CellReader): TableRow[] {
  const { sheet, headerRow, headers, roles, slots, warnings } = layout;
  const [cultivars, isolates, trials] = [new Spellings(), new Spellings(), new Spellings()];
  const [replicates, plants, leaves] = [
    new Spellings(true),
    new Spellings(true),
    new Spellings(true),
  ];
  const nameAt = (column: number | undefined, spellings: Spellings): string | null =>
    column === undefined || isMissing(reader.at(column)) ? null : spellings.of(reader.at(column));
  const batchColumns = BATCH_ROLES.flatMap((role) => roles[role] ?? []);
  const typedDates = new Set(
    sheet.rows.flatMap((cells) => withoutEscape(textOf(cells[roles.inoculationDate ?? -1])) || []),
  );
  const readDate = dateReader(typedDates);
  const isoDates = new Map([...typedDates].map((text) => [text, readDate(text)]));
  const skip = skipping(layout);
  const [summaries, headerRepeats]: [number[], number[]] = [[], []];
  const dates = new Map<string, string>();
  const rows: TableRow[] = [];

  for (const [index, cells] of sheet.rows.entries()) {
    if (index <= headerRow) continue;
    const skipped = skip(cells);
    if (skipped === 'aloud') summaries.push(index + 1);
    if (skipped === 'header') headerRepeats.push(index + 1);
    if (skipped) continue;
    reader.moveTo(cells, index + 1);
    if (sheet.name === null && cells.slice(headers.length).some(textOf)) {
      const fix = 'Put quotes around values that hold the separator';
      reader.complain(headers.length, `the row has more cells than the header. ${fix}`);
    }
    const cultivar = cultivars.of(reader.at(roles.cultivar));
    const replicate = nameAt(roles.replicate, replicates);
    if (!cultivar) reader.complain(roles.cultivar, 'every row with a reading needs its cultivar');
    if (sheet.dates?.has(cultivar))
      reader.complain(
        roles.cultivar,
        `the spreadsheet has turned this name into the date ${cultivar}. Format the column as text, and type it again`,
      );
    if (!replicate && roles.replicate !== undefined) {
      reader.complain(roles.replicate, 'every row with a reading needs its replicate');
    }
    const batch = new Set(batchColumns.map((column) => nameAt(column, trials)));
    const typedDate = nameAt(roles.inoculationDate, trials);
    const inoculationDate = typedDate && (isoDates.get(typedDate) ?? typedDate);
    // A spreadsheet that saves an export respells a trial that is named by its date.
    batch.delete(typedDate);
    const trial = batchLabel([...batch].filter(Boolean).join(' ') || null, inoculationDate);
    const treatment = nameAt(roles.treatment, isolates);
    const isolate = roles.isolate === undefined ? treatment : nameAt(roles.isolate, isolates);
    const mock = reader.flag(roles.mock) || namesMock(isolate ?? '') || namesMock(treatment ?? '');
    const excluded = reader.flag(roles.excluded);
    const [withheld, untracked] = [reader.flag(roles.withheld), reader.flag(roles.untracked)];
    const exclusionReason = textOf(reader.at(roles.exclusionReason)) || null;
    const role = textOf(reader.at(roles.checkRole)).toLowerCase();
    const checkRole = CHECK_ROLES.find((known) => known === role) ?? null;
    const caliper = roles.caliper === roles.lesionDiameter ? null : reader.number(roles.caliper);
    const parts = [nameAt(roles.plant, plants), nameAt(roles.leaf, leaves)];
    const leaf = parts.filter(Boolean).join('.') || null;
    const hours = roles.dpi === undefined ? reader.number(roles.hpi) : null;
    const dpi = hours === null ? reader.day(roles.dpi) : hours / 24;
    const leafArea = numberOf(reader.at(roles.leafArea)) || null;
    const modelVersion = textOf(reader.at(roles.modelVersion)) || null;

    if (roles.date !== undefined && dpi === null) {
      const unit = JSON.stringify([trial, isolate, cultivar, replicate]);
      const date = textOf(reader.at(roles.date));
      if (date && date !== (dates.get(unit) ?? date)) throw datesDiffer(index + 1, cultivar);
      if (date) dates.set(unit, date);
    }
    for (const slot of slots) {
      const { over, at = null } = slot.spread ?? {};
      // In a wide table a row is the same leaf on every day, even if it has no name.
      const ownLeaf = over === 'dpi' ? (leaf ?? `row ${index + 1}`) : leaf;
      const { severity, grade, value } = reader.measures(slot);
      rows.push({
        row: index + 1,
        column: slot.columns.severity ?? slot.columns.grade ?? slot.columns.value ?? 0,
        trial,
        inoculationDate,
        cultivar,
        isolate,
        replicate: over === 'replicate' ? String(at) : (replicate ?? ''),
        leaf: over === 'leaf' ? [leaf, at].filter((part) => part !== null).join('.') : ownLeaf,
        leafIsNamed: over === 'leaf' || leaf !== null,
        dpi: over === 'dpi' ? at : dpi,
        severity,
        grade,
        value,
        caliper,
        mock,
        excluded,
        exclusionReason,
        checkRole,
        withheld,
        untracked,
        leafArea,
        modelVersion,
      });
    }
    if (rows.length > LIMITS.readings) {
      const limit = LIMITS.readings.toLocaleString('en');
      throw new UserError(`The table has over ${limit} readings. Split it.`, 'TOO_LARGE');
    }
  }

  checkStacking(rows, headerRepeats);
  if (summaries.length > 0) {
    warnings.push(`Rows that hold totals or means were skipped: ${firstFew(summaries)}.`);
  }
  const merged = [...cultivars.merged].map(([spelling, name]) => `"${spelling}" as "${name}"`);
  if (merged.length > 0) warnings.push(`Spellings were merged: ${firstFew(merged)}.`);
  const alike = [...groupBy(new Set(rows.map((row) => row.cultivar)), looseKey).values()]
    .filter((names) => names.length > 1)
    .map((names) => names.map((name) => `"${name}"`).join(' and '));
  if (alike.length > 0)
    warnings.push(`These were read as different cultivars: ${firstFew(alike)}.`);
  return rows;
}

function firstFew(items: (string | number)[]): string {
  return items.slice(0, 5).join(', ') + (items.length > 5 ? ` and ${items.length - 5} more` : '');
}

function datesDiffer(row: number, cultivar: string): UserError {
  return new UserError(
    `Row ${row} gives a second date for one replicate of ${cultivar}. If the dates are of ` +
      'inoculation, head the column "Inoculation date". If they are of reading, add a "dpi" column.',
  );
}
