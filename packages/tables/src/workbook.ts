import { strFromU8, strToU8, type Unzipped, unzipSync, zipSync } from 'fflate';
import readXlsxFile from 'read-excel-file/node';
import { UserError } from '#grading';
import { type Cell, LIMITS, type Sheet } from './sheet.ts';

const BUILT_IN_PERCENT_FORMATS = ['9', '10'];

function unpack(bytes: Uint8Array): Unzipped {
  let total = 0;
  return unzipSync(bytes, {
    filter: ({ name, originalSize }) => {
      if (!/\.(xml|rels)$/.test(name)) return false;
      total += originalSize;
      if (total <= LIMITS.unpackedBytes) return true;
      const limit = `${LIMITS.unpackedBytes / 2 ** 20} MB`;
      throw new UserError(`The workbook unpacks to over ${limit}. Split it.`, 'TOO_LARGE');
    },
  });
}

function attribute(tag: string, name: string): string {
  return new RegExp(`\\s${name}="([^"]*)"`).exec(tag)?.[1] ?? '';
}

/** The cell styles that multiply by 100. A quoted or escaped % sign is mere decoration. */
function percentStyles(styles: string): Set<number> {
  const custom = (styles.match(/<(\w+:)?numFmt\s[^>]*>/g) ?? [])
    .filter((tag) => /%/.test(attribute(tag, 'formatCode').replace(/&quot;.*?&quot;|\\./g, '')))
    .map((tag) => attribute(tag, 'numFmtId'));
  const formats = [...BUILT_IN_PERCENT_FORMATS, ...custom];
  const cellStyles = styles.split(/<\/?(?:\w+:)?cellXfs/)[1]?.match(/<(\w+:)?xf\b[^>]*>/g) ?? [];
  const found = new Set<number>();
  for (const [index, tag] of cellStyles.entries()) {
    if (formats.includes(attribute(tag, 'numFmtId'))) found.add(index);
  }
  return found;
}

/** The reader hides number formats, so a 0.35 that is shown as 35% is rewritten as that text. */
function spellOutPercents(sheet: string, styles: Set<number>): string {
  const cellWithValue =
    /(<(?:\w+:)?c\s[^>]*[^/])>((?:<(?:\w+:)?f\b[^>]*>(?:[^<]*<\/(?:\w+:)?f>)?)?<(?:\w+:)?v>)([^<]+)/g;
  return sheet.replace(cellWithValue, (cell, tag: string, inner: string, value: string) => {
    const isNumber = ['', 'n'].includes(attribute(tag, 't'));
    if (!isNumber || !styles.has(Number(attribute(tag, 's')))) return cell;
    const percent = Number((Number(value) * 100).toPrecision(14));
    return `${tag.replace(' t="n"', '')} t="str">${inner}${percent}%`;
  });
}

function cellOf(value: unknown): Cell {
  if (value instanceof Date) return value.toISOString().slice(0, 10);
  return typeof value === 'number' || value === null ? value : String(value);
}

export async function readWorkbook(bytes: Uint8Array): Promise<Sheet[]> {
  try {
    const parts = unpack(bytes);
    const styles = percentStyles(strFromU8(parts['xl/styles.xml'] ?? new Uint8Array()));
    for (const [name, part] of Object.entries(parts)) {
      if (styles.size === 0 || !name.startsWith('xl/worksheets/')) continue;
      parts[name] = strToU8(spellOutPercents(strFromU8(part), styles));
    }
    const sheets = await readXlsxFile(Buffer.from(zipSync(parts, { level: 0 })));
    return sheets.map(({ sheet, data }) => ({
      name: sheet,
      rows: data.map((row) => row.map(cellOf)),
      dates: new Set(data.flatMap((row) => row.filter((cell) => cell instanceof Date).map(cellOf))),
    }));
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(
      'The file is not a readable .xlsx workbook. Save it again as .xlsx or CSV.',
    );
  }
}
