import { afterAll, beforeAll, expect, test } from 'vitest';
import { serve } from './support/command.ts';
import { onBothDatabases } from './support/databases.ts';
import { folderOf, tray } from './support/files.ts';
import { joined, json, tokenOf } from './support/people.ts';
import { brapi, DAY_5, planOf } from './support/scored-trial.ts';

const put = (body) => ({ ...json(body), method: 'PUT' });

// A technician scores a planned trial on a phone, and then a statistician reads it in R.
onBothDatabases((newDatabase) => {
  let [server, phone, id, units, variables] = [];
  beforeAll(async () => {
    server = await serve(await folderOf(), await newDatabase());
    phone = await tokenOf(await joined(server, 'Tess', 'EDITOR'), false);
    id = await server.create('Spring');
    await server.ask(
      `mutation { savePlan(experimentId: ${id}, plan: ${planOf(['Cara', 'Sarpo', '=1+1'])}) { id } }`,
    );
  });
  afterAll(() => server.stop());

  /** As Field Book does: the first page, then all the others at once, until it has `totalCount` rows. */
  async function everyPage(path, pageSize = 5) {
    const page = (number) =>
      brapi(phone, `${path}${path.includes('?') ? '&' : '?'}page=${number}&pageSize=${pageSize}`);
    const { totalPages, totalCount } = (await page(0)).metadata.pagination;
    const pages = await Promise.all(
      Array.from({ length: totalPages }, (_, number) => page(number)),
    );
    const rows = pages.flatMap(({ result }) => result.data);
    expect(new Set(rows.map((row) => JSON.stringify(row))).size).toBe(totalCount);
    return rows;
  }
  const unit = (cultivar, replicate, leaf) =>
    units.find(
      ({ observationUnitName: name }) =>
        name ===
        `${cultivar}, replicate ${replicate}, EU13, 2026-03-02${leaf ? `, leaf ${leaf}` : ''}`,
    ).observationUnitDbId;
  const score = (row, observationUnitDbId, value, variable = 'severity', device = 'Pixel') => ({
    observationUnitDbId,
    observationVariableDbId: variable,
    studyDbId: id,
    value,
    collector: 'T.',
    observationTimeStamp: DAY_5,
    externalReferences: [
      { referenceSource: 'Field Book Upload', referenceID: String(row) },
      { referenceSource: 'Field Book Device', referenceId: device },
    ],
  });
  const upload = async (...scores) =>
    (await brapi(phone, '/observations', json(scores))).result.data;
  const leavesOf = async (cultivar, replicate) =>
    (
      await server.ask(`{ observations(filter: { experimentIds: [${id}], cultivar: "${cultivar}", replicate: "${replicate}" }) {
      nodes { id version dpi currentGrade { source author severityPercent lesionDiameterMm } } } }`)
    ).observations.nodes;
  const severities = async (...replicate) =>
    (await leavesOf(...replicate)).map(({ currentGrade }) => currentGrade.severityPercent);
  const history = async () =>
    (await server.ask(`{ experiment(id: ${id}) { changes { nodes { id author summary } } } }`))
      .experiment.changes.nodes;

  test('Field Book imports the study, with leaves that nobody has seen yet', async () => {
    const { calls } = (await brapi(phone, '/serverinfo')).result;
    expect(calls).toContainEqual(
      expect.objectContaining({ service: 'observations', methods: ['GET', 'POST', 'PUT'] }),
    );
    const [trial] = await everyPage('/trials?active=true');
    const [study] = await everyPage('/studies?active=true');
    expect(trial).toMatchObject({ programName: 'leafgrade', startDate: '2026-03-02' });
    expect(study).toMatchObject({
      studyDbId: id,
      studyName: 'Spring',
      trialDbId: trial.trialDbId,
      commonCropName: 'potato',
      seasons: ['2026'],
    });
    expect((await everyPage('/observationlevels')).map(({ levelName }) => levelName)).toEqual([
      'plot',
      'sample',
    ]);
    variables = await everyPage(`/variables?studyDbId=${id}`);
    expect(variables.map(({ trait, scale }) => trait && scale.dataType)).toEqual([
      'Numerical',
      'Ordinal',
      'Numerical',
      'photo',
    ]);
    expect(variables[1].scale.validValues.categories[2]).toEqual({
      value: '2',
      label: '2: up to 25%',
    });
    units = await everyPage(`/observationunits?studyDbId=${id}`);
    const levels = units.map((own) => own.observationUnitPosition.observationLevel.levelName);
    expect([levels.filter((level) => level === 'plot').length, levels.length]).toEqual([6, 18]);
    const germplasm = await everyPage(`/germplasm?studyDbId=${id}`);
    const pairs = (rows) => new Set(rows.map((own) => `${own.germplasmDbId} ${own.germplasmName}`));
    expect(pairs(units)).toEqual(pairs(germplasm));
    expect(await everyPage(`/observations?studyDbId=${id}`)).toEqual([]);
  });

  test("its scores become a person's grades, once, however often they are sent", async () => {
    const scores = [
      score(1, unit('Cara', 1, 2), '62,5'),
      score(2, unit('Cara', 1, 1), '3', variables[1].observationVariableDbId),
      score(3, unit('Cara', 1, 1), '21', 'lesion-diameter'),
      score(1, unit('Sarpo', 1, 1), '0', 'severity', 'Another phone'),
      score(5, unit('Sarpo', 1, 2), 'NA'),
    ];
    const [stored, again] = await Promise.all([upload(...scores), upload(...scores)]);
    expect(again).toEqual(stored);
    expect(stored[0].externalReferences[0]).toEqual({
      referenceSource: 'Field Book Upload',
      referenceId: '1',
      referenceID: '1',
    });
    const leaves = await leavesOf('Cara', 1);
    expect(leaves).toMatchObject([
      { dpi: 5, currentGrade: { source: 'PERSON', author: 'Tess', severityPercent: 62.5 } },
      { dpi: 5, currentGrade: { severityPercent: 37.5, lesionDiameterMm: 21 } },
    ]);
    expect(await severities('Sarpo', 1)).toEqual([0]);
    expect((await history()).filter(({ author }) => author === 'Tess')).toMatchObject([
      { summary: 'Scored 3 leaves through BrAPI' },
    ]);
    const listed = await everyPage(`/observations?studyDbId=${id}`);
    for (const { collector: _, ...own } of stored.slice(0, 4))
      expect(listed).toContainEqual(expect.objectContaining(own));

    await server.ask(
      `mutation { scoreLeaf(leaf: { id: ${leaves[0].id}, version: ${leaves[0].version} }, severityPercent: 70) { id } }`,
    );
    await upload(...scores);
    expect(await severities('Cara', 1)).toEqual([70, 37.5]);
  });

  test('an edit keeps its day, NA takes a score back, and an upload can be reverted', async () => {
    const first = score(6, unit('Cara', 2), '40');
    const [{ observationDbId }] = await upload(first);
    const edit = (value) =>
      brapi(
        phone,
        '/observations',
        put({
          [observationDbId]: { ...first, value, observationTimeStamp: '2026-03-09T08:00:00Z' },
        }),
      );
    await edit('45');
    expect(await leavesOf('Cara', 2)).toMatchObject([
      { dpi: 5, currentGrade: { severityPercent: 45 } },
    ]);
    expect(await everyPage(`/observations?observationDbId=${observationDbId}`)).toMatchObject([
      { observationUnitDbId: unit('Cara', 2), value: '45' },
    ]);
    await edit('NA');
    expect(await severities('Cara', 2)).toEqual([]);
    await edit('50');
    expect(await severities('Cara', 2)).toEqual([50]);
    await server.ask(`mutation { revertChange(id: ${(await history())[0].id}) { id } }`);
    expect(await severities('Cara', 2)).toEqual([]);
  });

  test('one bad score is named, and none of its chunk is stored', async () => {
    const good = score(7, unit('Sarpo', 2, 1), '5');
    for (const [fault, message] of [
      [{ value: '120' }, /^400 replicate-\d+-leaf-1 \(Sarpo\): A severity lies between/],
      [{ value: '0x10' }, /"0x10" is not a number/],
      [{ observationVariableDbId: 'height' }, /"height" is not one of this study's/],
      [{ observationTimeStamp: '2026-03-01T10:00:00Z' }, /does not fit the inoculation/],
      [{ observationTimeStamp: 'Friday' }, /not a time stamp/],
      [{ additionalInfo: { dpi: 'five' } }, /day must be a whole number/],
      [{ observationUnitDbId: `${unit('Sarpo', 2)}-leaf-3` }, /^404 There is no observation unit/],
      [{ observationUnitDbId: unit('Cara', 1) }, /^409 .* has 2 leaves on that day/],
      [{ observationUnitDbId: undefined }, /^400 \[1\]\.observationUnitDbId: /],
    ])
      await expect(upload(good, { ...good, ...fault })).rejects.toThrow(message);
    expect(await severities('Sarpo', 2)).toEqual([]);
    await expect(brapi(phone, '/studies?pageSize=0')).rejects.toThrow(/pageSize must be/);
    await expect(brapi(phone, '/pedigree')).rejects.toThrow(/^404 .* GET \/pedigree/);
  });

  test('its photo is graded in its replicate, and a score then corrects a leaf of it', async () => {
    const details = {
      observationUnitDbId: unit('=1+1', 1),
      imageFileName: 'a.jpg',
      mimeType: 'image/jpeg',
      imageTimeStamp: DAY_5,
    };
    const [{ imageDbId }] = (await brapi(phone, '/images', json([details]))).result.data;
    const content = {
      method: 'PUT',
      headers: { 'content-type': 'image/_*' },
      body: await tray([10, 50]),
    };
    const send = () => brapi(phone, `/images/${imageDbId}/imagecontent`, content);
    expect((await send()).result).toMatchObject({ ...details, imageDbId });
    await send();
    const renamed = await brapi(
      phone,
      `/images/${imageDbId}`,
      put({ ...details, imageName: 'Tray' }),
    );
    expect(renamed.result.imageName).toBe('Tray');
    await server.graded(id);
    expect(await server.progress(id)).toEqual({ queued: 0, graded: 1, failed: 0 });
    const [, measured] = await severities('=1+1', 1);
    expect(Math.abs(measured - 50)).toBeLessThan(5);

    await upload(score(8, unit('=1+1', 1, 2), '55'));
    expect(await leavesOf('=1+1', 1)).toMatchObject([
      { dpi: 5, currentGrade: { source: 'MODEL' } },
      { currentGrade: { severityPercent: 55 } },
    ]);
    await upload(score(8, unit('=1+1', 1, 2), 'NA'));
    expect((await leavesOf('=1+1', 1))[1].currentGrade).toMatchObject({
      source: 'MODEL',
      severityPercent: measured,
    });
    expect(await everyPage(`/observationunits?studyDbId=${id}`)).toEqual(units);
  });

  test('QBMS finds the study by names, and zero, missing and excluded differ in its table', async () => {
    const [{ id: leaf, version }] = await leavesOf('Cara', 1);
    await server.ask(
      `mutation { excludeLeaf(leaf: { id: ${leaf}, version: ${version} }, reason: OTHER, note: "Torn", fromDpi: 5) { id } }`,
    );
    expect(await everyPage('/commoncropnames')).toEqual(['potato']);
    const [{ programDbId }] = await everyPage('/programs');
    const [{ trialDbId }] = await everyPage(`/trials?programDbId=${programDbId}`);
    const [{ studyDbId }] = await everyPage(`/studies?trialDbId=${trialDbId}`);
    expect((await brapi(phone, `/studies/${studyDbId}`)).result.locationName).toBe(
      (await everyPage('/locations'))[0].locationName,
    );

    const path = `/observations/table?studyDbId=${studyDbId}`;
    const { headerRow, observationVariables } = (await brapi(phone, path)).result;
    const names = [...headerRow, ...observationVariables.map((own) => own.observationVariableDbId)];
    const rows = (await everyPage(path)).map((cells) =>
      Object.fromEntries(cells.map((cell, at) => [names[at], cell])),
    );
    expect(rows).toHaveLength(24);
    const onDay5 = (...leaf) =>
      rows.find((row) => row.observationUnitDbId === unit(...leaf) && row.dpi === '5');
    expect([onDay5('Sarpo', 1, 1), onDay5('Sarpo', 1, 2), onDay5('Cara', 1, 2)]).toMatchObject([
      {
        studyName: 'Spring',
        status: 'counted',
        severity: '0',
        observationTimeStamp: '2026-03-07T12:00:00Z',
      },
      { status: 'missing', severity: '' },
      { status: 'excluded', severity: '', exclusionReason: 'other' },
    ]);
    expect(
      (await everyPage(`/observations?observationUnitDbId=${unit('Cara', 1, 2)}`)).map(
        ({ value }) => value,
      ),
    ).toEqual(['NA', 'NA']);

    const search = json({ observationVariableDbIds: ['severity'], pageToken: 0, pageSize: 1000 });
    expect((await brapi(phone, '/search/variables', search)).result.data).toEqual([variables[0]]);
  });

  test('a locked study is no longer active, and takes no scores', async () => {
    await server.ask(`mutation { lockExperiment(id: ${id}) { id } }`);
    expect(await everyPage('/studies?active=true')).toEqual([]);
    await expect(upload(score(9, unit('Sarpo', 2, 1), '5'))).rejects.toThrow(/^423/);
  });
});
