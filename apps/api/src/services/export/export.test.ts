import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { parquetReadObjects } from 'hyparquet';
import { expect, test } from 'vitest';
import { readSheets, tableOf } from '#tables';
import { columnsOf } from '../rows/columns.ts';
import { FORMATS } from './export.ts';

const bytesOf = (format, pages, columns = columnsOf('leaf')) =>
  buffer(Readable.from(FORMATS[format]({ columns, pages })));

const name = fc.oneof(
  fc.constantFrom('=1+1', '1-2', '007', '1E5', 'MAR1', '-3', "'t Zand", '@a', '12/2019', 'Désirée'),
  fc.stringMatching(/^[=+"<&,;0-9x-][='"<&,;0-9x-]{0,4}$/),
);
const row = fc.record({
  cultivar: name,
  severityPercent: fc.option(fc.double({ min: 0, max: 100, noNaN: true })),
});

test('any name and value comes back from each format, over any number of pages', async () => {
  const property = fc.asyncProperty(
    fc.uniqueArray(row, { minLength: 1, selector: (own) => own.cultivar.toLowerCase() }),
    async (given) => {
      const rows = given.map((own) => ({ ...own, replicate: '1' }));
      const pages = [rows.slice(0, 2), [], rows.slice(2)];
      const expected = rows.map((own) => [own.cultivar, own.severityPercent]);
      for (const format of ['csv', 'xlsx']) {
        const read = tableOf(await readSheets(await bytesOf(format, pages), `a.${format}`)).rows;
        expect(read.map((own) => [own.cultivar, own.severity])).toEqual(expected);
      }
      const file = new Uint8Array(await bytesOf('parquet', pages)).buffer;
      expect(
        (await parquetReadObjects({ file })).map((own) => [own.cultivar, own.severity_percent]),
      ).toEqual(expected);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test('CSV marks as text only the names that a spreadsheet would change', async () => {
  const names = ['=1+1', '1-2', '007', 'Sep 2', 'Cara', '391011.17', '2026-06-01', '12', 'CIP 1-2'];
  const csv = await bytesOf(
    'csv',
    [names.map((cultivar) => ({ cultivar }))],
    columnsOf('cultivar').slice(0, 1),
  );
  expect(`${csv}`.split('\n').slice(1, -1)).toEqual([
    ...names.slice(0, 4).map((own) => `"'${own}"`),
    ...names.slice(4),
  ]);
});

test('several diseases get a column each', () => {
  const names = columnsOf('leaf', ['rust', 'black-rot']).map((column) => column.name);
  expect(names).toEqual(expect.arrayContaining(['rust_percent', 'black_rot_percent']));
});

test('a table that fails on the way does not end as a whole workbook', async () => {
  async function* pages() {
    yield [{ cultivar: 'Cara' }];
    throw new Error('lost');
  }
  await expect(bytesOf('xlsx', pages())).rejects.toThrow('lost');
});
