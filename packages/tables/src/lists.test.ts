import { expect, test } from 'vitest';
import { cultivarsOf, photosOf } from './lists.ts';
import { readSheets } from './table.ts';

const sheets = (text) => readSheets(new TextEncoder().encode(text), 'list.csv');
const LIST = [
  { name: 'Cara', role: 'SUSCEPTIBLE' },
  { name: 'Sarpo Mira', role: null },
];

test.each([
  'Cara\tsusceptible\r\n\r\n Sarpo  Mira \r\nSARPOMIRA',
  'Spring list\n\nNo.;Variety;Check\n1;Cara;Susceptible check\n2;Sarpo Mira;',
  '1. Cara, susceptible\n2. Sarpo Mira',
  '\ufeffName,Role\nCara,susceptible\nSarpo Mira,\n',
])('%j is a list of cultivars', async (text) => {
  expect(cultivarsOf(await sheets(text))).toEqual(LIST);
});

test('names may stand on one line, but columns with no header are not guessed at', async () => {
  expect(cultivarsOf(await sheets('Cara, Orla, 007')).map(({ name }) => name)).toEqual([
    'Cara',
    'Orla',
    '007',
  ]);
  await expect(async () => cultivarsOf(await sheets('1,Cara\n2,Orla'))).rejects.toThrow(
    /not clear which/,
  );
});

test('a row with more cells than the header is named, not cut short', async () => {
  await expect(async () =>
    cultivarsOf(await sheets('Cultivar\nOrla\nRooster, Cara')),
  ).rejects.toThrow(/Row 3 has more/);
});

test('a sheet of photos is read under the usual headers, and a gap is named', async () => {
  expect(photosOf(await sheets('Photos\nFile name;Clone;Rep;Days\nIMG_1.jpg;Cara;2;5,0'))).toEqual([
    { file: 'IMG_1.jpg', cultivar: 'Cara', replicate: '2', dpi: '5' },
  ]);
  await expect(async () =>
    photosOf(await sheets('File,Cultivar,Rep\na,Cara,1\nb,,1')),
  ).rejects.toThrow(/Row 3 .* no cultivar/);
});
