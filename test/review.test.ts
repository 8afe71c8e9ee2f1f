import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { serve } from './support/command.ts';
import { expectArchivesToRestore } from './support/data.ts';
import { onBothDatabases } from './support/databases.ts';
import { folderOf, tray } from './support/files.ts';
import { describeWith, PDFTOPPM } from './support/needs.ts';
import { plannedTrial } from './support/planned.ts';

const LEAF =
  'id version leafId image { id } currentGrade { severityPercent source leafPixels box { x y width height } } measuredGrade { mask { cells window { x y width height } } }';
const seen = ({ id, version }) => `{ id: ${id}, version: ${version} }`;
const near = (value) => expect.closeTo(value, -0.7);

onBothDatabases((newDatabase) =>
  describeWith('pdftoppm on PATH', PDFTOPPM, 'review', () => {
    let server;
    beforeAll(async () => {
      server = await serve(await folderOf(), await newDatabase());
    });
    afterAll(() => server.stop());

    const edit = async (name, leaf, more = '') =>
      (
        await server.ask(
          `mutation { leaf: ${name}(leaf: ${seen(leaf)}, ${more}) { ${LEAF} changes { id } } }`,
        )
      ).leaf;
    const revert = ({ changes: [{ id }] }) =>
      server.ask(`mutation { revertChange(id: ${id}) { id } }`);
    const results = async (trial, settings) =>
      (
        await trial.ask(
          `analysis(settings: { ${settings} }) { cultivars { nodes { cultivar observed severities } } }`,
        )
      ).analysis.cultivars.nodes;
    async function trayOfLeaves(severities) {
      const trial = await plannedTrial(server, ['Cara'], { leaves: severities.length });
      await trial.send(trial.shoot({}, severities));
      return [trial, await trial.leaves(LEAF)];
    }

    test('of two edits made from one view, one is refused, and a change reverts only from the top', async () => {
      const [trial, [leaf]] = await trayOfLeaves([20]);
      const replies = await Promise.all(
        [40, 60].map((severity) =>
          server.post(
            `mutation { scoreLeaf(leaf: ${seen(leaf)}, severityPercent: ${severity}) { version changes { id } } }`,
          ),
        ),
      );
      expect(replies.flatMap(({ errors = [] }) => errors)).toMatchObject([
        {
          extensions: { code: 'CONFLICT' },
          message: expect.stringMatching(/last change was by .*Severity from/),
        },
      ]);
      const first = replies.find(({ data }) => data).data.scoreLeaf;
      const second = await edit('scoreLeaf', { ...leaf, ...first }, 'grade: 1');
      expect(second.currentGrade).toMatchObject({ source: 'PERSON', severityPercent: 5.05 });
      await expect(revert(first)).rejects.toThrow(/later change first/);
      await revert(second);
      await revert(first);
      await expect(revert(first)).rejects.toThrow(/already/);
      expect((await trial.leaves(LEAF))[0].currentGrade).toEqual(leaf.currentGrade);
    });

    test('leaves are split, merged, removed and added, and grading again keeps all of it', async () => {
      const [trial, [first, second, third, fourth]] = await trayOfLeaves([0, 40, 20, 10]);
      const areas = async () =>
        (await trial.leaves(LEAF)).map(({ currentGrade }) => currentGrade.leafPixels);
      const whole = await areas();
      const { x, y, width } = first.currentGrade.box;
      await expect(
        edit('splitLeaf', first, `x1: 0, y1: ${y - 9}, x2: 9, y2: ${y - 9}`),
      ).rejects.toThrow(/does not cross/);
      const split = await edit(
        'splitLeaf',
        first,
        `x1: ${x + width / 2}, y1: 0, x2: ${x + width / 2}, y2: 9`,
      );
      const halves = await areas();
      expect([(halves[0] + halves[4]) / whole[0], halves[0] / whole[0]]).toEqual([
        expect.closeTo(1, 1.5),
        expect.closeTo(0.5, 0.7),
      ]);
      await expect(edit('useModelGrade', split)).rejects.toThrow(/split or merged/);
      await revert(split);
      expect(await areas()).toEqual(whole);

      const merged = await edit(
        'mergeLeaves',
        (await trial.leaves(LEAF))[0],
        `other: ${seen(second)}`,
      );
      expect(merged.currentGrade.leafPixels / (whole[0] + whole[1])).toBeCloseTo(1, 1.5);
      const { proposeMask: mask } = await server.ask(
        `mutation ($window: BoxInput!) { proposeMask(imageId: ${third.image.id}, window: $window) { window { x y width height } width height cells } }`,
        third.measuredGrade.mask,
      );
      const add = () =>
        server.ask(
          `mutation ($mask: MaskInput!) { addLeaf(imageId: ${third.image.id}, mask: $mask) { currentGrade { severityPercent } } }`,
          { mask },
        );
      await expect(add()).rejects.toThrow(/lies over a leaf/);
      await edit('removeLeaf', third);
      const { addLeaf } = await add();
      expect(addLeaf.currentGrade.severityPercent).toEqual(near(20));

      const grades = async () =>
        (await trial.leaves('id currentGrade { id source }')).map(
          ({ currentGrade }) => currentGrade,
        );
      const before = await grades();
      await server.ask(`mutation { regradeExperiment(id: ${trial.id}) { id } }`);
      await server.graded(trial.id);
      const after = await grades();
      expect(after.map(({ source }) => source)).toEqual(['PERSON', 'MODEL', 'PERSON']);
      expect(after.map(({ id }, at) => id === before[at].id)).toEqual([true, false, true]);
      await expect(edit('acceptLeaf', fourth)).rejects.toThrow(/changed since/);
    });

    test('a painted mask is measured again, and a broken one is refused', async () => {
      const [, [leaf]] = await trayOfLeaves([30]);
      const cells = inflateRawSync(Buffer.from(leaf.measuredGrade.mask.cells, 'base64'));
      const paint = (bytes) =>
        edit('paintLeaf', leaf, `cells: "${deflateRawSync(bytes).toString('base64')}"`);
      await expect(paint(Buffer.alloc(50_000_000))).rejects.toThrow(/must be \d+ bytes/);
      await expect(paint(cells.map(() => 0))).rejects.toThrow(/Nothing of the leaf/);
      expect((await paint(cells.map((cell) => Math.min(1, cell)))).currentGrade).toMatchObject({
        severityPercent: 0,
        leafPixels: leaf.currentGrade.leafPixels,
      });
    });

    test('an exclusion reaches days to come, and a leaf that is thrown out counts as 100%', async () => {
      const trial = await plannedTrial(server, ['Cara'], { leaves: 3, days: [3, 5, 7] });
      await trial.send(trial.shoot({}, [80, 20, 10], { dpi: 3 }));
      const [blighted, rotting] = await trial.leaves(LEAF);
      await edit('excludeLeaf', blighted, 'reason: FULLY_BLIGHTED, fromDpi: 4');
      await edit('excludeLeaf', rotting, 'reason: ROT, fromDpi: 7');
      await trial.send(trial.shoot({}, [null, 40, 20], { dpi: 5, degrees: 180 }));
      await trial.send(trial.shoot({}, [null, 60, 30], { dpi: 7, degrees: 70 }));
      const severities = async (dpi) => (await results(trial, `dpi: ${dpi}`))[0].severities;
      expect([await severities(3), await severities(5), await severities(7)]).toEqual([
        [10, 20, 80].map(near),
        [near(20), near(40), 100],
        [near(30), 100],
      ]);
      expect((await trial.ask('monitor { alerts { code } }')).monitor.alerts).toEqual([]);

      await trial.save(['Cara'], { dates: ['2026-06-02'] });
      expect(await severities(6)).toEqual([near(30), 100]);
      await trial.save(['Cara'], { dates: ['2026-06-01'] });

      const [, wrong] = await trial.leaves(LEAF, 'dpi: 5');
      await edit('linkLeaf', wrong, `sameAs: ${blighted.id}`);
      expect(await trial.leaves('thrownOut', 'dpi: 5')).toEqual([
        { thrownOut: false },
        { thrownOut: true },
      ]);
    });

    test('the queue starts with the odd leaf, and a locked experiment takes no edit', async () => {
      const [trial, leaves] = await trayOfLeaves([40, 45, 2, 42]);
      const queue = async () =>
        (await trial.ask('monitor { reviewQueue { nodes { reasons observation { id } } } }'))
          .monitor.reviewQueue.nodes;
      expect((await queue())[0]).toEqual({
        observation: { id: leaves[2].id },
        reasons: [expect.stringMatching(/other leaves .* 4\d%/)],
      });
      await edit('acceptLeaf', leaves[2]);
      expect(await queue()).toHaveLength(3);

      await server.ask(`mutation { lockExperiment(id: ${trial.id}) { id } }`);
      await expect(edit('scoreLeaf', leaves[0], 'grade: 0')).rejects.toThrow(/is locked/);
      expect(await trial.send(tray([5]))).toMatchObject({ status: 423 });
      await server.ask(
        `mutation { updateEntry(experimentId: ${trial.id}, cultivar: "Cara", decision: DROP) { decision } unlockExperiment(id: ${trial.id}) { id } }`,
      );
      expect((await edit('scoreLeaf', leaves[0], 'grade: 0')).currentGrade.severityPercent).toBe(0);
    });

    test('a blind sample spans the grades, and hides the model until it is finished', async () => {
      const id = await server.create('Sampled');
      await server.upload(
        id,
        'Cara/1/a.jpg',
        tray([...Array(13).fill(5), 0, 35, 80], { pitch: 200 }),
      );
      await server.graded(id);
      const FIELDS = '{ finished agreement { leaves } leaves { id modelPercent observationId } }';
      let { sample } = await server.ask(
        `mutation { sample: startValidation(experimentId: ${id}, size: 10) ${FIELDS} }`,
      );
      for (const leaf of sample.leaves) {
        expect(JSON.stringify(sample)).not.toMatch(/(modelPercent|observationId|agreement)":[^n]/);
        ({ sample } = await server.ask(
          `mutation { sample: scoreBlind(id: ${leaf.id}, severityPercent: 10) ${FIELDS} }`,
        ));
      }
      expect(sample.leaves.map(({ modelPercent }) => modelPercent)).toEqual(
        expect.arrayContaining([0, near(35), near(80)]),
      );
      await expect(
        server.ask(
          `mutation { scoreBlind(id: ${sample.leaves[0].id}, severityPercent: 5) { id } }`,
        ),
      ).rejects.toThrow(/no longer blind/);
    });

    test('in a droplet assay, spots that do not grow are HR, and such a cultivar ranks first', async () => {
      const trial = await plannedTrial(
        server,
        ['Cara:SUSCEPTIBLE', 'Sarpo', 'Orla'],
        { days: [3, 5] },
        'potato-late-blight-droplet',
      );
      const courses = {
        Cara: [
          [15, 15],
          [60, 50],
        ],
        Orla: [
          [1.2, 0],
          [15, 0],
        ],
        Sarpo: [
          [1.2, 1.2, 0],
          [1.2, 1.2, 0],
        ],
      };
      for (const [cultivar, days] of Object.entries(courses)) {
        for (const [day, severities] of days.entries())
          await trial.send(
            trial.shoot({ cultivar }, severities, {
              dpi: 3 + 2 * day,
              degrees: 90,
              lean: 20 * day - 10,
            }),
          );
      }
      const reactions = async (cultivar, dpi) =>
        (
          await trial.leaves(
            'exclusion { reason } sites { reaction confirmed }',
            `cultivar: "${cultivar}", dpi: ${dpi}`,
          )
        ).map(
          ({ exclusion, sites: [site] }) =>
            exclusion?.reason ?? `${site.reaction}${site.confirmed ? '!' : ''}`,
        );
      expect([await reactions('Orla', 3), await reactions('Sarpo', 5)]).toEqual([
        ['SPREADING', 'NONE'],
        ['HR', 'HR', 'UNINOCULATED'],
      ]);
      const ranking = async (trait) =>
        (await results(trial, `trait: ${trait}`)).map(({ cultivar, observed }) => [
          cultivar,
          observed,
        ]);
      expect(await ranking('LESION_DIAMETER')).toEqual([
        ['Sarpo', 0],
        ['Orla', near(12)],
        ['Cara', near(22)],
      ]);
      expect((await ranking('GROWTH_RATE'))[0]).toEqual(['Sarpo', 0]);

      const [confirmed, overruled] = await trial.leaves(LEAF, 'cultivar: "Sarpo", dpi: 5');
      await edit('acceptLeaf', confirmed);
      await expect(
        edit('scoreSites', overruled, 'sites: [{ reaction: HR, sporulation: 2 }]'),
      ).rejects.toThrow(/only there/);
      await edit('scoreSites', overruled, 'sites: [{ reaction: SPORULATING, sporulation: 2 }]');
      expect(await reactions('Sarpo', 5)).toEqual(['HR!', 'SPORULATING!', 'UNINOCULATED']);
      expect(Object.fromEntries(await ranking('INFECTION_EFFICIENCY'))).toEqual({
        Sarpo: 50,
        Orla: 50,
        Cara: 100,
      });
    });

    test('all of it goes through an archive unchanged', () => expectArchivesToRestore(server));
  }),
);
