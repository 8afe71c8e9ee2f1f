import type { Readable } from 'node:stream';
import { UserError } from '#grading';
import { columnLetter } from '#tables';
import type { Cell, Table } from '../rows/columns.ts';
import { zipOf } from './zip.ts';

// Written here because the libraries that are kept up hold a whole workbook in memory.

const MAX_ROWS = 1_048_576;
const HEAD = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const FORMATS = 'http://schemas.openxmlformats.org';
const MAIN = `xmlns="${FORMATS}/spreadsheetml/2006/main"`;
const RELATION = `${FORMATS}/officeDocument/2006/relationships`;
const CONTENT = 'application/vnd.openxmlformats-officedocument.spreadsheetml';

/** Style 1 is the text format, so that a name stays text also when someone edits it. 2 is bold. */
const STYLES = `<styleSheet ${MAIN}>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="3"><xf numFmtId="0" fontId="0" xfId="0"/><xf numFmtId="49" fontId="0" xfId="0" applyNumberFormat="1"/><xf numFmtId="49" fontId="1" xfId="0" applyFont="1"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`;

/** XML has no way to hold control characters. */
function escaped(text: string): string {
  return text.replace(/[&<>\p{Cc}\ufffe\uffff]/gu, (sign) =>
    '&<>'.includes(sign) ? `&#${sign.charCodeAt(0)};` : ' ',
  );
}

function cellXml(cell: Cell | undefined, place: string, style: number): string {
  if (cell == null || (typeof cell === 'number' && !Number.isFinite(cell))) return '';
  if (typeof cell === 'number') return `<c r="${place}"><v>${cell}</v></c>`;
  if (typeof cell === 'boolean') return `<c r="${place}" t="b"><v>${Number(cell)}</v></c>`;
  return `<c r="${place}" s="${style}" t="inlineStr"><is><t>${escaped(cell)}</t></is></c>`;
}

async function* sheetXml({ columns, pages }: Table): AsyncGenerator<string> {
  const letters = columns.map((_, at) => columnLetter(at));
  let number = 0;
  const rowXml = (cells: (Cell | undefined)[], style = 1) => {
    if (++number > MAX_ROWS)
      throw new UserError('A sheet holds a million rows. Export CSV or Parquet.', 'TOO_LARGE');
    const inner = cells.map((cell, at) => cellXml(cell, `${letters[at]}${number}`, style));
    return `<row r="${number}">${inner.join('')}</row>`;
  };
  const widths = columns.map(({ name, type }, at) => {
    const width = Math.max(name.length + 3, type === 'text' ? 16 : 11);
    return `<col min="${at + 1}" max="${at + 1}" width="${width}" customWidth="1"/>`;
  });
  const frozen = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>';
  yield `${HEAD}<worksheet ${MAIN}><sheetViews><sheetView workbookViewId="0">${frozen}</sheetView></sheetViews><cols>${widths.join('')}</cols><sheetData>`;
  yield rowXml(
    columns.map(({ name }) => name),
    2,
  );
  for await (const rows of pages)
    yield rows.map((row) => rowXml(columns.map(({ key }) => row[key]))).join('');
  yield '</sheetData></worksheet>';
}

function relations(targets: [type: string, target: string][]): string {
  const each = targets.map(
    ([type, target], at) =>
      `<Relationship Id="rId${at + 1}" Type="${RELATION}/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${FORMATS}/package/2006/relationships">${each.join('')}</Relationships>`;
}

export function xlsxOf(tables: Record<string, Table>): Readable {
  const sheets = Object.entries(tables).map(([name, table], at) => ({
    table,
    path: `worksheets/sheet${at + 1}.xml`,
    tag: `<sheet name="${name}" sheetId="${at + 1}" r:id="rId${at + 1}"/>`,
  }));
  const parts: [type: string, path: string][] = [
    ...sheets.map(({ path }): [string, string] => ['worksheet', path]),
    ['styles', 'styles.xml'],
  ];
  const types = [['sheet.main', 'workbook.xml'], ...parts].map(
    ([type, path]) => `<Override PartName="/xl/${path}" ContentType="${CONTENT}.${type}+xml"/>`,
  );
  const fixed = {
    '[Content_Types].xml': `<Types xmlns="${FORMATS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>${types.join('')}</Types>`,
    '_rels/.rels': relations([['officeDocument', 'xl/workbook.xml']]),
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATION}"><bookViews><workbookView/></bookViews><sheets>${sheets.map(({ tag }) => tag).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relations(parts),
    'xl/styles.xml': STYLES,
  };
  return zipOf([
    ...Object.entries(fixed).map(([path, xml]) => ({ path, content: () => [HEAD + xml] })),
    ...sheets.map(({ path, table }) => ({ path: `xl/${path}`, content: () => sheetXml(table) })),
  ]);
}
