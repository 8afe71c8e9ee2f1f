const MONTH = '(jan|feb|mar(ch)?|apr(il)?|may|june?|july?|aug|sept?|oct|nov|dec)';
const FORMULA = String.raw`[=+\-@\t\r]`;
const DATE = String.raw`\d{1,2}[-/:]\d{1,2}([-/]\d{2,4})?|\d{1,2}[-/](19|20)\d\d|(19|20)\d\d[-/](0?\d|1[0-2])|${MONTH}[- ]?\d{1,2}|\d{1,2}[- ]${MONTH}`;
const NUMBER = String.raw`0\d+|\d+e\d+|\d{12,}`;

/**
 * Text that a spreadsheet would run as a formula, or turn into a date or another number, as it
 * opens a CSV file. Exports put an apostrophe before it.
 */
export const MISREAD_BY_SPREADSHEETS = new RegExp(`^'*(${FORMULA}|(${DATE}|${NUMBER})$)`, 'i');

export function withoutEscape(text: string): string {
  return text.startsWith("'") && MISREAD_BY_SPREADSHEETS.test(text) ? text.slice(1) : text;
}
