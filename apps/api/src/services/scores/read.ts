import { hash } from 'node:crypto';
import { blockName, EXCLUSION_REASONS, type ExclusionReason, namesMock, UserError } from '#grading';
import type { CheckRole } from '#statistics';
import {
  batchLabel,
  columnLetter,
  LIMITS,
  MissingColumns,
  type Outline,
  outlineOf,
  type Problem,
  readSheets,
  type Table,
  type TableOptions,
  type TableRow,
  tableOf,
} from '#tables';
import { isDate } from '../dates.ts';
import { MAX_DPI, MAX_NAME } from '../names.ts';

/** How to read a table. An isolate, date or day is for the rows that have none. */
export interface ScoreSettings extends Pick<TableOptions, 'sheet' | 'unit' | 'columns'> {
  isolate?: string;
  date?: string;
  dpi?: number;
}

/** One cell of a table of scores. With no value and no exclusion, it is a blank. */
export interface Score {
  row: number;
  column: number;
  batch: string | null;
  date: string | null;
  isolate: string | null;
  cultivar: string;
  block: string;
  /** The same on every day for one leaf of a replicate. */
  leaf: string | null;
  leafIsNamed: boolean;
  dpi: number | null;
  severity: number | null;
  grade: number | null;
  diameterMm: number | null;
  exclusion: ExclusionReason | null;
}

export interface ScoreSheet {
  outline: Outline;
  headers: string[];
  /** Why the sheet cannot be read at all. */
  obstacle: { message: string; lacksColumns: boolean } | null;
  /** Names the file, the sheet and the columns of scores. */
  source: string;
  scores: Score[];
  checks: [cultivar: string, role: CheckRole][];
  problems: Problem[];
  warnings: string[];
}

/** Wider than any leaf. */
const MAX_DIAMETER_MM = 1000;

export const hasValue = ({ severity, grade, diameterMm }: Score): boolean =>
  (severity ?? grade ?? diameterMm) !== null;

export const isBlank = (score: Score): boolean => !hasValue(score) && !score.exclusion;

export function problemAt(
  headers: string[],
  row: number,
  column: number,
  message: string,
): Problem {
  return { row, column: columnLetter(column), header: headers[column] ?? '', message };
}

function millimetresPerUnit({ headers, valueColumns, trait, warnings }: Table): number {
  const said = valueColumns.map((column) => headers[column]).join(' ');
  if (
    trait?.isPercent ||
    /(?<![a-z])(in|inch|inches|px|pixels|[cm]m[2²])(?![a-z]| [cm]m)/i.test(said)
  )
    throw new UserError(`Lesion diameters must be in mm or cm, which "${said}" is not.`);
  if (!/(?<![a-z])cm(?![a-z])/i.test(said)) return 1;
  warnings.push('Diameters in cm were multiplied by 10.');
  return 10;
}

function reasonOf({ excluded, exclusionReason }: TableRow): ExclusionReason | null {
  if (!excluded) return null;
  const known = Object.keys(EXCLUSION_REASONS).find((reason) => reason === exclusionReason);
  // That reason would make the leaf count, as 100%.
  return known && known !== 'fully-blighted' ? (known as ExclusionReason) : 'other';
}

function scoresOf(table: Table, settings: ScoreSettings): Score[] {
  const { rows, headers, columns, problems, warnings } = table;
  const factor = millimetresPerUnit(table);
  const told = new Set<string>();
  const complain = (row: number, column: number, message: string) => {
    if (!told.has(`${row} ${column}`)) problems.push(problemAt(headers, row, column, message));
    told.add(`${row} ${column}`);
  };
  const given = { isolate: 'isolate', date: 'inoculationDate', dpi: 'dpi' } as const;
  for (const setting of ['isolate', 'date', 'dpi'] as const) {
    if (settings[setting] !== undefined && rows.every((row) => row[given[setting]] !== null))
      warnings.push(`The ${setting} that was given is not used: every row has its own.`);
  }
  return rows.map((own) => {
    const { row, column, cultivar, leaf, leafIsNamed, severity, grade } = own;
    const dpi = own.dpi ?? settings.dpi ?? null;
    if (dpi !== null && !(Number.isInteger(dpi) && dpi >= 0 && dpi <= MAX_DPI))
      complain(row, columns.dpi ?? column, `day ${dpi} is not a whole day from 0 to ${MAX_DPI}`);
    const measured = own.value === null ? null : Number((own.value * factor).toPrecision(15));
    const diameterMm = own.caliper ?? measured;
    if (diameterMm !== null && !(diameterMm >= 0 && diameterMm <= MAX_DIAMETER_MM))
      complain(row, columns.lesionDiameter ?? column, `${diameterMm} mm is not a lesion's size`);
    for (const role of ['trial', 'cultivar', 'isolate', 'replicate', 'leaf'] as const) {
      if ((own[role]?.length ?? 0) > MAX_NAME)
        complain(row, columns[role] ?? column, `the ${role} is over ${MAX_NAME} characters long`);
    }
    const date = own.inoculationDate ?? settings.date ?? null;
    if (date && !isDate(date)) {
      const fault = `"${date.slice(0, 40)}" is not clearly one date. Write it like 2027-03-31, or take the column for the trial`;
      complain(row, columns.inoculationDate ?? column, fault);
    }
    const isolate = own.isolate ?? (own.mock ? null : settings.isolate) ?? null;
    return {
      row,
      column,
      batch: batchLabel(own.trial, date),
      date: date && isDate(date) ? date : null,
      isolate: own.mock && !namesMock(isolate ?? '') ? 'mock' : isolate,
      cultivar,
      block: blockName(own.replicate) ?? own.replicate,
      leaf,
      leafIsNamed,
      dpi,
      severity,
      grade,
      diameterMm,
      exclusion: reasonOf(own),
    };
  });
}

/** Runs in a worker. Throws only where the file cannot be opened. */
export async function readScores(
  bytes: Uint8Array,
  fileName: string,
  settings: ScoreSettings,
  highestGrade: number,
): Promise<ScoreSheet> {
  const sheets = await readSheets(bytes, fileName);
  const { sheet, unit, columns } = settings;
  const otherScale = 'For another scale, define a protocol with its limits';
  const options = { sheet, unit, columns, highestGrade, otherScale };
  const outline = outlineOf(sheets, options);
  try {
    const table = tableOf(sheets, options);
    const { rows, headers, problems, warnings } = table;
    if (rows.length > LIMITS.importedReadings) {
      const limit = LIMITS.importedReadings.toLocaleString('en');
      throw new UserError(`An import may have ${limit} readings. Split the table.`, 'TOO_LARGE');
    }
    const scores = scoresOf(table, settings);
    if (problems.length === 0 && !scores.some(hasValue))
      throw new UserError('Every score in the table is blank.');
    if (scores.some(({ severity, grade }) => severity === null && grade !== null))
      warnings.push(
        `Grades were read on the protocol's scale, from 0 (healthy) to ${highestGrade}.`,
      );
    const read = [hash('sha256', bytes), table.sheet, ...new Set(rows.map(({ column }) => column))];
    const marked = rows.flatMap((row) =>
      row.checkRole ? [[row.cultivar, row.checkRole] as const] : [],
    );
    const [source, checks] = [hash('sha256', JSON.stringify(read)), [...new Map(marked)]];
    return { outline, headers, obstacle: null, source, scores, checks, problems, warnings };
  } catch (error) {
    if (!(error instanceof UserError) || error.code === 'TOO_LARGE') throw error;
    const obstacle = { message: error.message, lacksColumns: error instanceof MissingColumns };
    const nothing = { headers: [], source: '', scores: [], checks: [], problems: [], warnings: [] };
    return { outline, obstacle, ...nothing };
  }
}
