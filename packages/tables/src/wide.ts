import { UserError } from '#grading';
import { bareKey, columnsFor, headerKey, quote, type Role } from './headers.ts';
import type { Layout, Measure, Slot } from './layout.ts';

/** What a header such as "Severity 5 dpi", "48 h", "Leaf 3" or "Rep 2" says about its column. */
export interface Spread {
  over: 'dpi' | 'leaf' | 'replicate';
  at: number;
  /** The rest of the header, which may name what was measured. */
  rest: string;
  /** A number alone, which is taken for a day. */
  bare: boolean;
}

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
export function wideSlots({ headers, warnings }: Layout, trait: string | undefined): Slot[] {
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
    if (found.some(({ spread }) => spread.bare && spread.at >= 24)) {
      const fix = 'Head them like "Severity day 24" or "Area 24 h".';
      throw new UserError(`The columns ${names} could be days or hours, of any reading. ${fix}`);
    }
    if (unnamed(first.spread.rest)) {
      const days = first.spread.bare ? ', each on that day' : '';
      warnings.push(`The columns ${names} were read as ${trait ?? 'severity in percent'}${days}.`);
    }
    return found.map(({ column, spread }) => ({ columns: { [measure]: column }, spread }));
  }
  return [];
}
