import { UserError } from '#grading';
import { columnNamed, columnsFor, findHeader, quote, ROLES, type Role } from './headers.ts';
import type { Sheet } from './sheet.ts';
import { type Spread, wideSlots } from './wide.ts';

export interface TableOptions {
  /** The header of a numeric column to read as each row's `value`. */
  trait?: string;
  /** By default the first sheet that holds a table of readings. */
  sheet?: string;
  /** Headers for the roles that are not recognised, or are recognised wrongly. */
  columns?: Partial<Record<Role, string>>;
  /** By default 5. */
  highestGrade?: number;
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

function rolesOf(headers: string[], options: TableOptions, warnings: string[]): Layout['roles'] {
  const roles: Layout['roles'] = {};
  for (const role of ROLES) {
    const chosen = options.columns?.[role];
    const candidates = chosen ? [columnNamed(chosen, headers)] : columnsFor(role, headers);
    const [first, ...others] = candidates;
    if (first === undefined) continue;
    if (first < 0) throw new UserError(`There is no column "${chosen}" among ${quote(headers)}.`);
    roles[role] = first;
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

function longSlots({ headers, roles }: Layout, trait: string | undefined): Slot[] {
  const { severity, grade, lesionDiameter } = roles;
  const value = trait === undefined ? lesionDiameter : columnNamed(trait, headers);
  if (value === -1 || (value ?? severity ?? grade) === undefined) return [];
  const columns = {
    severity,
    grade: grade === value ? undefined : grade,
    value: value === severity ? undefined : value,
  };
  return [{ columns, spread: null }];
}

/** Says what a sheet lacks, or where its columns are. */
function layoutOfSheet(sheet: Sheet, options: TableOptions): Layout | string[] {
  const { trait, columns = {} } = options;
  const { index, headers } = findHeader(sheet.rows, Object.values(columns));
  const warnings: string[] = [];
  const roles = rolesOf(headers, options, warnings);
  const layout: Layout = { sheet, headerRow: index, headers, roles, slots: [], warnings };
  const long = longSlots(layout, trait);
  const measuresPercent = long.length > 0 && (trait !== undefined || roles.severity !== undefined);
  const wide = measuresPercent ? [] : wideSlots(layout, trait);
  layout.slots = wide.length > 0 ? wide : long;

  const lacks: string[] = [];
  if (roles.cultivar === undefined) lacks.push('the cultivar (or genotype, variety or clone)');
  if (roles.replicate === undefined && wide[0]?.spread?.over !== 'replicate') {
    lacks.push('the replicate (or rep or block)');
  }
  if (layout.slots.length === 0) {
    lacks.push(trait ? `"${trait}"` : 'a severity or a grade (other readings need --trait)');
  }
  return lacks.length > 0 ? lacks : layout;
}

export function findLayout(sheets: Sheet[], options: TableOptions): Layout {
  const wanted = sheets.filter(({ name }) => !options.sheet || name === options.sheet);
  if (options.sheet && wanted.length === 0) {
    const names = quote(sheets.map(({ name }) => name ?? ''));
    throw new UserError(`There is no sheet "${options.sheet}" among ${names}.`);
  }
  const attempts = wanted.map((sheet) => {
    try {
      return layoutOfSheet(sheet, options);
    } catch (error) {
      // A fault in one sheet matters only if no other holds the table.
      if (error instanceof UserError) return error;
      throw error;
    }
  });
  const [layout, ...others] = attempts.filter((attempt) => 'slots' in attempt);
  if (layout && others.length > 0) {
    const skipped = quote(others.map(({ sheet }) => sheet.name ?? ''));
    layout.warnings.push(`Only the sheet "${layout.sheet.name}" was read, and not ${skipped}.`);
  }
  if (layout) return layout;
  throw attempts.find((attempt) => attempt instanceof UserError) ?? nearestMiss(wanted, attempts);
}

function nearestMiss(sheets: Sheet[], attempts: unknown[]): UserError {
  const lacks = attempts.filter((attempt) => Array.isArray(attempt));
  const fewest = Math.min(...lacks.map((each) => each.length));
  const at = lacks.findIndex((each) => each.length === fewest);
  const sheet = sheets[at];
  const headers = quote(findHeader(sheet?.rows ?? []).headers);
  if (!sheet || !headers) return new UserError('The table is empty.');
  const subject = sheets.length > 1 ? `The likeliest sheet, "${sheet.name}",` : 'The table';
  const missing = lacks[at]?.join(', nor for ');
  return new UserError(`${subject} has no column for ${missing}. Its headers are ${headers}.`);
}
