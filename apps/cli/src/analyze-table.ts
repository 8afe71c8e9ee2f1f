import { readFile, stat } from 'node:fs/promises';
import { LATE_BLIGHT_LIMITS, nameKey, UserError } from '#grading';
import {
  type Analysis,
  type AnalysisOptions,
  analyze,
  type Check,
  type LeafRow,
  list,
} from '#statistics';
import {
  checkFileSize,
  hasColumn,
  MissingColumns,
  parseColumns,
  readSheets,
  rejectProblems,
  type Sheet,
  type Table,
  type TableOptions,
  tableOf,
} from '#tables';
import type { AnalyzeFlags } from './analyze.ts';
import { jsonReport } from './analyze-json.ts';
import { textReport } from './analyze-text.ts';
import { COLUMN_HINT } from './options.ts';

export async function readBytes(path: string): Promise<Uint8Array> {
  try {
    checkFileSize((await stat(path)).size);
    return await readFile(path);
  } catch (error) {
    if (error instanceof UserError) throw error;
    const reasons = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' };
    const { code, message } = error as Error & { code: keyof typeof reasons };
    throw new UserError(`Cannot read ${path}: ${reasons[code] ?? message}.`);
  }
}

/** `--trait` names a column or, where there is no such column, a trait derived from others. */
function traitFor(name: string | undefined, sheets: Sheet[]) {
  const key = name?.toLowerCase();
  if (key === 'grade') return { derived: 'grade' } as const;
  if (name === undefined || hasColumn(sheets, name)) return { column: name };
  if (key === 'raudpc') return { derived: 'raudpc' } as const;
  if (key === 'growth-rate') {
    const column = hasColumn(sheets, 'growth diameter') ? 'growth diameter' : 'lesion diameter';
    return { derived: 'growth-rate', column } as const;
  }
  return key === 'severity' ? {} : { column: name };
}

function hintedTableOf(sheets: Sheet[], options: TableOptions): Table {
  try {
    return tableOf(sheets, options);
  } catch (error) {
    if (!(error instanceof MissingColumns)) throw error;
    throw new UserError(`${error.message} ${COLUMN_HINT} Other readings need --trait.`);
  }
}

function checkNamed(name: string, { rows }: Table): string {
  const cultivars = [...new Set(rows.map((row) => row.cultivar))];
  const check = cultivars.find((cultivar) => nameKey(cultivar) === nameKey(name));
  if (check) return check;
  const some = cultivars.slice(0, 20).join(', ') + (cultivars.length > 20 ? ', …' : '');
  throw new UserError(`The check "${name}" is not in the table, which has ${some}.`);
}

/** Without `--check`, those that the table itself marks. */
function checksOf(table: Table, { check }: AnalyzeFlags): Check[] {
  if (check !== undefined) return [{ cultivar: checkNamed(check, table), role: 'standard' }];
  const marked = table.rows.flatMap(({ cultivar, checkRole: role }) =>
    role ? [[cultivar, { cultivar, role }] as const] : [],
  );
  return [...new Map(marked).values()];
}

function rowsThatCount({ rows, warnings }: Table): LeafRow[] {
  const withheld = [...new Set(rows.flatMap((row) => (row.withheld ? [`"${row.trial}"`] : [])))];
  if (withheld.length > 0) {
    const message = `The table marks ${list(withheld)} as withheld, for controls that failed.`;
    const fix = 'To analyse those rows too, add --column withheld=.';
    if (rows.every((row) => row.withheld)) throw new UserError(`${message} ${fix}`);
    warnings.push(`${message} ${fix}`);
  }
  return rows
    .filter((row) => !row.excluded && !row.withheld)
    .map((row) => (row.untracked ? { ...row, leaf: null } : row));
}

function traitOf(table: Table, flags: AnalyzeFlags): AnalysisOptions['trait'] {
  const scored = table.rows.some((row) => row.severity !== null || row.grade !== null);
  if (!table.trait || (scored && flags.trait === undefined)) return undefined;
  // Only percentages can be transformed, so asking for that declares the column to be one.
  const transformed = flags.scale === 'angular' || flags.scale === 'logit';
  return { ...table.trait, isPercent: table.trait.isPercent || transformed };
}

export async function analyzeFile(
  path: string,
  flags: AnalyzeFlags,
): Promise<{ analysis: Analysis; warnings: string[] }> {
  const { dpi, scale, gradeLimits = LATE_BLIGHT_LIMITS, pooled, allPairs } = flags;
  const sheets = await readSheets(await readBytes(path), path);
  const { column, derived } = traitFor(flags.trait, sheets);
  const table = hintedTableOf(sheets, {
    trait: column,
    sheet: flags.sheet,
    unit: flags.unit,
    columns: parseColumns(flags.column ?? []),
    highestGrade: gradeLimits.length - 1,
    otherScale:
      'For another scale, give its limits (--grade-limits) or name the column as the trait (--trait)',
  });
  rejectProblems(table);
  if (dpi !== undefined && table.rows.every((row) => row.dpi === null)) {
    table.warnings.push('The table records no days, so --dpi has no effect.');
  }
  const analysis = analyze(rowsThatCount(table), {
    checks: checksOf(table, flags),
    trait: derived ?? traitOf(table, flags),
    dpi,
    scale,
    gradeLimits,
    pooled,
    allPairs,
  });
  const lack = analysis.notes.find((note) => note.code === 'no-data' && note.level === 'blocker');
  if (lack) throw new UserError(`${lack.message} ${lack.fix}`);
  return { analysis, warnings: table.warnings };
}

export async function printAnalysis(path: string, flags: AnalyzeFlags): Promise<void> {
  const { analysis, warnings } = await analyzeFile(path, flags);
  for (const warning of warnings) console.error(`leafgrade: ${warning}`);
  const report = flags.json
    ? JSON.stringify(jsonReport(analysis))
    : textReport(analysis, flags.allPairs);
  // A reader such as `head` may leave early.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
  process.stdout.write(`${report}\n`);
}
