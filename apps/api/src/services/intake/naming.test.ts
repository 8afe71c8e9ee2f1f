import { expect, test } from 'vitest';
import { uploadQueries } from '#grading';
import { fieldsOf, parsePattern } from './name-pattern.ts';
import { namingOf } from './naming.ts';

test.each([
  [
    'a/Sarpo_Mira_2_d5.JPG',
    '{cultivar}_{rep}_d{day}',
    { cultivar: 'Sarpo_Mira', replicate: '2', day: '5' },
  ],
  [
    'CIP 1.2-R03-12dpi (copy).heic',
    '{Cultivar}-{replicate}-{dpi}DPI*',
    { cultivar: 'CIP 1.2', replicate: 'R03', day: '12' },
  ],
  [
    'x/EU13/Cara II.jpg',
    '{isolate}/{cultivar} {block}.jpg',
    { isolate: 'EU13', cultivar: 'Cara', replicate: 'II' },
  ],
])('%s fits %s', (path, pattern, fields) => {
  expect(fieldsOf(path, pattern)).toEqual(fields);
});

test('a name that fits in two ways, or in none, is not guessed at', () => {
  expect(() => fieldsOf('Sarpo_Mira_EU13_1.jpg', '{cultivar}_{isolate}_{replicate}')).toThrow(
    /two ways/,
  );
  expect(() => fieldsOf('IMG_final.jpg', '{cultivar}_{replicate}')).toThrow(/does not fit/);
  expect(() =>
    fieldsOf(`${'_'.repeat(290)}.jpg`, '*_*_*_*_*_*_*_*_{cultivar}_{replicate}x'),
  ).toThrow(/does not fit/);
  expect(() => parsePattern('{cultivar}')).toThrow(/needs/);
});

test('a sheet outranks the folders, and a name may not contradict the upload', () => {
  expect(
    namingOf('Cara/1/a.jpg', { cultivar: ['Orla'], replicate: ['Rep 2'] }).units,
  ).toMatchObject([{ cultivar: 'Orla', block: '2' }]);
  expect(() =>
    namingOf('EU13 Cara_1.jpg', { pattern: '{isolate} {cultivar}_{rep}', isolate: 'EU36' }),
  ).toThrow(/says isolate EU13/);
});

test('a sheet may leave out folders and extensions, unless two files then fit', () => {
  const sheet = ['Cara', 'Orla'].map((cultivar) => ({
    file: 'img_1',
    cultivar,
    replicate: '1',
    dpi: '5',
  }));
  expect(
    uploadQueries(['a/IMG_1.JPG', 'a/b.jpg'], { isolate: '' }, sheet).map(decodeURIComponent),
  ).toEqual([
    'path=a/IMG_1.JPG&cultivar=Cara&replicate=1&cultivar=Orla&replicate=1&dpi=5',
    'path=a/b.jpg',
  ]);
  expect(() => uploadQueries(['a/IMG_1.jpg', 'b/IMG_1.jpg'], {}, sheet)).toThrow(/fits both/);
});
