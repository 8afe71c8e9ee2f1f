import { UserError } from '#grading';
import {
  bareKey,
  columnNamed,
  columnsFor,
  findHeader,
  headerKey,
  ROLES,
  type Role,
} from './headers.ts';
import type { Sheet } from './sheet.ts';
import { type Spread, spreadOf } from './wide.ts';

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

function quote(headers: (string | undefined)[]): string {
  const named = headers.filter(Boolean);
  const shown = named.slice(0, 20).map((header) => `"${header?.slice(0, 40)}"`);
  return shown.join(', ') + (named.length > 20 ? ', …' : '');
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

function wideSlots({ headers, warnings }: Layout, trait: string | undefined): Slot[] {
  const spreads = headers.flatMap((header, column) => {
    const spread = spreadOf(header);
    return spread ? [{ column, spread }] : [];
  });
  const namedAs = (role: Role) => (rest: string) => columnsFor(role, [rest]).length > 0;
  const unnamed = (rest: string): boolean => bareKey(rest) === '';
  const choices: [Measure, (rest: string) => boolean][] =
    trait === undefined
      ? [
          ['severity', namedAs('severity')],
          ['grade', namedAs('grade')],
          ['value', namedAs('lesionDiameter')],
          ['severity', (rest) => unnamed(rest) && !/[cm]m/i.test(rest)],
        ]
      : [
          ['value', (rest) => [bareKey(rest), headerKey(rest)].includes(headerKey(trait))],
          ['value', unnamed],
        ];
  for (const [measure, matches] of choices) {
    const found = spreads.filter(({ spread }) => matches(spread.rest));
    const [first] = found;
    if (!first) continue;
    const names = quote(found.map(({ column }) => headers[column]));
    const places = new Set(found.map(({ spread }) => spread.at));
    if (places.size < found.length || found.some((f) => f.spread.over !== first.spread.over)) {
      throw new UserError(`The columns ${names} must each be another day, leaf or replicate.`);
    }
    if (found.every(({ spread }, at) => spread.bare && spread.at === at + 1)) {
      const fix = 'Head them "Day 1", "Leaf 1" or "Rep 1".';
      throw new UserError(`The columns ${names} could be days, leaves or replicates. ${fix}`);
    }
    if (unnamed(first.spread.rest) && (first.spread.bare || !trait)) {
      const days = first.spread.bare ? ', each on that day' : '';
      warnings.push(`The columns ${names} were read as ${trait ?? 'severity in percent'}${days}.`);
    }
    return found.map(({ column, spread }) => ({ columns: { [measure]: column }, spread }));
  }
  return [];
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
