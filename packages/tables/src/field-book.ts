import { type Sheet, textOf } from './sheet.ts';

const DAY_MS = 86_400_000;

/**
 * A field book of the International Potato Center heads its readings LB1, LB2 and so on, and dates
 * them on another sheet. This renames them to the day after planting.
 */
export function withFieldBookDays(sheets: Sheet[]): Sheet[] {
  const diary = sheets.find((sheet) => sheet.name === 'Crop_management');
  const book = sheets.find((sheet) => sheet.name === 'Fieldbook');
  if (!diary || !book) return sheets;
  const dateOf = (event: RegExp): number =>
    Date.parse(textOf(diary.rows.find((row) => event.test(textOf(row[1])))?.[2]));
  const [headers = [], ...plots] = book.rows;
  const renamed = headers.map((header) => {
    const reading = /^LB(\d+)$/.exec(textOf(header))?.[1];
    if (!reading) return header;
    const elapsed = dateOf(new RegExp(`Late Blight ${reading}$`, 'i')) - dateOf(/^Planting$/i);
    return elapsed >= 0 ? `severity day ${Math.round(elapsed / DAY_MS)}` : header;
  });
  return [{ name: book.name, rows: [renamed, ...plots] }];
}
