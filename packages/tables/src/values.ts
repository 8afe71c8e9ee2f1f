import { stripVTControlCharacters } from 'node:util';
import { blockName, nameKey } from '#grading';
import { withoutEscape } from './escape.ts';
import { type Cell, textOf } from './sheet.ts';

const MISSING = /^(|\.|[-–—]+|\?|na|n\/a|n\.a\.|nd|n\.d\.|nan|null|none|missing|#[a-z/0]+[!?]?)$/i;
const PLAIN_NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

export function isMissing(cell: Cell | undefined): boolean {
  return MISSING.test(textOf(cell));
}

/** Null if missing and NaN if not a number. A lone comma is a decimal comma. */
export function numberOf(cell: Cell | undefined): number | null {
  if (typeof cell === 'number') return cell;
  if (cell && PLAIN_NUMBER.test(cell)) return Number(cell);
  if (isMissing(cell)) return null;
  const text = textOf(cell)
    .replace(/^'|\s*%$/g, '')
    .replace('−', '-')
    .replace(/[％-９]/g, (fullWidth) => fullWidth.normalize('NFKC'))
    .replace(/(?<=\d)[\s'](?=\d{3}\b)/g, '');
  let plain = text.replace(',', '.');
  if (/^[+-]?\d{1,3}((,\d{3})+\.\d+|(,\d{3}){2,})$/.test(text)) plain = text.replaceAll(',', '');
  if (/^[+-]?\d{1,3}(\.\d{3})+,\d+$/.test(text)) plain = text.replaceAll('.', '').replace(',', '.');
  return PLAIN_NUMBER.test(plain) ? Number(plain) : Number.NaN;
}

/** Such as 1,234: a thousand and more in some countries, and a little over one in others. */
export function mayBeThousands(cell: Cell | undefined): boolean {
  return /^[+-]?[1-9]\d{0,2},\d{3}$/.test(textOf(cell));
}

export function hasDecimalComma(cell: Cell | undefined): boolean {
  return /^[+-]?[\d.]*,\d+\s*%?$/.test(textOf(cell)) && !mayBeThousands(cell);
}

/** Null if it is neither yes nor no. */
export function flagOf(cell: Cell | undefined): boolean | null {
  if (/^(true|t|yes|y|x|1)$/i.test(textOf(cell))) return true;
  return isMissing(cell) || /^(false|f|no|n|0)$/i.test(textOf(cell)) ? false : null;
}

/** Gives every spelling of a name the form in which it first appeared. */
export class Spellings {
  private readonly byCell = new Map<Cell | undefined, string>();
  private readonly byKey = new Map<string, string>();
  private readonly numbered: boolean;
  readonly merged = new Map<string, string>();

  /** Where names are `numbered`, 1, 01, 1.0 and Rep 1 are also one name. */
  constructor(numbered = false) {
    this.numbered = numbered;
  }

  of(cell: Cell | undefined): string {
    const known = this.byCell.get(cell);
    if (known !== undefined) return known;
    const spelling = withoutEscape(stripVTControlCharacters(textOf(cell)))
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim()
      .normalize();
    const plain = spelling.replace(/^0*(\d+)([.,]0+)?$/, '$1');
    const key = nameKey(this.numbered ? (blockName(plain) ?? plain) : spelling);
    const name = this.byKey.get(key) ?? (this.numbered ? plain : spelling);
    if (name !== spelling) this.merged.set(spelling, name);
    this.byKey.set(key, name);
    this.byCell.set(cell, name);
    return name;
  }
}
