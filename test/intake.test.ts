import sharp from 'sharp';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { serve } from './support/command.ts';
import { onBothDatabases } from './support/databases.ts';
import { folderOf, tray } from './support/files.ts';
import { describeWith, PDFTOPPM } from './support/needs.ts';
import { plannedTrial } from './support/planned.ts';

const PLACE = 'dpi replicate { block cultivar { name } }';
const placeOf = ({ dpi, replicate }) => `${replicate.cultivar.name} ${replicate.block} day ${dpi}`;
const like = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

onBothDatabases((newDatabase) =>
  describeWith('pdftoppm on PATH', PDFTOPPM, 'plans and photos', () => {
    let server;
    beforeAll(async () => {
      server = await serve(await folderOf(), await newDatabase());
    });
    afterAll(() => server.stop());

    const reasons = async ({ id }) => (await server.inbox(id)).map(({ message }) => message);
    async function place({ id }, imageId, how) {
      await server.ask(`mutation { placeImage(id: ${imageId}, ${how}) { id } }`);
      await server.graded(id);
    }

    test('a running plan can be changed without losing a label or a leaf', async () => {
      const trial = await plannedTrial(server, ['Cara:SUSCEPTIBLE', 'Orla', 'Kondor', 'Nicola'], {
        perBatch: 3,
        mock: true,
        replicates: 2,
      });
      expect(trial.dates).toEqual(['2026-06-01', '2026-06-02']);
      expect(trial.layout.filter(({ cultivar }) => cultivar === 'Cara')).toHaveLength(8);
      const before = trial.layout;
      const { cultivar } = before.find((own) => own.cultivar !== 'Cara');
      await trial.send(trial.shoot({ cultivar }, [20, 30]));
      const late = await trial.shoot({ cultivar, replicate: '2' }, [20, 30]);

      const kept = ['Cara:SUSCEPTIBLE', 'Orla', 'Kondor', 'Nicola'].filter(
        (name) => name !== cultivar,
      );
      await trial.save([...kept, 'Wilja'], { replicates: 3, dates: ['2026-06-02', '2026-06-03'] });
      const unmoved = (layout) => layout.map(({ date, ...rest }) => rest);
      expect(unmoved(trial.layout)).toEqual(
        expect.arrayContaining(unmoved(before.filter((own) => own.cultivar !== cultivar))),
      );
      expect((await trial.leaves(PLACE)).map(placeOf)).toEqual([
        `${cultivar} 1 day 4`,
        `${cultivar} 1 day 4`,
      ]);
      await expect(trial.save(kept, { seed: 2 })).rejects.toThrow(/once there are photos/);

      await trial.send(late);
      expect(await reasons(trial)).toEqual(like(/dropped from the plan/));
      await trial.save([...kept, cultivar], { seed: 1 });
      await server.graded(trial.id);
      expect(await trial.leaves('id')).toHaveLength(4);

      await trial.save([...kept, cultivar], {
        isolates: ['EU13_A2'],
        renamed: [{ from: 'EU13', to: 'EU13_A2' }],
      });
      expect(await trial.ask('monitor { done } changes(first: 1) { nodes { summary } }')).toEqual({
        monitor: { done: 2 },
        changes: { nodes: [{ summary: 'Changed the plan: isolates from EU13 to EU13_A2' }] },
      });

      const { copy } = await server.ask(
        `mutation { copy: copyExperiment(id: ${trial.id}, name: "Next", date: "2027-06-01") { hasLeaves plan { dates cultivars { name } layout { labelCode } } } }`,
      );
      expect(copy).toMatchObject({
        hasLeaves: false,
        plan: { dates: ['2027-06-01', '2027-06-02'], cultivars: { length: 4 } },
      });
      expect(before.map(({ labelCode }) => labelCode)).not.toContain(copy.plan.layout[0].labelCode);
    });

    test('what is unmatched or contradictory waits in the inbox until a person says', async () => {
      const [trial, other] = [
        await plannedTrial(server, ['Setanta', 'Carolus']),
        await plannedTrial(server, ['Setanta']),
      ];
      const undated = await trial.send(
        trial.shoot({ cultivar: 'Setanta' }, [20, 30], { dpi: null }),
      );
      await trial.send(trial.shoot({ cultivar: 'Setanta' }, [20, 31]), {}, 'Carolus/1/a.jpg');
      await trial.send(trial.shoot({ cultivar: 'Setanta' }, [20, 32]), { dpi: 3 });
      await trial.send(other.shoot({}, [20, 30]));
      const bare = await trial.send(tray([10, 10]));
      await trial.send(tray([10, 10]), { dpi: 5 }, 'Setanda/1/a.jpg');
      await trial.send(trial.shoot({}, [10, 10, 10, 10]));
      expect(await reasons(trial)).toEqual(
        like(
          /no capture time/,
          /label says Setanta.*uploaded as Carolus/,
          /which is day 5.*as day 3/,
          /not one of this experiment's/,
          /No label/,
          /Is it Setanta\?/,
          /one label .* 4 leaves/,
        ),
      );
      expect(await trial.leaves('id')).toEqual([]);

      await expect(place(trial, bare.id, 'dpi: 5')).rejects.toThrow(/No label/);
      await place(
        trial,
        bare.id,
        'dpi: 5, replicates: [{ cultivar: "carolus", replicate: "Rep 1" }]',
      );
      await place(trial, undated.id, 'dpi: 3');
      await place(trial, undated.id, 'dpi: 4');
      expect([...new Set((await trial.leaves(PLACE)).map(placeOf))]).toEqual([
        'Setanta 1 day 4',
        'Carolus 1 day 5',
      ]);
      const [moved] = (await trial.ask('changes(first: 1) { nodes { id summary } }')).changes.nodes;
      expect(moved.summary).toMatch(/day 3 to .*day 4/);
      await server.ask(`mutation { revertChange(id: ${moved.id}) { id } }`);
      expect((await trial.leaves(PLACE)).map(placeOf)).toContain('Setanta 1 day 3');
    });

    test('photos add up, a retake replaces, the other side is not counted, and all are kept', async () => {
      const trial = await plannedTrial(server, ['Cara'], { leaves: 4 });
      const counted = async () =>
        (
          await trial.ask('analysis { cultivars { nodes { severities } } }')
        ).analysis.cultivars.nodes[0].severities.map((severity) => 10 * Math.round(severity / 10));
      const first = await trial.shoot({}, [10, 10]);
      const { id } = await trial.send(first);
      await trial.send(trial.shoot({}, [40, 40], { leavesOf: 1 }));
      expect(await counted()).toEqual([10, 10, 40, 40]);

      const retake = await trial.send(trial.shoot({}, [20, 20], { hour: 11, degrees: 100 }));
      expect(await trial.send(first)).toMatchObject({ id, outcome: 'unchanged' });
      await trial.send(trial.shoot({}, [60, 60], { hour: '09' }));
      await trial.send(trial.shoot({}, [70, 70], { degrees: 5 }), { side: 'upper' });
      expect(await counted()).toEqual([20, 20, 40, 40]);
      expect(
        (await trial.ask('images(withdrawn: true) { nodes { replacedById } }')).images.nodes,
      ).toEqual([{ replacedById: retake.id }, { replacedById: retake.id }]);

      const extra = await trial.send(trial.shoot({}, [30], { leavesOf: 2 }));
      expect(await reasons(trial)).toEqual(like(/5 leaves, where 4 are expected/));
      await place(trial, extra.id, 'relation: ADDS');
      await place(trial, id, 'relation: REPLACES');
      expect(await counted()).toEqual([10, 10, 30, 40, 40]);
      expect((await trial.ask('monitor { alerts { code } }')).monitor.alerts).toEqual([
        { code: 'LEAF_COUNT' },
      ]);
    });

    test('a pattern is previewed, and a tray of several replicates is divided by its layout', async () => {
      const trial = await plannedTrial(server, ['Sarpo Mira', 'Cara'], {
        isolates: ['EU13', 'EU36'],
      });
      const pattern = '{cultivar}-{rep}-d{day}';
      const uploads = ['EU36/Sarpo_Mira-1-d5.jpg', 'Cara-1-d5.jpg'].map((path) =>
        String(new URLSearchParams({ path, pattern })),
      );
      const { previewNames } = await server.ask(
        `query ($uploads: [String!]!) { previewNames(experimentId: ${trial.id}, uploads: $uploads) { place problem } }`,
        { uploads },
      );
      expect(previewNames).toEqual([
        { place: 'Sarpo Mira, replicate 1, EU36, 2026-06-01, day 5', problem: null },
        { place: null, problem: expect.stringMatching(/EU13 of .* and EU36 of .*which this is/) },
      ]);

      const photo = await sharp(await tray([5, 5, 60, 60])).toBuffer();
      const both =
        'path=a.jpg&isolate=EU13&dpi=5&cultivar=Sarpo+Mira&replicate=1&cultivar=Cara&replicate=1';
      const { id } = await (
        await server.fetch(`/files/experiments/${trial.id}/images?${both}`, {
          method: 'PUT',
          body: photo,
        })
      ).json();
      await server.graded(trial.id);
      expect(await reasons(trial)).toEqual(like(/rows, columns or a grid/));
      await place(trial, id, 'layout: "rows"');
      expect((await trial.leaves(PLACE)).map(({ replicate }) => replicate.cultivar.name)).toEqual([
        'Sarpo Mira',
        'Sarpo Mira',
        'Sarpo Mira',
        'Cara',
      ]);
    });

    test('names match through synonyms, and a merge can be undone', async () => {
      const id = await server.create('Spellings');
      for (const path of ['Maris Piper/1/a.jpg', 'Marris Piper/2/a.jpg'])
        await server.upload(id, path, tray([20]));
      await server.graded(id);
      const ranked = async () =>
        (
          await server.ask(
            `{ analysis(experimentIds: [${id}]) { cultivars { nodes { cultivar leaves } } } }`,
          )
        ).analysis.cultivars.nodes
          .map(({ cultivar, leaves }) => `${cultivar} ${leaves}`)
          .sort();
      expect(await ranked()).toEqual(['Maris Piper 1', 'Marris Piper 1']);
      expect(
        (await server.ask('{ cultivar(name: "marispiper") { nearMisses } }')).cultivar.nearMisses,
      ).toEqual(['Marris Piper']);
      await server.ask(
        'mutation { a: mergeCultivars(name: "Marris Piper", into: "Maris Piper") { id } b: mergeCultivars(name: "MP", into: "Marris Piper") { id } }',
      );
      await server.upload(id, 'mp/3/a.jpg', tray([20]));
      await server.graded(id);
      expect(await ranked()).toEqual(['Maris Piper 3']);
      await expect(plannedTrial(server, ['MP', 'Maris Piper'])).rejects.toThrow(/are one cultivar/);
      await server.ask('mutation { separateCultivar(synonym: "Marris Piper") { id } }');
      await server.ask(
        'mutation { mergeCultivars(name: "Marris Piper", into: "Maris Peer") { id } }',
      );
      expect(await ranked()).toEqual(['Maris Peer 1', 'Maris Piper 2']);
    });

    test("a lab's own protocol sets the grades, and an experiment keeps its version", async () => {
      const define = (limits) =>
        server.ask(
          `mutation { defineProtocol(protocol: { title: "Our scale", basedOn: "potato-late-blight", gradeLimits: [${limits}] }) { name version } }`,
        );
      await expect(define([10, 5, 100])).rejects.toThrow(/must rise/);
      const id = await server.create('Own scale', (await define([1, 50, 100])).defineProtocol.name);
      expect(await define([1, 5, 10, 100])).toEqual({
        defineProtocol: { name: 'lab-our-scale', version: 2 },
      });
      await server.upload(id, 'Cara/1/a.jpg', tray([30]));
      await server.graded(id);
      const { observations } = await server.ask(
        `{ observations(filter: { experimentIds: [${id}] }) { nodes { currentGrade { grade } } } }`,
      );
      expect(observations.nodes).toEqual([{ currentGrade: { grade: 1 } }]);
    });
  }),
);
