import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { beforeAll, expect, test } from 'vitest';
import { diseaseColumn, LEVELS, protocolNamed, stageOf } from '#grading';
import { diseasesOf, readModelFile, shippedModelPath } from '#inference';
import { asJpeg, pathOf, samplesOf } from '../bench/accuracy/data.ts';
import { twoDiseaseLeaves } from '../bench/accuracy/two-diseases.ts';
import { folderOf, tray } from './support/files.ts';
import { grade, table } from './support/grade.ts';
import { describeWith, SHARED_DATA } from './support/needs.ts';

const apple = protocolNamed('apple');
const valuesIn = async (png) => [...new Set(await sharp(png).raw().toBuffer())].sort();

test("the apple model's mask values follow the protocol, and it carries its terms", async () => {
  const { manifest } = await readModelFile(shippedModelPath(apple));
  expect(diseasesOf(manifest, apple)).toEqual(apple.diseases);
  expect(manifest.terms).toMatch(/non-commercial/);
});

test('the shipped weights stay under 25 MB', () => {
  const folder = dirname(shippedModelPath());
  const sizes = readdirSync(folder).map((name) => statSync(join(folder, name)).size);
  expect(sizes.reduce((a, b) => a + b)).toBeLessThan(25e6);
});

test('pear measures each leaf of a tray without naming its lesions, and says so', async () => {
  const photos = await folderOf({ 'a.jpg': tray([0, 15, 0]) });
  const { code, stderr, rows, out } = await grade(photos, '--protocol', 'pear', '--masks');
  expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringMatching(/without naming/) });
  expect(rows.map((row) => row.grade)).toEqual([0, 2, 0]);
  expect(rows[1]).toMatchObject({ slug_percent: null, rust_stage: null, diagnosis: null });
  expect(await valuesIn(join(out, 'masks/a.png'))).toEqual([0, 1, 2]);
});

describeWith('../shared/data', existsSync(SHARED_DATA), 'real apple leaves', () => {
  let run;
  const rowsOf = (name) => run.rows.filter(({ image }) => image === `${name}.jpg`);

  beforeAll(async () => {
    const first = (source, disease) =>
      sharp(pathOf(samplesOf('validation', source, disease)[0]))
        .resize(1024)
        .jpeg()
        .toBuffer();
    const compose = await twoDiseaseLeaves('validation');
    const photos = await folderOf({
      'rust.jpg': first('apple-atldsd', 'rust'),
      'scab.jpg': first('apple-plantvillage', 'scab'),
      'orchard.jpg': first('apple-atldsd', 'healthy'),
      'two.jpg': asJpeg((await compose(7, {})).picture),
    });
    run = await grade(photos, '--protocol', 'apple', '--masks');
  });

  test.each(['rust', 'scab'])('%s is named in every output', async (disease) => {
    const [row] = rowsOf(disease);
    expect(row).toMatchObject({ diagnosis: disease, black_rot_percent: 0, level: null });
    expect(row[`${disease}_percent`]).toBe(row.severity_percent);
    expect(row[`${disease}_stage`]).toMatch(/initial|mid/);
    const lesions = table(join(run.out, 'lesions.csv')).data.filter(
      (one) => one.image === row.image,
    );
    expect(new Set(lesions.map((lesion) => lesion.disease))).toEqual(new Set([disease]));
    const value = 2 + apple.diseases.indexOf(disease);
    expect(await valuesIn(join(run.out, `masks/${disease}.png`))).toEqual([0, 1, value]);
  });

  test('in an orchard only the leaf in front is measured', () => {
    expect(rowsOf('orchard')).toMatchObject([{ diagnosis: 'healthy', grade: 0 }]);
  });

  test('a leaf with two diseases has shares that add up, and their level', () => {
    const [row] = rowsOf('two');
    const shares = apple.diseases.map((disease) => row[diseaseColumn(disease, 'percent')]);
    const [second, first] = shares.toSorted((a, b) => a - b).slice(-2);
    expect(second).toBeGreaterThan(0);
    expect(LEVELS[row.level]).toEqual([stageOf(second), stageOf(first)]);
    expect(shares.reduce((a, b) => a + b)).toBeCloseTo(row.severity_percent, 1);
  });
});
