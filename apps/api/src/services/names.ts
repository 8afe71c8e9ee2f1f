import { UserError } from '#grading';

export const MAX_NAME = 200;
export const MAX_NOTE = 2000;
export const MAX_DPI = 365;

export function cleanText(text: string, what: string, limit = MAX_NAME): string {
  const clean = text
    .normalize()
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  if (!clean) throw new UserError(`The ${what} is empty.`);
  if (clean.length > limit) throw new UserError(`The ${what} is over ${limit} characters long.`);
  return clean;
}

export function optionalNote(text: string | null | undefined, what = 'note'): string | null {
  return text?.trim() ? cleanText(text, what, MAX_NOTE) : null;
}

export function wholeNumber(value: number, what: string, least: number, most: number): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new UserError(`The ${what} must be a whole number from ${least} to ${most}.`);
}

export function checkedDay(dpi: number): number {
  return wholeNumber(dpi, 'day', 0, MAX_DPI);
}

export function notFound(what: string): never {
  throw new UserError(`There is no such ${what}.`, 'NOT_FOUND');
}
