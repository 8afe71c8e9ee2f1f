import sharp from 'sharp';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { serve } from './support/command.ts';
import { onBothDatabases } from './support/databases.ts';
import { folderOf, tray } from './support/files.ts';

const FIELDS = `headline validated check trait { key unit days } notes { code } batches { name status inoculationId }
  cultivars { nodes { cultivar verdict observed leaves severities replicates { batch } byIsolate { isolate } } }`;

onBothDatabases((newDatabase) => {
  let server;
  beforeAll(async () => {
    server = await serve(await folderOf(), await newDatabase());
  });
  afterAll(() => server.stop());

  /** `trays` has, for each cultivar, the severities of each replicate's leaves. */
  async function add(id, trays, details = {}) {
    for (const [cultivar, replicates] of Object.entries(trays)) {
      for (const [block, severities] of replicates.entries()) {
        await server.upload(
          id,
          `${cultivar}/${block + 1}/a.jpg`,
          tray(severities, { pitch: 200 }),
          details,
        );
      }
    }
    await server.graded(id);
    return id;
  }
  const mark = (id, cultivar, role) =>
    server.ask(
      `mutation { updateEntry(experimentId: ${id}, cultivar: "${cultivar}", role: ${role}) { role } }`,
    );
  async function analyse(ids, settings = '') {
    const { analysis } = await server.ask(
      `{ analysis(experimentIds: [${ids}], settings: { ${settings} }) { ${FIELDS} } }`,
    );
    const byName = Object.fromEntries(analysis.cultivars.nodes.map((row) => [row.cultivar, row]));
    return {
      ...analysis,
      byName,
      order: Object.keys(byName),
      codes: analysis.notes.map(({ code }) => code),
    };
  }

  test('an experiment with no photos has an empty analysis', async () => {
    expect(await analyse(await server.create('Empty'))).toMatchObject({
      order: [],
      codes: expect.arrayContaining(['no-data']),
    });
  });

  test('replicates are averaged, not leaves, and spellings of a name are one cultivar', async () => {
    const id = await add(await server.create('Uneven'), {
      'Maris Piper': [[10, 10, 10, 10]],
      Cara: [[30], [30]],
    });
    await server.upload(id, 'MARISPIPER/rep2/a.jpg', tray([70]));
    await server.graded(id);
    const { order, byName, validated, codes } = await analyse(id);
    expect(order).toEqual(['Cara', 'Maris Piper']);
    expect(byName['Maris Piper']).toMatchObject({ leaves: 5, observed: expect.closeTo(40, -0.7) });
    expect([validated, codes]).toEqual([false, expect.arrayContaining(['unvalidated'])]);
  });

  test('verdicts follow checks, corrections and exclusions at once, and leave out mocks', async () => {
    const id = await add(
      await server.create('Trial'),
      { Cara: [[55], [60], [66]], Sarpo: [[6], [9], [7]], Twin: [[62], [56], [61]] },
      { isolate: 'EU36' },
    );
    await add(id, { Cara: [[0]] }, { isolate: 'Mock' });
    await mark(id, 'cara', 'SUSCEPTIBLE');
    const before = await analyse(id);
    expect(before).toMatchObject({
      validated: true,
      headline: expect.stringMatching(/1 is more resistant than Cara.*1 undecided/),
    });
    expect(before.byName.Cara).toMatchObject({
      verdict: 'CHECK',
      leaves: 3,
      severities: { length: 3 },
    });

    const { observations } = await server.ask(
      `{ observations(filter: { experimentIds: [${id}], cultivar: "Twin" }) { nodes { id } } }`,
    );
    const [first, second] = observations.nodes.map((leaf) => leaf.id);
    const { scoreLeaf } = await server.ask(
      `mutation { scoreLeaf(leaf: { id: ${first}, version: 1 }, severityPercent: 0) { currentGrade { source grade } modelGrade { grade } } }`,
    );
    expect(scoreLeaf).toEqual({
      currentGrade: { source: 'PERSON', grade: 0 },
      modelGrade: { grade: 4 },
    });
    await server.ask(
      `mutation { excludeLeaf(leaf: { id: ${second}, version: 1 }, reason: ROT) { id } }`,
    );
    expect((await analyse(id)).byName.Twin).toMatchObject({
      leaves: 2,
      observed: expect.closeTo(30.5, -0.7),
    });
    await server.ask(
      `mutation { useModelGrade(leaf: { id: ${first}, version: 2 }) { id } includeLeaf(leaf: { id: ${second}, version: 2 }) { id } }`,
    );
    expect(await analyse(id)).toEqual(before);
  });

  test('photos from different days that were given no day are pointed out', async () => {
    const id = await server.create('No days');
    for (const DateTimeOriginal of ['2027:03:04 10:00:00', '2027:03:06 10:00:00']) {
      const photo = sharp(await tray([20])).withExif({ IFD2: { DateTimeOriginal } });
      await server.upload(id, `Cara/1/${DateTimeOriginal}.jpg`, photo.toBuffer());
    }
    await server.graded(id);
    expect((await analyse(id)).codes).toContain('days-not-given');
  });

  test('whatever is left out of a ranking is pointed out', async () => {
    const date = '2027-03-01';
    const id = await add(
      await server.create('Gaps'),
      { Désirée: [[50], [60]], Desiree: [[10], [14]] },
      { date, dpi: 5, isolate: 'A' },
    );
    await mark(id, 'Désirée', 'SUSCEPTIBLE');
    expect(await analyse(id)).toMatchObject({
      validated: true,
      codes: expect.arrayContaining(['lookalike-names']),
    });
    await add(id, { Desiree: [[40]] }, { date, isolate: 'No day' });
    await add(id, { Desiree: [[40]] }, { date, isolate: 'Earlier', dpi: 3 });
    await add(id, { Desiree: [[30]] }, { isolate: 'mock', dpi: 5 });
    const { validated, codes, byName } = await analyse(id);
    expect([validated, codes]).toEqual([
      false,
      expect.arrayContaining(['no-day', 'other-days', 'stray-mock']),
    ]);
    expect(byName.Desiree.severities).toHaveLength(2);
    expect((await analyse(id, 'isolate: "earlier"')).byName.Desiree.observed).toBeCloseTo(40, -0.7);
  });

  test('each date is a batch, and one whose check stayed healthy is withheld until overridden', async () => {
    const id = await add(
      await server.create('Two dates'),
      { Cara: [[50], [60]], Sarpo: [[10], [14]] },
      { date: '2027-03-01' },
    );
    await add(id, { Cara: [[3], [4]], Lucky: [[4], [3]] }, { date: '2027-04-01' });
    await mark(id, 'Cara', 'SUSCEPTIBLE');
    expect(await analyse(id)).toMatchObject({
      order: ['Sarpo', 'Cara'],
      batches: [{ status: 'PASSED' }, { name: '2027-04-01', status: 'WITHHELD' }],
    });
    const { inoculationId } = (await analyse(id)).batches[1];
    await server.ask(
      `mutation { overrideControls(inoculationId: ${inoculationId}, reason: "Weak isolate") { id } }`,
    );
    const { byName, codes } = await analyse(id);
    expect(byName.Cara.replicates.map(({ batch }) => batch)).toEqual([
      '2027-03-01',
      '2027-03-01',
      '2027-04-01',
      '2027-04-01',
    ]);
    expect(codes).toEqual(expect.arrayContaining(['batch-overridden', 'linked-by-checks']));
  });

  test('experiments of one protocol are compared through their shared check', async () => {
    const mild = await add(await server.create('Mild'), { Cara: [[20], [24]], Weak: [[30], [35]] });
    const harsh = await add(await server.create('Harsh'), {
      Cara: [[70], [76]],
      Strong: [[42], [45]],
    });
    await mark(mild, 'Cara', 'SUSCEPTIBLE');
    expect((await analyse([mild, harsh])).order).toEqual(['Strong', 'Cara', 'Weak']);
    await expect(analyse([mild, await server.create('Other', 'any-leaf')])).rejects.toThrow(
      /different protocols/,
    );
  });

  test("the trait is the protocol's, on its day, and can be switched", async () => {
    const id = await server.create('Days');
    for (const dpi of [3, 5, 7])
      await add(id, { Cara: [[8 * dpi], [9 * dpi]], Sarpo: [[dpi], [2 * dpi]] }, { dpi });
    expect(await analyse(id)).toMatchObject({
      trait: { key: 'severity', days: [5] },
      byName: { Cara: { observed: expect.closeTo(42.5, -0.7) } },
    });
    expect((await analyse(id, 'dpi: 7')).byName.Cara.observed).toBeCloseTo(59.5, -0.7);
    expect((await analyse(id, 'trait: RAUDPC')).trait).toMatchObject({
      key: 'raudpc',
      days: [3, 5, 7],
    });
    expect(await analyse(id, 'trait: LESION_DIAMETER')).toMatchObject({
      order: [],
      codes: expect.arrayContaining(['no-scale']),
    });

    const { experiment } = await server.ask(
      `{ experiment(id: ${id}) { images { nodes { id } } } }`,
    );
    for (const image of experiment.images.nodes)
      await server.ask(
        `mutation { setScale(id: ${image.id}, pixels: 100, millimetres: 50) { id } }`,
      );
    for (const [trait, unit] of [
      ['LESION_DIAMETER', 'mm'],
      ['GROWTH_RATE', 'mm/day'],
    ]) {
      expect(await analyse(id, `trait: ${trait}`)).toMatchObject({
        trait: { unit },
        order: ['Sarpo', 'Cara'],
      });
    }
    expect((await analyse(id, 'trait: INFECTION_EFFICIENCY')).byName.Cara.observed).toBe(100);
  });
});
