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

export function spreadOf(header: string): Spread | null {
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
