import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { strFromU8, unzipSync } from 'fflate';
import Papa from 'papaparse';
import { beforeAll, expect, test } from 'vitest';
import { visit } from './support/browser.ts';
import { leafgrade } from './support/command.ts';
import { folderOf, tray } from './support/files.ts';
import { CHROMIUM, describeWith } from './support/needs.ts';

const near = (value) => expect.closeTo(value, -0.8);

// One lab teaches pear's diseases: each test carries on from the one before.
describeWith('Chromium on PATH, or CHROMIUM_PATH', CHROMIUM, 'teaching a model', () => {
  const here = visit();
  const { soon, link, button, ranking } = here;
  let [page, server, id] = [];
  beforeAll(async () => {
    ({ page, server } = here);
    id = await server.create('Pears', 'pear');
    const trays = {
      'Bosc/1': [30, 34],
      'Bosc/2': [28, 35],
      'Comice/1': [12, 15],
      'Comice/2': [14, 11],
    };
    for (const [folder, severities] of Object.entries(trays))
      await server.upload(id, `${folder}/a.jpg`, tray(severities));
  });

  const leaves = async (cultivar) =>
    (
      await server.ask(`{ observations(filter: { cultivar: "${cultivar}" }) { nodes {
      id version level diseases { disease percent stage } measuredGrade { mask { cells diseases } } } } }`)
    ).observations.nodes;
  const shares = ({ diseases }) =>
    Object.fromEntries(
      diseases.filter(({ stage }) => stage).map(({ disease, percent }) => [disease, percent]),
    );
  const analysis = async (settings) =>
    (
      await server.ask(
        `{ analysis(experimentIds: [${id}], settings: { ${settings} }) { notes { code } cultivars { nodes { cultivar observed levelCounts } } } }`,
      )
    ).analysis;

  test('lesions go unnamed, and say so, until a person names them with the brush', async () => {
    await server.graded(id);
    const [first, ...rest] = await leaves('Bosc');
    expect(first.diseases).toEqual([]);
    await page.goto(`${server.url}/experiment/?id=${id}`);
    await page.getByText(/has not been taught pear/).waitFor();
    await page.goto(`${server.url}/leaf/?id=${first.id}`);
    await page.getByRole('button', { name: 'Paint' }).click();
    await button('Rust').click();
    await button('All lesions are rust').click();
    await button('Save').click();
    await soon(() => page.getByLabel('Diseases').textContent()).toMatch(
      /Rust \d\d\.\d%, severe stage/,
    );

    const mutation =
      'mutation ($leaf: SeenLeaf!, $cells: String!, $diseases: [String!]) { paintLeaf(leaf: $leaf, cells: $cells, diseases: $diseases) { id } }';
    const paint = ({ id, version, measuredGrade: { mask } }, diseases, change = (cells) => cells) =>
      server.ask(mutation, {
        leaf: { id, version },
        diseases,
        cells: deflateRawSync(change(inflateRawSync(Buffer.from(mask.cells, 'base64')))).toString(
          'base64',
        ),
      });
    for (const leaf of rest)
      await paint(leaf, ['slug', 'spot', 'curl', 'rust'], (cells) =>
        cells.map((cell) => (cell === 2 ? 5 : cell)),
      );
    const [mixed] = await leaves('Comice');
    await expect(paint(mixed, ['=1+1'])).rejects.toThrow(/cannot name a disease/);
    let count = 0;
    await paint(mixed, ['slug', 'spot', 'curl', 'rust'], (cells) =>
      cells.map((cell) => (cell === 2 ? (count++ % 4 ? 5 : 3) : cell)),
    );
    const [painted] = await leaves('Comice');
    expect([shares(painted), painted.level]).toEqual([{ spot: near(3), rust: near(9) }, 0]);
    await server.ask(
      `mutation { scoreLeaf(leaf: { id: ${painted.id}, version: ${painted.version} }, severityPercent: 36) { id } }`,
    );
    const [typed] = await leaves('Comice');
    expect([shares(typed), typed.level]).toEqual([
      { spot: expect.closeTo(9, 0), rust: expect.closeTo(27, 0) },
      5,
    ]);
    expect((await analysis('disease: "Rust"')).notes).toContainEqual({
      code: 'disease-not-measured',
    });
  });

  test('a model is fitted, used only once it is accepted, and can be rolled back', {
    timeout: 300_000,
  }, async () => {
    const otherModel = async () =>
      (await server.ask(`{ experiment(id: ${id}) { otherModel } }`)).experiment.otherModel;
    await page.goto(`${server.url}/models/?protocol=pear`);
    await page.getByText('4 leaves have been painted').waitFor();
    await button('Improve from our corrections').click();
    await page
      .getByRole('row', { name: /Disease named rightly.*100\.0%/ })
      .waitFor({ timeout: 240_000 });
    expect(await otherModel()).toBe(false);
    await button('Accept').click();
    await soon(otherModel).toBe(true);
    await button('Roll back to this').click();
    await soon(otherModel).toBe(false);
    await button('Accept').click();
    await soon(otherModel).toBe(true);
  });

  test('graded again, cultivars are ranked, drawn and exported disease by disease', async () => {
    await page.goto(`${server.url}/experiment/settings/?id=${id}`);
    await button('Grade again with the current model').click();
    await page.getByText('It is the current one').waitFor();
    await server.graded(id);
    expect((await leaves('Comice')).slice(1).map(shares)).toEqual(
      [15, 14, 11].map((rust) => ({ rust: near(rust) })),
    );
    await link('Results').click();
    await page.getByLabel('Disease', { exact: true }).selectOption('Rust');
    await soon(here.headline).toEqual([expect.stringMatching(/^For rust: /)]);
    await soon(ranking).toEqual(['Comice', 'Bosc']);
    await here
      .figure('Disease by disease')
      .getByRole('link', { name: /Comice, spot/ })
      .waitFor();
    await page.getByRole('columnheader', { name: /Level 5/ }).waitFor();

    const csv = await (await server.fetch(`/files/experiments/${id}/tables/leaf.csv`)).text();
    const rows = Papa.parse(csv, {
      header: true,
      dynamicTyping: true,
      skipEmptyLines: true,
    }).data.filter(({ cultivar }) => cultivar === 'Comice');
    expect(rows.slice(0, 2)).toMatchObject([
      { spot_percent: expect.closeTo(9, 0), slug_percent: 0, rust_stage: 'severe', level: 5 },
      { spot_percent: null, rust_percent: near(15), rust_stage: 'mid', level: null },
    ]);
  });

  test('corrections export as a folder that teaches a model, which can be installed', {
    timeout: 300_000,
  }, async () => {
    const files = unzipSync(
      new Uint8Array(
        await (await server.fetch('/files/protocols/pear/corrections.zip')).arrayBuffer(),
      ),
    );
    expect(strFromU8(files['index.csv']).split('\r\n').slice(0, 2)).toEqual([
      'image,mask,mask_kind,crop,disease,group,split',
      expect.stringMatching(
        /^corrections\/\d+.jpg,corrections\/\d+.png,full,pear,rust,leaf-\d+,train$/,
      ),
    ]);
    const folder = await folderOf(files);
    const out = join(folder, 'lab.lgm');
    expect(
      await leafgrade(['adapt', join(folder, 'corrections'), '--protocol', 'pear', '--out', out]),
    ).toMatchObject({ code: 0 });
    const install = async (body) =>
      (await server.fetch('/files/protocols/pear/models', { method: 'PUT', body })).json();
    expect(await install(readFileSync(out))).toMatchObject({ version: 2 });
    expect((await install('not a model')).errors[0].message).toMatch(
      /^Cannot use this file as a leafgrade model/,
    );
  });
});
