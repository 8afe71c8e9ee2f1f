import { UserError } from '#grading';
import { bareKey, columnsFor, headerKey, quote, type Role } from './headers.ts';
import type { Layout, Measure, ScoreUnit, Slot, TableOptions } from './layout.ts';

/** What a header such as "Severity 5 dpi", "48 h", "Leaf 3" or "Rep 2" says about its column. */
export interface Spread {
  over: 'dpi' | 'leaf' | 'replicate';
  at: number;
  /** The rest of the header, which may name what was measured. */
  rest: string;
  /** A number alone, which is taken for a day. */
  bare: boolean;
}

export const MEASURES = {
  percent: { role: 'severity', measure: 'severity', text: 'severity in percent' },
  grade: { role: 'grade', measure: 'grade', text: 'grades' },
  mm: { role: 'lesionDiameter', measure: 'value', text: 'lesion diameters' },
} as const satisfies Record<ScoreUnit, { role: Role; measure: Measure; text: string }>;

const NUMBER = String.raw`(\d+(?:[.,]\d+)?)`;
const GAP = String.raw`[\s_.-]*`;
const DAY = '(?:dpi|dai|dap|days?|dias?|d)';
const HOUR = '(?:hpi|hai|hours?|horas?|hrs?|h)';

function before(word: string): RegExp {
  return new RegExp(`(?<![a-z])${word}${GAP}${NUMBER}(?![a-z\\d])`, 'i');
}

/** R puts an X before a header that starts with a digit. */
function after(word: string): RegExp {
  return new RegExp(`(?:^x)?${NUMBER}${GAP}${word}(?![a-z])`, 'i');
}

const PATTERNS: [RegExp, Spread['over'], perUnit: number][] = [
  [after(DAY), 'dpi', 1],
  [before(DAY), 'dpi', 1],
  [after(HOUR), 'dpi', 24],
  [before(HOUR), 'dpi', 24],
  [before('(?:leaflet|leaf|plant)'), 'leaf', 1],
  [before('(?:replicate|rep|block)'), 'replicate', 1],
];

function spreadOf(header: string): Spread | null {
  const toNumber = (text = ''): number => Number(text.replace(',', '.'));
  if (new RegExp(`^${NUMBER}$`).test(header)) {
    return { over: 'dpi', at: toNumber(header), rest: '', bare: true };
  }
  for (const [pattern, over, perUnit] of PATTERNS) {
    const match = pattern.exec(header);
    if (!match) continue;
    const rest = header.replace(pattern, ' ').trim();
    return { over, at: toNumber(match[1]) / perUnit, rest, bare: false };
  }
  return null;
}

/** The columns of a table that has one for each day, leaf or replicate. Empty if it has none. */
export function wideSlots({ headers, warnings }: Layout, { trait, unit }: TableOptions): Slot[] {
  const spreads = headers.flatMap((header, column) => {
    const spread = spreadOf(header);
    return spread ? [{ column, spread }] : [];
  });
  const namedAs = (role: Role) => (rest: string) => columnsFor(role, [rest]).length > 0;
  const unnamed = (rest: string): boolean => bareKey(rest) === '';
  const kinds = Object.values(MEASURES);
  const isLength = (rest: string): boolean => /[cm]m(?![2²])/i.test(rest);
  type Choice = [Measure, (rest: string) => boolean];
  const choices = (): Choice[] => {
    if (trait !== undefined)
      return [
        ['value', (rest) => [bareKey(rest), headerKey(rest)].includes(headerKey(trait))],
        ['value', unnamed],
      ];
    if (!unit)
      return [
        ...kinds.map(({ measure, role }): Choice => [measure, namedAs(role)]),
        ['severity', (rest) => unnamed(rest) && !/[cm]m/i.test(rest)],
        ['value', (rest) => unnamed(rest) && isLength(rest)],
      ];
    const { measure, role } = MEASURES[unit];
    const tests = [namedAs(role), unnamed, ...kinds.map((kind) => namedAs(kind.role)), () => true];
    return tests.map((test) => [measure, test]);
  };
  for (const [measure, matches] of choices()) {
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
    if (found.some(({ spread }) => spread.bare && spread.at >= 24)) {
      const fix = 'Head them like "Severity day 24" or "Area 24 h".';
      throw new UserError(`The columns ${names} could be days or hours, of any reading. ${fix}`);
    }
    if (unnamed(first.spread.rest)) {
      const days = first.spread.bare ? ', each on that day' : '';
      const kind = trait ?? kinds.find((own) => own.measure === measure)?.text;
      warnings.push(`The columns ${names} were read as ${kind}${days}.`);
    }
    return found.map(({ column, spread }) => ({ columns: { [measure]: column }, spread }));
  }
  return [];
}
