import { hash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { parquetReadObjects } from 'hyparquet';
import readXlsxFile from 'read-excel-file/node';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { analyzeFile } from '../apps/cli/src/analyze-table.ts';
import { trayOf } from '../packages/inference/src/draw/testing.ts';
import { drawnTrayJpeg } from '../packages/inference/src/draw/tray.ts';
import { leafgrade, serve } from './support/command.ts';
import { analysisOf, csvRows, leafRows, put, table } from './support/data.ts';
import { onBothDatabases } from './support/databases.ts';
import { folderOf } from './support/files.ts';
import { joined } from './support/people.ts';

const PLAN = {
  cultivars: [{ name: 'Cara', role: 'SUSCEPTIBLE' }, { name: '=1+1' }, { name: '1-2' }],
  isolates: ['EU13'],
  mock: true,
  replicates: 2,
  leaves: 2,
  days: [3, 5],
  dates: ['2026-06-01'],
  seed: 1,
};
/** Cultivar, replicate, and each day's severities. The rest is never photographed. */
const TRAYS = [
  ['Cara', 1, { 3: [30, 40], 5: [60, 70] }],
  ['Cara', 2, { 3: [25, 45] }],
  ['=1+1', 1, { 3: [10, 15], 5: [20, 35] }],
  ['=1+1', 2, { 3: [8, 20], 5: [25, 30] }],
  ['1-2', 1, { 3: [0, 4], 5: [0, 9] }],
  ['1-2', 2, { 5: [6] }],
];
const SLOT = 'cultivar isolate replicate leaf dpi status severityPercent';
const placeOf = (row) => `${row.cultivar} ${row.isolate} ${row.replicate} ${row.leaf} ${row.dpi}`;

onBothDatabases((newDatabase) => {
  let [server, id, data, folder] = [];
  const rows = (filter = '', fields = SLOT, more = '') =>
    leafRows(server, `filter: { experimentIds: [${id}], ${filter} }, ${more}`, fields);
  const tray = (cultivar, replicate, dpi, fields) =>
    rows(
      `cultivars: ["${cultivar}"], isolates: ["eu 13"], dpi: [${dpi}]`,
      `replicate ${fields}`,
    ).then((found) => found.filter((row) => row.replicate === `${replicate}`));
  async function edit(mutation, [cultivar, replicate, dpi, leaf], args = '') {
    const { observationId } = (await tray(cultivar, replicate, dpi, 'observationId'))[leaf - 1];
    const { version } = (await server.ask(`{ observation(id: ${observationId}) { version } }`))
      .observation;
    await server.ask(
      `mutation { ${mutation}(leaf: { id: ${observationId}, version: ${version} }, ${args}) { id } }`,
    );
  }
  const exported = async (name, ...more) => {
    const out = join(folder, name);
    const run = await leafgrade([
      'export',
      '--experiment',
      'spring',
      '--out',
      out,
      '--data',
      data,
      ...more,
    ]);
    expect(run).toMatchObject({ code: 0, stderr: '' });
    return out;
  };

  beforeAll(async () => {
    [data, folder] = [await folderOf(), await folderOf()];
    server = await serve(data, await newDatabase());
    id = await server.create('Spring');
    await server.ask(
      'mutation ($id: ID!, $plan: PlanInput!) { savePlan(experimentId: $id, plan: $plan) { id } }',
      { id, plan: PLAN },
    );
    for (const [seed, [cultivar, replicate, days]] of TRAYS.entries()) {
      for (const [dpi, severities] of Object.entries(days)) {
        const photo = drawnTrayJpeg(trayOf(severities, seed + 1));
        await server.upload(id, `${cultivar}/${replicate}/${dpi}.jpg`, photo, { dpi });
      }
    }
    await server.upload(id, 'Cara/1/water.jpg', drawnTrayJpeg(trayOf([0, 0], 9)), {
      dpi: 5,
      isolate: 'mock',
    });
    await vi.waitUntil(async () => (await server.progress(id)).queued === 0, {
      timeout: 90_000,
      interval: 200,
    });
    await server.ask(
      'mutation { setScale(id: 1, pixels: 400, millimetres: 100, alsoSimilar: true) { id } }',
    );
    await edit('scoreLeaf', ['=1+1', 1, 5, 1], 'severityPercent: 22.5');
    await edit('acceptLeaf', ['=1+1', 1, 5, 2]);
    await edit('excludeLeaf', ['=1+1', 2, 5, 1], 'reason: ROT, fromDpi: 5');
    for (const leaf of [1, 2])
      await edit('excludeLeaf', ['Cara', 2, 3, leaf], 'reason: FULLY_BLIGHTED, fromDpi: 5');
  });
  afterAll(() => server.stop());

  describe('rows', () => {
    test('zero, missing, excluded and thrown out are told apart', async () => {
      const fields = 'leaf status severityPercent modelSeverityPercent exclusionReason';
      expect((await tray('1-2', 1, 5, fields))[0]).toMatchObject({
        status: 'measured',
        severityPercent: 0,
      });
      expect(await tray('1-2', 2, 5, fields)).toMatchObject([
        { leaf: '1', status: 'measured' },
        { leaf: '2', status: 'missing', severityPercent: null },
      ]);
      expect((await tray('=1+1', 2, 5, fields))[0]).toMatchObject({
        status: 'excluded',
        exclusionReason: 'rot',
        severityPercent: null,
        modelSeverityPercent: expect.any(Number),
      });
      // Asked for alone, this replicate does not show that its batch was read on day 5.
      const thrownOut = { status: 'thrown-out', severityPercent: 100, modelSeverityPercent: null };
      expect(await tray('Cara', 2, 5, fields)).toMatchObject([thrownOut, thrownOut]);
      const all = await rows();
      expect(all).toHaveLength((3 + 1) * 2 * 2 * 2);
      expect(new Set(all.map(placeOf)).size).toBe(all.length);
    });

    test("the model's value, the person's and the version lie side by side", async () => {
      const fields =
        'severityPercent personSeverityPercent modelSeverityPercent modelVersion reviewedBy';
      const [row, ...others] = await rows('review: [CORRECTED]', fields);
      expect(others).toEqual([]);
      expect(row).toMatchObject({
        severityPercent: 22.5,
        personSeverityPercent: 22.5,
        reviewedBy: 'Admin',
      });
      expect(Math.abs(row.modelSeverityPercent - 20)).toBeLessThan(2.4);
      expect(row.modelVersion).toMatch(/^sha256:[0-9a-f]{12}$/);
    });

    test.each([
      ['review: [ACCEPTED]', 1],
      ['status: [MISSING]', 9],
      ['isolates: ["mock"], dpi: [5]', 4],
      ['readFrom: "2026-06-04", readTo: "2026-06-04"', 10],
      ['inoculatedTo: "2026-05-31"', 0],
      ['inoculatedFrom: "2026-06-01", experiment: "SPRING"', 32],
    ])('the filter %s counts %i', async (filter, count) => {
      const { leafRows } = await server.ask(
        `{ leafRows(filter: { ${filter} }, first: 1) { totalCount } }`,
      );
      expect(leafRows.totalCount).toBe(count);
    });

    test.each([
      ['filter: { experimentIds: [999] }', 'NOT_FOUND'],
      ['filter: { experiment: "Spring" }, snapshot: "none"', 'NOT_FOUND'],
      ['snapshot: "any"', 'BAD_INPUT'],
      ['filter: { readTo: "1 June" }', 'BAD_INPUT'],
      ['after: "abc"', 'BAD_INPUT'],
    ])('%s is refused as %s', async (args, code) => {
      const { errors } = await server.post(`{ leafRows(${args}) { totalCount } }`);
      expect(errors[0].extensions.code).toBe(code);
    });

    test('paging neither repeats nor skips a row while scores arrive', async () => {
      const growing = await server.create('Growing');
      const add = (dpi, cultivars) => {
        const lines = cultivars.flatMap((name) =>
          [1, 2, 3].map((leaf) => `${name},1,${leaf},${dpi},${leaf}`),
        );
        return put(server, 'scores', ['cultivar,rep,leaf,dpi,severity', ...lines].join('\n'), {
          experimentId: growing,
        });
      };
      await add(20, ['A', 'B', 'C']);
      const query = `query ($after: String) { leafRows(filter: { experimentIds: [${growing}] }, first: 4, after: $after) {
        pageInfo { hasNextPage endCursor } nodes { ${SLOT} } } }`;
      const seen = [];
      for (let [after, more, round] = [null, true, 0]; more; round++) {
        const { nodes, pageInfo } = (await server.ask(query, { after })).leafRows;
        seen.push(...nodes);
        [after, more] = [pageInfo.endCursor, pageInfo.hasNextPage];
        if (round < 2) expect((await add(10 + round, ['A', 'B', 'C', 'D'])).added).toBe(12);
      }
      expect(new Set(seen.map(placeOf)).size).toBe(seen.length);
      expect(seen.filter(({ dpi }) => dpi === 20)).toHaveLength(9);
    });
  });

  describe('exports', () => {
    test('the three formats hold the same rows, and names stay text', async () => {
      const text = readFileSync(await exported('leaves.csv'), 'utf8');
      expect(text).toMatch(/^trial,cultivar,isolate,replicate,leaf,dpi,severity_percent,/);
      const expected = (await rows()).map((row) => [row.cultivar, row.dpi, row.severityPercent]);
      const csv = csvRows(text);
      expect(new Set(csv.map((row) => row.cultivar))).toEqual(new Set(['Cara', "'=1+1", "'1-2"]));
      expect(csv.map((row) => row.severity_percent)).toEqual(
        expected.map((row) => `${row[2] ?? ''}`),
      );

      const file = new Uint8Array(await table(server, id, 'leaf.parquet')).buffer;
      const parquet = await parquetReadObjects({ file });
      expect(parquet.map((row) => [row.cultivar, row.dpi, row.severity_percent])).toEqual(expected);
      const [sheet, dictionary] = await readXlsxFile(await table(server, id, 'leaf.xlsx'));
      expect(sheet.data.slice(1).map((row) => [row[1], row[5], row[6]])).toEqual(expected);

      const described = csvRows(readFileSync(join(folder, 'leaves.dictionary.csv'), 'utf8'));
      expect(described.map(({ column }) => column)).toEqual(Object.keys(csv[0]));
      expect(dictionary.data.slice(1).map(([column]) => column)).toEqual(sheet.data[0]);
    });

    test.each([
      ['{}', { dpi: 5 }],
      ['{ trait: RAUDPC }', {}],
      ['{ trait: LESION_DIAMETER, dpi: 3 }', { trait: 'lesion_diameter_mm', dpi: 3 }],
    ])('analyze on an export agrees with the dashboard at %s', async (settings, flags) => {
      const shown = (await analysisOf(server, id, settings)).cultivars.nodes;
      expect(shown.filter(({ adjusted }) => adjusted).length).toBeGreaterThan(1);
      const files = await folderOf({
        'a.csv': table(server, id),
        'a.xlsx': table(server, id, 'leaf.xlsx'),
      });
      for (const name of ['a.csv', 'a.xlsx']) {
        const { cultivars } = (await analyzeFile(join(files, name), flags)).analysis;
        expect(cultivars).toMatchObject(
          shown.map(({ cultivar, leaves, verdict, adjusted }) => ({
            cultivar,
            leaves,
            verdict: verdict.toLowerCase().replace('_', '-'),
            adjusted: adjusted && {
              value: expect.closeTo(adjusted.value, 6),
              upper: expect.closeTo(adjusted.upper, 6),
            },
          })),
        );
      }
    });

    test('a batch whose mock is diseased is withheld from analyze too', async () => {
      const experimentId = await server.create('Contaminated');
      const lines = ['May', 'June'].flatMap((trial, at) => [
        ...['A,1,30', 'A,2,36', 'B,1,10', 'B,2,13'].map((row) => `${trial},EU13,${row}`),
        `${trial},water,A,1,${40 * at}`,
      ]);
      await put(server, 'scores', ['trial,isolate,cultivar,rep,severity', ...lines].join('\n'), {
        experimentId,
      });
      const files = await folderOf({ 'a.csv': table(server, experimentId) });
      const { analysis, warnings } = await analyzeFile(join(files, 'a.csv'), {});
      expect(warnings.join()).toContain('"June" as withheld');
      const shown = (await analysisOf(server, experimentId)).cultivars.nodes;
      expect(analysis.cultivars.map(({ leaves }) => leaves)).toEqual(
        shown.map(({ leaves }) => leaves),
      );
      expect(shown[0].leaves).toBe(2);
    });

    test('lesions, replicates and cultivars add up to the leaves', async () => {
      const [leaves, lesions, replicates, cultivars] = await Promise.all(
        ['leaf', 'lesion', 'replicate', 'cultivar'].map(async (by) =>
          csvRows(`${await table(server, id, `${by}.csv`)}`),
        ),
      );
      const total = (some, column) => some.reduce((sum, row) => sum + Number(row[column]), 0);
      expect(lesions).toHaveLength(total(leaves, 'lesion_count'));
      expect(
        ['counted', 'excluded', 'missing'].map((kind) => total(replicates, `leaves_${kind}`)),
      ).toEqual([22, 1, 9]);
      const thrownOut = replicates.find((row) => placeOf(row) === 'Cara EU13 2 undefined 5');
      expect(thrownOut).toMatchObject({ severity_percent: '100', disease_index: '100' });
      const shown = (await analysisOf(server, id)).cultivars.nodes;
      expect(cultivars.map((row) => Number(row.adjusted_mean))).toEqual(
        shown.map((row) => row.adjusted.value),
      );
    });

    test('an export that is imported into its own experiment adds nothing', async () => {
      const report = await put(server, 'scores', await table(server, id), { experimentId: id });
      expect(report).toMatchObject({ id: null, added: 0, repeated: 23, blank: 9, problemCount: 0 });
    });

    test('scores are refused beside photos of the same leaves, and photos beside scores get a note', async () => {
      const scores = 'cultivar,rep,dpi,severity\nCara,1,5,50';
      const beside = { experimentId: id, isolate: 'EU13', date: '2026-06-01' };
      expect((await put(server, 'scores', scores, beside)).message).toContain('from Cara/1/5.jpg');
      const experimentId = await server.create('Both');
      await put(server, 'scores', scores, { experimentId });
      await server.upload(experimentId, 'Cara/1/a.jpg', drawnTrayJpeg(trayOf([50], 1)), { dpi: 5 });
      await server.graded(experimentId);
      expect(JSON.stringify((await analysisOf(server, experimentId)).notes)).toContain(
        'both scored by eye and photographed',
      );
    });

    test('a failed export leaves no file', async () => {
      const out = join(folder, 'none.csv');
      const run = await leafgrade([
        'export',
        '--experiment',
        'Spring',
        '--snapshot',
        'x',
        '--out',
        out,
        '--data',
        data,
      ]);
      expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining('no such snapshot') });
      expect(existsSync(out)).toBe(false);
    });
  });

  test('a snapshot outlasts corrections, renaming, merging and regrading', async () => {
    const take = `mutation { takeSnapshot(experimentId: ${id}, name: "Paper 1") { leafRows } }`;
    const levels = (query) =>
      Promise.all(
        ['leaf', 'lesion', 'replicate', 'cultivar'].map(
          async (by) => `${await table(server, id, `${by}.csv${query}`)}`,
        ),
      );
    const [before, files] = [await rows(), await levels('')];
    expect((await server.ask(take)).takeSnapshot.leafRows).toBe(32);
    await edit('scoreLeaf', ['Cara', 1, 5, 1], 'severityPercent: 90');
    await server.ask(
      `mutation { renameExperiment(id: ${id}, name: "Renamed") { id } mergeCultivars(name: "1-2", into: "=1+1") { name } }`,
    );
    await server.ask(`mutation { regradeExperiment(id: ${id}) { id } }`);
    await server.graded(id);

    const merged = await rows();
    expect(merged).not.toEqual(before);
    expect(new Set(merged.map(placeOf)).size).toBe(merged.length);
    expect(await rows('', SLOT, 'snapshot: "paper1"')).toEqual(before);
    expect(await rows('cultivars: ["1-2"]', SLOT, 'snapshot: "paper1"')).toHaveLength(8);
    expect(await levels('?snapshot=Paper 1')).toEqual(files);
    expect((await server.post(take)).errors[0].extensions.code).toBe('CONFLICT');
    await server.ask(
      `mutation { renameExperiment(id: ${id}, name: "Spring") { id } separateCultivar(synonym: "1-2") { name } }`,
    );
  });

  describe('archives', () => {
    let [other, otherData, archive] = [];
    const archiveOf = async (client, own) =>
      new Uint8Array(
        await (await client.fetch(`/files/experiments/${own}/archive.zip`)).arrayBuffer(),
      );
    const everything = () =>
      other.ask(
        '{ experiments { totalCount } deleted: experiments(deleted: true) { totalCount } }',
      );
    /** With `signed`, the checksums are made to fit, as someone who meant it would. */
    function altered(path, change, signed = true) {
      const files = unzipSync(archive);
      const rewrite = (name, step) => {
        const json = JSON.parse(strFromU8(files[name]));
        step(json);
        files[name] = strToU8(JSON.stringify(json));
      };
      if (path) rewrite(path, change);
      else change(files);
      if (path && signed)
        rewrite('manifest.json', (json) =>
          Object.assign(json.files, { [path]: hash('sha256', files[path]) }),
        );
      return zipSync(files, { level: 0 });
    }

    beforeAll(async () => {
      otherData = await folderOf();
      other = await serve(otherData, await newDatabase());
      // So that ids differ between the two.
      await put(other, 'scores', 'cultivar,rep,severity\nZ,1,5\nCara,1,7', {
        experimentId: await other.create('Local'),
      });
      archive = readFileSync(await exported('spring.zip'));
    });
    afterAll(() => other.stop());

    test('another installation gets the same experiment, and the same analysis', async () => {
      const run = await leafgrade(['import', join(folder, 'spring.zip'), '--data', otherData]);
      expect(run.stdout).toBe('Imported "Spring", with 11 photos and 1 snapshot.\n');
      const [copy] = (
        await other.ask(
          '{ experiments(name: "Spring") { nodes { id changes { nodes { revertible } } } } }',
        )
      ).experiments.nodes;
      for (const settings of ['{}', '{ trait: RAUDPC }', '{ trait: LESION_DIAMETER }'])
        expect(await analysisOf(other, copy.id, settings)).toEqual(
          await analysisOf(server, id, settings),
        );
      expect(copy.changes.nodes.length).toBeGreaterThan(10);
      expect(copy.changes.nodes.some(({ revertible }) => revertible)).toBe(false);

      const [sent, returned] = [archive, await archiveOf(other, copy.id)].map((zip) =>
        JSON.parse(strFromU8(unzipSync(zip)['manifest.json'])),
      );
      const differing = Object.keys(sent.files).filter(
        (path) => sent.files[path] !== returned.files[path],
      );
      // Its history has the import too, and shared cultivars come in this installation's order.
      expect(differing.filter((path) => !/Change|Cultivar|Entry|Replicate/.test(path))).toEqual([]);
      expect(returned.experiment).toEqual(sent.experiment);
      const { nodes } = (
        await other.ask(
          `{ observations(filter: { experimentIds: [${copy.id}] }, first: 1) { nodes { modelGrade { mask { pictureUrl } } } } }`,
        )
      ).observations;
      expect((await other.fetch(nodes[0].modelGrade.mask.pictureUrl)).status).toBe(200);
      expect(await put(other, 'archives', archive)).toMatchObject({ status: 409 });
    });

    const photoIn = (files) => Object.keys(files).find((path) => path.startsWith('photos/'));
    test.each([
      ['cut off', () => archive.subarray(0, archive.length / 2), /not a whole zip/],
      ['of photos', () => zipSync({ 'a.jpg': new Uint8Array(9) }), /unpack it first/],
      ['that unpacks hugely', () => zipSync({ a: new Uint8Array(1e6) }), /100 times its size/],
      [
        'from a later version',
        () => altered('manifest.json', (json) => json.leafgradeArchive++, false),
        /newer leafgrade/,
      ],
      [
        'with a changed value',
        () => altered('tables/Grade/1.json', (all) => all[0].grade++, false),
        /fails its checksum/,
      ],
      [
        'without a photo that the server has',
        () => altered(null, (files) => delete files[photoIn(files)]),
        /lacks photos/,
      ],
      [
        'with a changed photo',
        () => altered(null, (files) => files[photoIn(files)][99]++),
        /fails its checksum/,
      ],
      [
        'that refers outside itself',
        () => altered('tables/Leaf/1.json', (all) => Object.assign(all[0], { replicateId: 9 })),
        /no row of Replicate/,
      ],
      [
        'with a mask of another size',
        () => altered('tables/Mask/1.json', (all) => all[0].width--),
        /do not unpack/,
      ],
      [
        'with two masks for a grade',
        () => altered('tables/Mask/1.json', (all) => all[0].gradeId++),
        /contradict/,
      ],
      [
        "with another leaf's grade",
        () => altered('tables/Grade/1.json', (all) => all.at(-1).observationId--),
        /grade of another/,
      ],
      [
        'with a changed snapshot',
        () =>
          altered('tables/Snapshot/1.json', (all) =>
            Object.assign(all[0], { sha256: '0'.repeat(64) }),
          ),
        /snapshot fails/,
      ],
    ])('one %s is refused, and leaves nothing', async (_, bytes, message) => {
      const before = await everything();
      expect((await put(other, 'archives', bytes(), { name: 'Bad' })).message).toMatch(message);
      expect(await everything()).toEqual(before);
    });

    test("a restricted one stays so, and its protocol does not replace the installation's", async () => {
      const [owner, outsider] = [
        await joined(other, 'Olga', 'EDITOR'),
        await joined(other, 'Otto', 'EDITOR'),
      ];
      const changed = altered(
        'manifest.json',
        ({ experiment }) => {
          experiment.restricted = true;
          experiment.protocol.version = 2;
        },
        false,
      );
      const copy = (await put(owner, 'archives', changed, { name: 'Secret' })).id;
      const query = `{ experiment(id: ${copy}) { protocol { name } } }`;
      expect((await owner.ask(query)).experiment.protocol.name).toMatch(/^lab-imported-/);
      for (const file of ['archive.zip', 'tables/leaf.csv', 'tables/leaf.csv?snapshot=Paper 1'])
        expect((await outsider.fetch(`/files/experiments/${copy}/${file}`)).status).toBe(404);
      const seen = await leafRows(outsider, 'first: 1000', 'experiment');
      expect(new Set(seen.map((row) => row.experiment))).toEqual(new Set(['Local', 'Spring']));
    });
  });
});
