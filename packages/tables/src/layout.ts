import { UserError } from '#grading';
import {
  columnChosen,
  columnNamed,
  columnsFor,
  findHeader,
  quote,
  ROLES,
  type Role,
} from './headers.ts';
import { columnLetter, type Sheet, textOf } from './sheet.ts';
import { withStatedUnits } from './stated-units.ts';
import { MEASURES, type Spread, wideSlots } from './wide.ts';

export const UNITS = ['percent', 'grade', 'mm'] as const;
export type ScoreUnit = (typeof UNITS)[number];

/** No sheet has the columns that are needed. */
export class MissingColumns extends UserError {}

export interface TableOptions {
  /** The header of a numeric column to read as each row's `value`. */
  trait?: string;
  /** By default the first sheet that holds a table of readings. */
  sheet?: string;
  /** What the scores are in, whatever their headers suggest. */
  unit?: ScoreUnit;
  /** A header or a letter for each role that is not recognised rightly. Empty for none. */
  columns?: Partial<Record<Role, string>>;
  /** By default 5. */
  highestGrade?: number;
  /** What to do about a grade above the highest. */
  otherScale?: string;
}

export type Measure = 'severity' | 'grade' | 'value';

/** The columns that make one reading of a row: all of a long table's, or one of a wide table's. */
export interface Slot {
  columns: Partial<Record<Measure, number>>;
  spread: Spread | null;
}

export interface Layout {
  sheet: Sheet;
  headerRow: number;
  headers: string[];
  roles: Partial<Record<Role, number>>;
  slots: Slot[];
  warnings: string[];
}

/** Without `warnings` to add to, it finds what it can and objects to nothing. */
function rolesOf(
  headers: string[],
  options: TableOptions,
  warnings: string[] | null,
): Layout['roles'] {
  const roles: Layout['roles'] = {};
  const taken = Object.values(options.columns ?? {}).map((name) => columnChosen(name, headers));
  for (const role of ROLES) {
    const chosen = options.columns?.[role];
    if (chosen === '') continue;
    const candidates = chosen
      ? [columnChosen(chosen, headers)]
      : columnsFor(role, headers).filter((column) => !taken.includes(column));
    const [first, ...others] = candidates;
    if (first === undefined) continue;
    if (first >= 0) roles[role] = first;
    if (!warnings) continue;
    if (first < 0) throw new UserError(`There is no column "${chosen}" among ${quote(headers)}.`);
    if (others.length === 0 || !['cultivar', 'replicate', 'severity', 'dpi'].includes(role))
      continue;
    if (others.some((other) => headers[other] === headers[first])) {
      throw new UserError(`Two columns are headed "${headers[first]}". Rename or remove one.`);
    }
    const passed = quote(others.map((other) => headers[other]));
    warnings.push(`The ${role} was read from "${headers[first]}", and not from ${passed}.`);
  }
  return roles;
}

function longSlots({ headers, roles }: Layout, { trait, unit }: TableOptions): Slot[] {
  const { severity, grade, lesionDiameter } = roles;
  if (unit && trait === undefined) {
    const { role, measure } = MEASURES[unit];
    const column = roles[role] ?? severity ?? grade ?? lesionDiameter;
    return column === undefined ? [] : [{ columns: { [measure]: column }, spread: null }];
  }
  const value = trait === undefined ? lesionDiameter : columnNamed(trait, headers);
  if (value === -1 || (value ?? severity ?? grade) === undefined) return [];
  const columns = {
    severity,
    grade: grade === value ? undefined : grade,
    value: value === severity ? undefined : value,
  };
  return [{ columns, spread: null }];
}

const NO_SCORES = 'a severity or a grade or a lesion diameter';

/** Says what a sheet lacks, or where its columns are. */
function layoutOfSheet(sheet: Sheet, options: TableOptions): Layout | string[] {
  const { trait, columns = {} } = options;
  const { index, headers } = findHeader(sheet.rows, Object.values(columns).filter(Boolean));
  const warnings: string[] = [];
  const roles = rolesOf(headers, options, warnings);
  const layout: Layout = { sheet, headerRow: index, headers, roles, slots: [], warnings };
  const long = longSlots(layout, options);
  const named = trait !== undefined || roles.severity !== undefined;
  const isLong = long.length > 0 && (named || columns.grade || columns.lesionDiameter);
  const wide = isLong ? [] : wideSlots(layout, options);
  layout.slots = wide.length > 0 ? wide : long;

  const lacks: string[] = [];
  if (roles.cultivar === undefined) lacks.push('the cultivar (or genotype, variety or clone)');
  if (roles.replicate === undefined && wide[0]?.spread?.over !== 'replicate') {
    lacks.push('the replicate (or rep or block)');
  }
  if (layout.slots.length === 0) {
    lacks.push(trait ? `"${trait}"` : NO_SCORES);
  }
  if (lacks.length > 0) return lacks;
  if (!options.unit && trait === undefined)
    layout.slots = withStatedUnits(layout, options.highestGrade ?? 5, options.otherScale);
  return layout;
}

interface Attempt {
  sheet: Sheet;
  outcome: Layout | string[] | UserError;
}

/** Sheets with a table first, then those with a fault, then those that lack the fewest columns. */
function attemptsOn(sheets: Sheet[], options: TableOptions): Attempt[] {
  const wanted = sheets.filter(({ name }) => !options.sheet || name === options.sheet);
  if (options.sheet && wanted.length === 0) {
    const names = quote(sheets.map(({ name }) => name ?? ''));
    throw new UserError(`There is no sheet "${options.sheet}"${names && ` among ${names}`}.`);
  }
  const attempts = wanted.map((sheet): Attempt => {
    try {
      return { sheet, outcome: layoutOfSheet(sheet, options) };
    } catch (error) {
      // A fault in one sheet matters only if no other holds the table.
      if (error instanceof UserError) return { sheet, outcome: error };
      throw error;
    }
  });
  const distance = ({ outcome }: Attempt) =>
    Array.isArray(outcome) ? outcome.length : outcome instanceof UserError ? 0.5 : 0;
  return attempts.sort((a, b) => distance(a) - distance(b));
}

export function findLayout(sheets: Sheet[], options: TableOptions): Layout {
  const [best, ...rest] = attemptsOn(sheets, options);
  if (!best) throw new UserError('The table is empty.');
  const { sheet, outcome } = best;
  const place = sheets.length > 1 ? `"${sheet.name}"` : null;
  if (outcome instanceof UserError)
    throw place ? new UserError(`In the sheet ${place}: ${outcome.message}`) : outcome;
  if (Array.isArray(outcome))
    throw lackOf(
      sheet,
      outcome,
      place && (rest.length ? `The likeliest sheet, ${place},` : `The sheet ${place}`),
    );
  const others = rest.filter((attempt) => 'slots' in attempt.outcome);
  if (others.length > 0) {
    const skipped = quote(others.map((other) => other.sheet.name ?? ''));
    outcome.warnings.push(`Only the sheet ${place} was read, and not ${skipped}.`);
  }
  return outcome;
}

function lackOf({ rows }: Sheet, lacks: string[], place: string | null): UserError {
  const { index, headers } = findHeader(rows);
  if (!headers.some(Boolean)) return new UserError('The table is empty.');
  const subject = place ?? 'The table';
  const bare = headers.findIndex((header, at) => !header && textOf(rows[index + 1]?.[at]));
  const unheaded = bare < 0 ? '' : ` Column ${columnLetter(bare)} has no header.`;
  const areas =
    lacks.includes(NO_SCORES) && headers.some((header) => /area|[cm]m[2²]/i.test(header))
      ? ' Areas are not a severity: add a column of lesion area as a percentage of leaf area.'
      : '';
  return new MissingColumns(
    `${subject} has no column for ${lacks.join(', nor for ')}. Its headers are ${quote(headers)}.${unheaded}${areas}`,
  );
}

/** Enough of the likeliest sheet for a person to say what its columns are. */
export interface Outline {
  sheets: string[];
  sheet: string | null;
  columns: {
    letter: string;
    header: string;
    /** What names it in `TableOptions.columns`. */
    name: string;
    examples: string[];
    role: Role | null;
    /** Such as "day 5", in a wide table. */
    holds: string | null;
  }[];
}

const OUTLINE_COLUMNS = 200;

export function outlineOf(sheets: Sheet[], options: TableOptions): Outline {
  const [{ sheet, outcome } = { sheet: { name: null, rows: [] } }] = attemptsOn(sheets, options);
  const { index, headers } = findHeader(
    sheet.rows,
    Object.values(options.columns ?? {}).filter(Boolean),
  );
  const slots = outcome && 'slots' in outcome ? outcome.slots : [];
  const roles = Object.entries(rolesOf(headers, options, null)) as [Role, number][];
  const below = sheet.rows.slice(index + 1, index + 50);
  const columns = headers.slice(0, OUTLINE_COLUMNS).map((header, at) => {
    const spread = slots.find((slot) => Object.values(slot.columns).includes(at))?.spread;
    const examples = new Set(below.map((row) => textOf(row[at]).slice(0, 30)).filter(Boolean));
    return {
      letter: columnLetter(at),
      header: header.slice(0, 80),
      name: header && columnNamed(header, headers) === at ? header : columnLetter(at),
      examples: [...examples].slice(0, 4),
      role: roles.find(([, column]) => column === at)?.[0] ?? null,
      holds: spread ? `${spread.over === 'dpi' ? 'day' : spread.over} ${spread.at}` : null,
    };
  });
  return {
    sheets: sheets.flatMap(({ name }) => name ?? []),
    sheet: sheet.name,
    columns: columns.filter(({ header, examples }) => header || examples.length),
  };
}
