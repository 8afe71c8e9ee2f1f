const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const YEAR_FIRST = /^(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})(?:[T ]\d.*)?$/;
const YEAR_LAST = /^(\d{1,2})([-/.])(\d{1,2})\2(\d{4}|\d\d)(?: \d.*)?$/;
const DAY_AND_NAME = /^(?<day>\d{1,2})[- .]*(?<name>[a-z]{3})[a-z]*[- .,]*(?<year>\d{4})$/i;
const NAME_AND_DAY = /^(?<name>[a-z]{3})[a-z]*[ .]*(?<day>\d{1,2}),? (?<year>\d{4})$/i;
/** A spreadsheet's count of days, from 1954 to 2063. */
const SERIAL = /^[2-5]\d{4}$/;

function dateOf(year: number, month: number, day: number): string | null {
  const date = new Date(Date.UTC(year, month - 1, day));
  const exists = date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return exists ? date.toISOString().slice(0, 10) : null;
}

/**
 * Reads the dates of a column as YYYY-MM-DD, or as null. 01/02/2026 is read only where another
 * date in the column shows whether days or months come first, and 01/02/26 never.
 */
export function dateReader(column: Iterable<string>): (text: string) => string | null {
  const parts = [...column]
    .filter((text) => !text.includes('.'))
    .map((text) => YEAR_LAST.exec(text) ?? []);
  const dayFirst = parts.some(([, first]) => Number(first) > 12);
  const monthFirst = parts.some(([, , , second]) => Number(second) > 12);
  return (text) => {
    if (SERIAL.test(text))
      return new Date(Date.UTC(1899, 11, 30 + Number(text))).toISOString().slice(0, 10);
    const named = (DAY_AND_NAME.exec(text) ?? NAME_AND_DAY.exec(text))?.groups;
    const month = 1 + MONTHS.indexOf(named?.name?.toLowerCase() ?? '');
    if (named) return dateOf(Number(named.year), month, Number(named.day));
    const [, ...ordered] = YEAR_FIRST.exec(text) ?? [];
    if (ordered.length) return dateOf(...(ordered.map(Number) as [number, number, number]));
    const [, first, sign, second, year = ''] = YEAR_LAST.exec(text) ?? [];
    const [y, a, b] = [Number(year), Number(first), Number(second)];
    if (year.length < 4) return null;
    // Where points part a date, the day comes first.
    if (a === b || sign === '.' || (dayFirst && !monthFirst)) return dateOf(y, b, a);
    return monthFirst && !dayFirst ? dateOf(y, a, b) : null;
  };
}
