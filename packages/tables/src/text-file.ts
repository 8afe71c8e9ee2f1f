import Papa from 'papaparse';
import { UserError } from '#grading';
import { findHeader } from './headers.ts';
import { LIMITS, type Sheet } from './sheet.ts';

const DELIMITERS = [',', ';', '\t', '|'];

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new UserError('The file is not UTF-8 text. Save it as "CSV UTF-8" or as .xlsx.');
  }
}

export function readTextFile(bytes: Uint8Array): Sheet {
  const text = decode(bytes).replace(/\r\n?/g, '\n');
  const parse = (delimiter: string, preview = 0) =>
    Papa.parse<string[]>(preview ? text.slice(0, 100_000) : text, { delimiter, preview });
  // Title rows and decimal commas mislead a count of separators, but not a search for the header.
  const scores = DELIMITERS.map((each) => findHeader(parse(each, LIMITS.headerRow).data).score);
  const { data, errors } = parse(DELIMITERS[scores.indexOf(Math.max(...scores))] ?? ',');
  const [broken] = errors;
  if (broken) {
    throw new UserError(`Row ${(broken.row ?? 0) + 1} has a quotation mark that is out of place.`);
  }
  return { name: null, rows: data };
}
