import { type ListedPhoto, UserError } from '#grading';
import { bareKey, columnsFor, quote } from './headers.ts';
import { LIMITS, type Sheet, textOf } from './sheet.ts';
import { isMissing, numberOf, Spellings } from './values.ts';

export interface ListedCultivar {
  name: string;
  role: 'SUSCEPTIBLE' | 'RESISTANT' | 'STANDARD' | null;
}

const ROLE_WORDS = {
  SUSCEPTIBLE: /^sus(c(eptible)?)?\b/i,
  RESISTANT: /^res(istant)?\b/i,
  STANDARD: /^standard\b/i,
};

const BULLET = /^(\d+[.)]|[-•*])\s+/;

const roleOf = (text: string) =>
  (Object.keys(ROLE_WORDS) as (keyof typeof ROLE_WORDS)[]).find((role) =>
    ROLE_WORDS[role].test(text),
  ) ?? null;

const columnLike = (headers: string[], pattern: RegExp) =>
  headers.findIndex((header) => pattern.test(bareKey(header)));

/** The first row of any sheet that `isHeader`, and the numbered rows below it that are not empty. */
function tableIn(sheets: Sheet[], isHeader: (headers: string[]) => boolean) {
  for (const sheet of sheets) {
    const rows = sheet.rows
      .map((row, at) => ({ number: at + 1, cells: row.map(textOf) }))
      .filter(({ cells }) => cells.some(Boolean));
    const at = rows.slice(0, LIMITS.headerRow).findIndex(({ cells }) => isHeader(cells));
    if (at >= 0) return { headers: rows[at]?.cells ?? [], rows: rows.slice(at + 1) };
  }
  return null;
}

/** Names with no header: one a line with perhaps a role after it, or all on one line. */
function bareList([sheet]: Sheet[]): ListedCultivar[] {
  const lines = (sheet?.rows ?? [])
    .map((row) => row.map(textOf).filter(Boolean))
    .filter((cells) => cells.length);
  const [only = []] = lines;
  if (lines.length === 1 && !only.some(roleOf)) return only.map((name) => ({ name, role: null }));
  const bulleted = lines.every(([first = '']) => BULLET.test(first));
  return lines.map(([first = '', ...rest]) => {
    const name = bulleted ? first.replace(BULLET, '') : first;
    const role = roleOf(rest[0] ?? '');
    if (rest.length > (role ? 1 : 0))
      throw new UserError(
        `It is not clear which of ${quote([name, ...rest])} is the cultivar. Put one name on each line, or head a column "Cultivar".`,
      );
    return { name, role };
  });
}

/** Each cultivar once, with its role if a column gives one. */
export function cultivarsOf(sheets: Sheet[]): ListedCultivar[] {
  const nameColumn = (headers: string[]) =>
    columnsFor('cultivar', headers)[0] ??
    columnLike(headers, /^(names?|cultivars|clones|varieties|genotypes)$/);
  const table = tableIn(sheets, (headers) => nameColumn(headers) >= 0);
  const roleColumn = columnLike(
    table?.headers ?? [],
    /^(role|check|checkrole|checktype|control|type)$/,
  );
  const overfull = table?.rows.find(({ cells }) => cells.slice(table.headers.length).some(Boolean));
  if (overfull)
    throw new UserError(
      `Row ${overfull.number} has more cells than the header: ${quote(overfull.cells)}. Put one name on each line.`,
    );
  const listed =
    table?.rows.map(({ cells }) => ({
      name: cells[nameColumn(table.headers)] ?? '',
      role: roleOf(cells[roleColumn] ?? ''),
    })) ?? bareList(sheets);
  const spellings = new Spellings();
  const cultivars = new Map<string, ListedCultivar>();
  for (const { name: typed, role } of listed.filter(({ name }) => name)) {
    const name = spellings.of(typed);
    cultivars.set(name, { name, role: role ?? cultivars.get(name)?.role ?? null });
  }
  if (cultivars.size === 0) throw new UserError('The list has no names.');
  return [...cultivars.values()];
}

export function photosOf(sheets: Sheet[]): ListedPhoto[] {
  const columnsIn = (headers: string[]) => ({
    file: columnLike(headers, /^(file|photo|image|picture|path)(name|file|path)?$/),
    cultivar: columnsFor('cultivar', headers)[0] ?? -1,
    replicate: columnsFor('replicate', headers)[0] ?? -1,
    isolate: columnsFor('isolate', headers)[0] ?? -1,
    date: columnsFor('inoculationDate', headers)[0] ?? -1,
    dpi: columnsFor('dpi', headers)[0] ?? -1,
    side: columnLike(headers, /^(leaf)?side$/),
    layout: columnLike(headers, /^layout$/),
  });
  const needed = ['file', 'cultivar', 'replicate'] as const;
  const table = tableIn(sheets, (headers) => needed.every((name) => columnsIn(headers)[name] >= 0));
  if (!table)
    throw new UserError('A sheet of photos needs the columns File, Cultivar and Replicate.');
  const columns = Object.entries(columnsIn(table.headers));
  return table.rows.map(({ number, cells }) => {
    const photo = Object.fromEntries(
      columns.flatMap(([name, at]) => (isMissing(cells[at]) ? [] : [[name, cells[at]]])),
    ) as ListedPhoto;
    const lacking = needed.find((name) => !photo[name]);
    if (lacking) throw new UserError(`Row ${number} of the sheet has no ${lacking}.`);
    return { ...photo, dpi: photo.dpi && String(numberOf(photo.dpi)) };
  });
}
