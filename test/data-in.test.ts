import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openDatabase } from '../apps/api/src/db/database.ts';
import { jsonReport } from '../apps/cli/src/analyze-json.ts';
import { analyzeFile } from '../apps/cli/src/analyze-table.ts';
import { simulatedScores } from '../bench/data/scores.ts';
import { mismatches, sharedCase, sharedFile } from '../packages/statistics/testing/reference.ts';
import { leafgrade, serve } from './support/command.ts';
import { analysisOf, leafRows, put, table } from './support/data.ts';
import { onBothDatabases } from './support/databases.ts';
import { folderOf } from './support/files.ts';

const HEAD = 'cultivar,rep,leaf,dpi,severity\n';

onBothDatabases((newDatabase) => {
  let [server, data, databaseUrl, made] = [undefined, '', undefined, 0];
  const run = (...args) => leafgrade(['import', ...args, '--data', data]);
  const idOf = async (name) =>
    (await server.ask(`{ experiments(name: "${name}") { nodes { id } } }`)).experiments.nodes[0]
      ?.id;

  async function experiment(known = undefined) {
    const id = known ?? (await server.create(`Scores ${++made}`));
    return {
      id,
      send: (text, more = {}) => put(server, 'scores', text, { experimentId: id, ...more }),
      rows: async (fields = 'cultivar leaf dpi severityPercent') =>
        (await leafRows(server, `filter: { experimentIds: [${id}] }`, fields)).map((row) =>
          Object.values(row).join(' ').trim(),
        ),
      traces: async () =>
        (
          await server.ask(
            `{ experiment(id: ${id}) { hasLeaves entries { totalCount } inoculations { nodes { id } } } }`,
          )
        ).experiment,
    };
  }
  const UNTOUCHED = { hasLeaves: false, entries: { totalCount: 0 }, inoculations: { nodes: [] } };
  const undo = (id) => server.post(`mutation { undoScoreImport(id: ${id}) { undoneBy } }`);

  beforeAll(async () => {
    [data, databaseUrl] = [await folderOf(), await newDatabase()];
    server = await serve(data, databaseUrl);
  });
  afterAll(() => server.stop());

  test('zero, blank and excluded stay three things, and a blank can be filled later', async () => {
    const { send, rows } = await experiment();
    const first = await send(
      'Variety;Rep;Leaf;Severity (%);Excluded\nA;I;1;0;\nA;I;2;NA;\nA;I;3;12,5;yes',
    );
    expect(first).toMatchObject({ added: 2, blank: 1 });
    const fields = 'replicate leaf status severityPercent personSeverityPercent';
    expect(await rows(fields)).toEqual(['1 1 measured 0 0', '1 2 missing', '1 3 excluded  12.5']);
    expect(await send('cultivar,rep,leaf,severity\na,Rep 1,2,7')).toMatchObject({ added: 1 });
    expect((await rows(fields))[1]).toBe('1 2 measured 7 7');
  });

  test.each([
    ['cultivar,rep,Grade day 3,Grade day 5\nA,1,0,4', {}, ['3  0', '5  4']],
    ['cultivar,rep,3 dai,5 dai\nA,1,0,4', { unit: 'grade' }, ['3  0', '5  4']],
    ['cultivar,rep,3 dai (mm),5 dai (mm)\nA,1,0,14', {}, ['3   0', '5   14']],
    ['cultivar,rep,Lesion diameter (cm)\nA,1,1.1', { dpi: 4 }, ['4   11']],
    ['cultivar,rep,score\nA,1,30', { unit: 'percent', dpi: 0 }, ['0 30 3']],
  ])('%j with %j is read in its unit', async (text, settings, expected) => {
    const { send, rows } = await experiment();
    expect(await send(text, settings)).toMatchObject({ status: 200 });
    expect(await rows('dpi severityPercent grade caliperMm')).toEqual(expected);
  });

  test('caliper diameters count as they are given, however small', async () => {
    const { send, rows } = await experiment();
    const report = await send('cultivar,rep,diameter\n,,cm\nA,1,0.3\nA,1,0\nA,1,1.2');
    expect(report.ranges).toEqual(['0 to 12 mm']);
    expect(await rows('lesionDiameterMm')).toEqual(['3', '0', '12']);
  });

  test('a preview lists each bad cell, and neither it nor the import stores anything', async () => {
    const { send, traces } = await experiment();
    const text = `Title\n${HEAD}A,1,1,5,10\nA,1,2,5,101\n\nA,1,3,2.5,4\n,1,4,5,4\nA,1,1,5,11`;
    const { problems } = await send(text, { preview: true });
    expect(problems.map(({ column, row }) => column + row)).toEqual(['E4', 'D6', 'A7', 'E8']);
    expect((await send(text)).message).toContain('row 4, column E (severity): "101" is outside');
    expect(await send(`${HEAD}A,1,1,5,10`, { preview: true })).toMatchObject({
      id: null,
      added: 1,
    });
    expect(await send(`${HEAD}A,1,1,5,10`, { preview: 'yes' })).toMatchObject({ status: 400 });
    expect(await traces()).toEqual(UNTOUCHED);
  });

  test('a date that may be in January or in April is refused', async () => {
    const { send } = await experiment();
    const { message } = await send('cultivar,rep,inoculated on,severity\nA,1,01/04/2026,5');
    expect(message).toContain(
      'row 2, column C (inoculated on): "01/04/2026" is not clearly one date',
    );
  });

  test('a table that grows adds only what is new, and a changed score is refused', async () => {
    const { send, rows } = await experiment();
    const early = 'cultivar,rep,day 3\nA,1,5\nA,1,9';
    const replies = await Promise.all([send(early), send(early)]);
    expect(replies.map(({ added }) => added).sort()).toEqual([0, 2]);
    const later = await send('cultivar,rep,day 3,day 5\nB,1,1,2\nA,1,9,90\nA,1,5,50');
    expect(later).toMatchObject({ added: 4, repeated: 2 });
    const all = ['A 1 3 5', 'A 2 3 9', 'A 1 5 50', 'A 2 5 90', 'B 1 3 1', 'B 1 5 2'];
    expect(await rows()).toEqual(all);
    expect((await send(`${HEAD}C,1,1,3,1\nA,1,1,3,6`)).message).toContain(
      'row 3, column E (severity): this leaf has 5% already',
    );
    expect((await send('cultivar,rep,day 3\nA,1,5\nA,1,8')).message).toContain('such as 9%');
    expect((await send(early, { isolate: 'EU13' })).message).toContain('with other settings');
    expect(await rows()).toEqual(all);

    const first = replies.find(({ id }) => id).id;
    expect((await undo(first)).errors[0].message).toContain('Undo that first');
    await undo(later.id);
    expect(await rows()).toEqual(all.slice(0, 2));
  });

  test('the same scores are not added again under a batch that they lacked before', async () => {
    const { send } = await experiment();
    await send(simulatedScores(2));
    const renamed = `${simulatedScores(2)}\n`;
    expect((await send(renamed, { date: '2026-06-01' })).message).toContain('these very scores');
    expect(await send(simulatedScores(2, 7), { date: '2026-06-01' })).toMatchObject({ added: 36 });
  });

  test('a correction outlasts a repeat, and an import that is undone can be made again', async () => {
    const { id, send, rows, traces } = await experiment();
    const text = `${HEAD}A,1,1,5,10\nA,1,2,5,`;
    await undo((await send(text)).id);
    expect([await traces(), await rows()]).toEqual([UNTOUCHED, []]);

    const again = await send(text);
    const [observation] = await rows('observationId');
    await server.ask(
      `mutation { scoreLeaf(leaf: { id: ${observation}, version: 1 }, severityPercent: 12) { id } }`,
    );
    expect(await send(text)).toMatchObject({ status: 200, added: 0 });
    expect(await rows()).toEqual(['A 1 5 12', 'A 2 5']);
    await server.ask(`mutation { lockExperiment(id: ${id}) { id } }`);
    expect(await send(`${HEAD}B,1,1,5,1`)).toMatchObject({ status: 423 });
    expect((await undo(again.id)).errors[0].extensions.code).toBe('LOCKED');
    await server.ask(`mutation { unlockExperiment(id: ${id}) { id } }`);
    await undo(again.id);
    expect(await rows()).toEqual([]);
  });

  test('the command maps columns, and stores nothing if any of its tables is bad', async () => {
    const folder = await folderOf({
      'a.csv': ';Wdh;Befall\nCara;1;10\nCara;2;20',
      'b.csv': ';Wdh;Befall\nBintje;1;viel',
    });
    const [a, b] = [join(folder, 'a.csv'), join(folder, 'b.csv')];
    const mapped = ['cultivar=A', 'rep=Wdh', 'severity=Befall'].flatMap((setting) => [
      '--column',
      setting,
    ]);
    const refused = await run(a, b, '--experiment', 'Mapped', ...mapped);
    expect(refused).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('row 2, column C (Befall): "viel" is not a number'),
    });
    expect((await run(a, '--experiment', 'Mapped', '--preview', ...mapped)).stdout).toContain(
      'would add 2 scores',
    );
    expect(await idOf('Mapped')).toBeUndefined();
    expect(
      await run(a, '--experiment', 'Mapped', '--isolate', 'EU13', '--dpi', '5', ...mapped),
    ).toMatchObject({ code: 0 });
    const { rows } = await experiment(await idOf('Mapped'));
    expect(await rows('cultivar isolate replicate dpi severityPercent')).toEqual([
      'Cara EU13 1 5 10',
      'Cara EU13 2 5 20',
    ]);
  });

  test('the late blight field book imports, and gives the time-course case', async (context) => {
    const { expected } = sharedCase(context, 'time-course');
    const book = sharedFile(context, 'spreadsheets/PTLB200109_OXAPMP.xlsx');
    expect((await run(book, '--experiment', 'Oxapampa')).stdout).toContain('added 288 scores');
    const id = await idOf('Oxapampa');
    await server.ask(
      `mutation { updateEntry(experimentId: ${id}, cultivar: "CIP720064", role: STANDARD) { role } }`,
    );
    const file = join(await folderOf({ 'book.csv': table(server, id) }), 'book.csv');
    const { analysis } = await analyzeFile(file, { pooled: true });
    const { means, dunnett, cultivar_test } = expected.default;
    const tolerance = (key) =>
      /mvtnorm|dunnettx/.test(key) ? null : { relative: 1e-5, absolute: 1e-6 };
    expect(
      mismatches(jsonReport(analysis).default, { means, dunnett, cultivar_test }, tolerance),
    ).toEqual([]);
    const shown = await analysisOf(server, id, '{ trait: RAUDPC, pooled: true }');
    expect(shown.cultivars.nodes).toMatchObject(
      analysis.cultivars.map(({ cultivar, adjusted }) => ({
        cultivar,
        adjusted: { value: expect.closeTo(adjusted.value, 8) },
      })),
    );
  });

  test('a server that is killed in an import leaves nothing of it', async () => {
    const { id, send, traces } = await experiment();
    const text = simulatedScores(600);
    const sending = send(text).catch(() => 'cut off');
    await expect
      .poll(async () => (await traces()).inoculations.nodes.length, {
        interval: 10,
        timeout: 60_000,
      })
      .toBe(1);
    expect(await traces()).toMatchObject({ hasLeaves: false, entries: { totalCount: 0 } });
    await server.stop('SIGKILL');
    expect(await sending).toBe('cut off');

    // As a killed import of an archive leaves it.
    const { db, close } = await openDatabase(join(data, 'postgres'), databaseUrl);
    expect(await db.scoreImport.count({ where: { state: 'STAGING' } })).toBe(1);
    await db.experiment.update({
      where: { id: 1 },
      data: { staging: true, deletedAt: new Date(), key: null },
    });
    await close();

    server = await serve(data, databaseUrl);
    const after = await experiment(id);
    expect([await after.traces(), await after.rows()]).toEqual([UNTOUCHED, []]);
    expect(
      (await server.post('mutation { restoreExperiment(id: 1) { id } }')).errors[0].extensions.code,
    ).toBe('NOT_FOUND');
    expect(await after.send(simulatedScores(2))).toMatchObject({ added: 36 });
  });
});
