import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import writeXlsxFile from 'write-excel-file/node';
import { UserError } from '#grading';
import { sharedFile } from '../../statistics/testing/reference.ts';
import { LIMITS, parseColumns, readSheets, rejectProblems, tableOf } from './index.ts';

async function read(content, options = {}, name = 'scores.csv') {
  return tableOf(await readSheets(Buffer.from(content), name), options);
}

async function readStrictly(content, options = {}, name = 'scores.csv') {
  const table = await read(content, options, name);
  rejectProblems(table);
  return table;
}

const essentials = ({ rows }) => rows.map((row) => [row.cultivar, row.replicate, row.severity]);

describe('the same readings, written another way', () => {
  const forms = {
    plain: 'cultivar,replicate,severity\nCara,1,0\nCara,2,12.5\nSarpo Mira,1,',
    synonyms: 'Genotype,Block no.,"Severity (%)"\nCara,1,0\nCara,2,12.5\nSarpo Mira,1,NA\n',
    semicolons: '\ufeffVariety;Rep;Severity\r\nCara;1;0\r\nCara;2;12,5\r\nSarpo Mira;1;.\r\n',
    tabs: 'Clone\tRep\t% severity\nCara\t1\t0%\nCara\t2\t12,5 %\nSarpo Mira\t1\t#DIV/0!',
    titles:
      'Blight, March, 2026\n\nclone;rep;sev\n;;\nCara;1;0\n\nCara;2;12.5\nSarpo Mira;1;-\nBy AB',
    spellings: 'cultivar,rep,severity\n Cara ,1,0\nCARA\0,2,１２．５\nSarpo  Mira,01,n/a',
    points: 'cultivar,rep,severity\nCara,1.0,0.0\nCara,2.0,12.5\nSarpo Mira,1.0,',
    summaries:
      'cv,rep,sev\nCara,1,0\nCara,2,12.5\nCara,Mean,6\ncv,rep,sev\nSarpo Mira,1,\nTotal,4,900',
  };

  test.each(Object.entries(forms))('%s', async (_, text) => {
    expect(essentials(await readStrictly(text))).toEqual([
      ['Cara', '1', 0],
      ['Cara', '2', 12.5],
      ['Sarpo Mira', '1', null],
    ]);
  });
});

test('any names and severities survive any separator', async () => {
  const name = fc.stringMatching(/^X[a-z0-9",;é.-]{0,8}$/);
  const row = fc.tuple(
    name,
    fc.integer({ min: 1, max: 9 }).map(String),
    fc.nat(10_000).map((n) => n / 100),
  );
  const property = fc.asyncProperty(
    fc.array(row, { minLength: 1 }),
    fc.constantFrom(',', ';', '\t'),
    fc.constantFrom('.', ','),
    async (rows, delimiter, point) => {
      const data = rows.map(([a, b, severity]) => [a, b, String(severity).replace('.', point)]);
      const text = Papa.unparse({ fields: ['cultivar', 'rep', 'severity'], data }, { delimiter });
      expect(essentials(await readStrictly(text))).toEqual(rows);
    },
  );
  await fc.assert(property, { seed: 1 });
});

test('any text gives a table or a message, and never a crash', async () => {
  const piece = fc.constantFrom('cultivar', 'rep', 'grade', 'day 3', '5', ',', ';', '\n', '"', 'x');
  const property = fc.asyncProperty(fc.array(piece, { maxLength: 30 }), async (pieces) => {
    const outcome = await read(`cultivar,rep,${pieces.join('')}`).catch((error) => error);
    expect(outcome instanceof UserError || outcome.rows.length > 0).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

describe('wide tables', () => {
  test.each(['3 dai,Day 5', 'severity_dpi3,severity_dpi5', '72 h,120 h', 'X3.dpi,X5.dpi', '3,5'])(
    'have a column a day, as in %s',
    async (days) => {
      const { rows } = await readStrictly(`cultivar,rep,${days}\nA,1,0,20\nA,1,5,`);
      expect(rows.map(({ leaf, dpi, severity }) => [leaf, dpi, severity])).toEqual([
        ['row 2', 3, 0],
        ['row 2', 5, 20],
        ['row 3', 3, 5],
        ['row 3', 5, null],
      ]);
    },
  );

  test('may have a column a leaf or a replicate', async () => {
    const leaves = await readStrictly('cultivar,rep,Leaf 1 grade,Leaf 2 grade\nA,1,2,3');
    expect(leaves.rows).toMatchObject([
      { leaf: '1', grade: 2 },
      { leaf: '2', grade: 3 },
    ]);
    const replicates = await readStrictly('cultivar,Rep 1,Rep 2\nA,2,3');
    expect(essentials(replicates)).toEqual([
      ['A', '1', 2],
      ['A', '2', 3],
    ]);
  });
});

test('each inoculation date is a batch, and water is a mock', async () => {
  const { rows } = await readStrictly(
    'experiment,inoculation date,cultivar,isolate,rep,grade,excluded\n' +
      'E,2026-03-01,A,US-23,1,3,\nE,2026-04-01,A,Water,1,0,yes',
  );
  expect(rows).toMatchObject([
    { trial: 'E 2026-03-01', mock: false, excluded: false, grade: 3 },
    { trial: 'E 2026-04-01', mock: true, excluded: true, grade: 0 },
  ]);
});

test.each([
  [
    ['2026/3/14', '2026-04-01 09:30'],
    ['2026-03-14', '2026-04-01'],
  ],
  [
    ['14/03/2026', '01/04/2026'],
    ['2026-03-14', '2026-04-01'],
  ],
  [
    ['3/14/2026', '4/1/2026'],
    ['2026-03-14', '2026-04-01'],
  ],
  [
    ['1.4.2026', '14 March 2026', '"Mar 14, 2026"', '46095'],
    ['2026-04-01', '2026-03-14', '2026-03-14', '2026-03-14'],
  ],
  [
    ['01/04/2026', '31.02.2026', '1/4/26'],
    ['01/04/2026', '31.02.2026', '1/4/26'],
  ],
])('the dates %j are %j', async (typed, dates) => {
  const lines = typed.map((date) => `${date},${date},A,1,5`);
  const { rows } = await readStrictly(
    ['trial,inoculation date,cv,rep,sev', ',,,no.,%', ...lines].join('\n'),
  );
  expect(rows.map(({ trial, inoculationDate }) => [trial, inoculationDate])).toEqual(
    dates.map((date) => [date, date]),
  );
});

test('a column that is given a role has no other, and a role can be given none', async () => {
  const columns = parseColumns(['Genotype=Treatment', 'rep=A', 'leaf=']);
  const { rows } = await readStrictly(',treatment,leaf,severity\n2,Cara,big,5', { columns });
  expect(rows).toMatchObject([{ cultivar: 'Cara', replicate: '2', isolate: null, leaf: null }]);
  expect(() => parseColumns(['colour=B'])).toThrow('The roles are cultivar');
});

test('leaves of different plants are different leaves', async () => {
  const { rows } = await readStrictly('cultivar,rep,plant,leaf,severity\nA,1,1,1,5\nA,1,2,1,6');
  expect(rows.map(({ leaf }) => leaf)).toEqual(['1.1', '2.1']);
});

test('columns can be named by option', async () => {
  const options = { columns: { cultivar: 'Sorte', replicate: 'Wdh' }, trait: 'Fläche' };
  const table = await readStrictly('Sorte;Wdh;Fläche (mm2)\nA;1;1.234,5\nB;1;1,234', options);
  expect(table.rows.map((row) => row.value)).toEqual([1234.5, 1.234]);
  expect(table.trait).toEqual({ name: 'Fläche (mm2)', isPercent: false });
});

test('bad cells are listed by row and column', async () => {
  const table = await read(
    'Title\ncultivar,rep,severity\nA,1,101\n\nA,2,lots\n,3,5\nB,,5\nB,1,2,5',
  );
  expect(table.problems.map(({ row, column }) => column + row).join()).toBe('C3,C5,A6,B7,D8');
  expect(() => rejectProblems(table)).toThrow('row 3, column C (severity): "101" is outside');
});

test.each([
  ['', {}, /is empty/],
  ['cultivar,rep,severity\n', {}, /no rows/],
  ['Sorte,rep,severity\nA,1,2', {}, /no column for the cultivar.*"Sorte"/],
  ['cultivar,rep,severity,severity\nA,1,2,3', {}, /Two columns/],
  ['cultivar,rep,1,2,3\nA,1,2,3,4', {}, /days, leaves or replicates/],
  ['cultivar,rep,24,48\nA,1,2,3', {}, /days or hours/],
  ['cultivar,rep,date,severity\nA,1,1 May,2\nA,1,8 May,3', {}, /Row 3 gives a second date/],
  ['cultivar,rep,grade\nA,1,9', {}, /not a whole grade from 0 to 5/],
  ['cultivar,rep,severity\n"A,1,2\nB,1,3', {}, /Row 2 has a quotation mark/],
  ['cultivar;rep;area\nA;1;1,234', { trait: 'area' }, /decimal or a thousands comma/],
  [Buffer.from('cultivar,rep,severity\nDésirée,1,2', 'latin1'), {}, /not UTF-8/],
])('%j is refused with the reason', async (content, options, message) => {
  await expect(readStrictly(content, options)).rejects.toThrow(message);
});

describe('workbooks', () => {
  test('the sheet with readings is found, and a cell shown as 35% is 35', async () => {
    const percent = (value, format) => ({ value, type: Number, format });
    const data = [
      ['Spring trial'],
      [],
      ['Cultivar', 'Rep', 'Severity'],
      ['007', 1, percent(0.35, '0%')],
      ['007', 2, percent(0.071, '0.0%')],
      ['007', 3, percent(2.5, '0.0"%"')],
      ['007', 4, 0],
    ];
    const sheets = [
      { sheet: 'Contents', data: [['A', 'list']] },
      { sheet: 'Scores', data },
    ];
    const table = await readStrictly(await writeXlsxFile(sheets).toBuffer(), {}, 'book.xlsx');
    expect(table.sheet).toBe('Scores');
    expect(table.rows.map(({ row, cultivar, severity }) => [row, cultivar, severity])).toEqual([
      [4, '007', 35],
      [5, '007', 7.1],
      [6, '007', 2.5],
      [7, '007', 0],
    ]);
  });

  test('a name that became a date, and a fraction among percents, are named', async () => {
    const data = [
      ['Cultivar', 'Rep', 'Severity'],
      [{ value: new Date('2026-01-02'), type: Date, format: 'd-mmm' }, 1, 4],
      ['2014-03-12', 1, { value: 0.2, type: Number, format: '0%' }],
      ['Cara', 1, 0.35],
    ];
    const { problems } = await read(await writeXlsxFile(data).toBuffer(), {}, 'book.xlsx');
    expect(problems.map(({ row, message }) => [row, message])).toEqual([
      [2, expect.stringMatching(/into the date/)],
      [4, expect.stringMatching(/could be 0.35% or 35%/)],
    ]);
  });

  test('damaged, old and oversized files are refused', async () => {
    await expect(read('not a zip', {}, 'book.xlsx')).rejects.toThrow(/not a readable/);
    await expect(read('', {}, 'book.xls')).rejects.toThrow(/Save it as .xlsx/);
    const large = readSheets(new Uint8Array(LIMITS.fileBytes + 1), 'large.csv');
    await expect(large).rejects.toMatchObject({ code: 'TOO_LARGE' });
    const zip = Buffer.from(zipSync({ 'sheet.xml': new Uint8Array(100) }, { level: 0 }));
    const unpackedSizeField = zip.indexOf('PK\x01\x02') + 24;
    zip.writeUInt32LE(LIMITS.unpackedBytes + 1, unpackedSizeField);
    await expect(read(zip, {}, 'book.xlsx')).rejects.toMatchObject({ code: 'TOO_LARGE' });
  });
});

test.for([
  ['leaf_spot.csv', /no column for the cultivar/],
  ['Mensure and score in different days_straw test.csv', /no column for the cultivar/],
  ['rust_measurements.csv', /no column for a severity or a grade.*"Lesion_cm2"/],
])('the published %s gets its real obstacle', async ([name, message], context) => {
  const bytes = readFileSync(sharedFile(context, `spreadsheets/${name}`));
  await expect(read(bytes, {}, name)).rejects.toThrow(message);
});

test.each([
  ['cv,rep,Severity (0-5)\nA,1,4', { severity: null, grade: 4 }],
  ['cv,rep,Severity\n,,0-5\nA,1,4', { severity: null, grade: 4 }],
  ['cv,rep,Score (%)\nA,1,25', { severity: 25, grade: null }],
  ['cv,rep,Score (0-100),Severity (1-9)\nA,1,25,3', { severity: 25, grade: null }],
  ['cv,rep,3 dai\n,,mm\nA,1,14', { severity: null, value: 14, dpi: 3 }],
  ['cv,rep,hpi,severity\nA,1,48,14', { severity: 14, dpi: 2 }],
  ['Entry,Name,Rep,Severity\n1,Cara,1,14', { cultivar: 'Cara' }],
])('%j is read as its headers say', async (text, row) => {
  expect((await readStrictly(text)).rows).toMatchObject([row]);
});

test.each([
  ['cv,rep,Severity (1-9 scale)\nA,1,4', /scale of 1 to 9/],
  ['cv,rep,Score (1-9)\nA,1,4', /scale of 1 to 9/],
  ['cv,rep,Severity (0-1)\nA,1,0.4', /proportions/],
  ['cv,rep,Diseased area (cm2)\nA,1,4', /is a size/],
  ['cv,rep,week,sev\nA,1,1,4\nA,1,2,9\nB,1,1,3\nB,1,2,5', /"week" seems to tell readings/],
  ['EU13\ncv,rep,sev\nA,1,4\nB,1,9\n\nEU36\ncv,rep,sev\nA,1,5\nB,1,7', /second table .* row 7/],
])('%j is refused, not misread', (text, message) => expect(read(text)).rejects.toThrow(message));

test('an unknown column that parts the rows of each replicate is pointed out', async () => {
  const text = 'cv,rep,Blatt,kg,sev\nA,1,1,7,4\nA,1,2,8,9\nB,1,1,6,3\nB,1,2,5,5';
  expect((await readStrictly(text)).warnings).toEqual([expect.stringMatching(/differ in "Blatt"/)]);
});

test('names that differ only by a full stop or an accent are pointed out', async () => {
  const { warnings } = await readStrictly('cv,rep,sev\nCara,1,4\nCara.,2,5\n1-12,1,3\n11-2,1,3');
  expect(warnings).toEqual(['These were read as different cultivars: "Cara" and "Cara.".']);
});
