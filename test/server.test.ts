import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { inflateRawSync } from 'node:zlib';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { leafgrade, serve } from './support/command.ts';
import { onBothDatabases } from './support/databases.ts';
import { cutOff, folderOf, tray } from './support/files.ts';

onBothDatabases((newDatabase) => {
  let [server, data, databaseUrl] = [];
  beforeAll(async () => {
    // A dot in the path, as in the default ~/.leafgrade, trips file servers up.
    [data, databaseUrl] = [join(await folderOf(), '.leafgrade'), await newDatabase()];
    server = await serve(data, databaseUrl);
  });
  afterAll(async () => expect(await server.stop()).toBe(0));

  const leavesOf = async (id, fields) =>
    (
      await server.ask(
        `{ observations(filter: { experimentIds: [${id}] }) { nodes { ${fields} } } }`,
      )
    ).observations.nodes;
  const download = async (path) => Buffer.from(await (await server.fetch(path)).arrayBuffer());

  test('it listens on loopback, and answers to no other name', async () => {
    expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    const status = (host) =>
      new Promise((resolve) =>
        request(`${server.url}/healthz`, { headers: { host } }, (reply) =>
          resolve(reply.resume().statusCode),
        ).end(),
      );
    expect([await status('localhost'), await status('rebound.example')]).toEqual([200, 403]);
  });

  test('a second server on the same folder is refused', async () => {
    const { code, stderr } = await leafgrade(['serve', '--port', '0', '--data', data], databaseUrl);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/Another leafgrade is using/)]);
  });

  test('lists are paged connections', async () => {
    for (const name of ['A', 'B', 'C']) await server.create(`Page ${name}`);
    const page = async (after) =>
      (
        await server.ask(
          'query ($after: String) { experiments(first: 2, after: $after) { nodes { name } pageInfo { endCursor } } }',
          { after },
        )
      ).experiments;
    const first = await page(null);
    await server.create('Page D');
    expect(
      [...first.nodes, (await page(first.pageInfo.endCursor)).nodes[0]].map(({ name }) => name),
    ).toEqual(['Page C', 'Page B', 'Page A']);
  });

  test('mistakes have a code and a plain message', async () => {
    await server.create('Taken');
    const error = async (query) => (await server.post(query)).errors[0];
    expect(await error('mutation { createExperiment(name: " taken") { id } }')).toMatchObject({
      extensions: { code: 'CONFLICT' },
    });
    expect(await error('mutation { createExperiment(name: " ") { id } }')).toMatchObject({
      message: 'The experiment name is empty.',
    });
    expect(await error('{ analysis(experimentIds: [999]) { headline } }')).toMatchObject({
      extensions: { code: 'NOT_FOUND' },
    });
    const deep = `{ experiments { nodes { ${'entries { nodes { experiment { '.repeat(5)} id ${'} } } '.repeat(5)} } } }`;
    expect((await error(deep)).message).toMatch(/depth limit/);
  });

  test('an upload is graded, and its leaves come with masks and pictures', async () => {
    const [id, photo] = [await server.create('One tray'), await tray([0, 35], { labelMm: 25 })];
    expect(
      await server.upload(id, 'Spring/Cara/Rep 1/a.jpg', photo, { dpi: '5', isolate: 'EU36' }),
    ).toMatchObject({ status: 201 });
    await server.graded(id);
    const [healthy, blighted] = await leavesOf(
      id,
      `position dpi replicate { block cultivar { name } inoculation { isolate { name } } } image { originalUrl previewUrl scaleSource }
       currentGrade { grade source diagnosis heatMapUrl lesionMm2 lesions { areaMm2 } mask { width height cells pictureUrl } }`,
    );
    expect(healthy).toMatchObject({
      position: 1,
      dpi: 5,
      currentGrade: { grade: 0, source: 'MODEL', lesionMm2: 0 },
    });
    expect(blighted).toMatchObject({
      replicate: {
        block: '1',
        cultivar: { name: 'Cara' },
        inoculation: { isolate: { name: 'EU36' } },
      },
      image: { scaleSource: 'LABEL' },
      currentGrade: { grade: 3, diagnosis: 'late-blight' },
    });
    const { mask, heatMapUrl } = blighted.currentGrade;
    expect(inflateRawSync(Buffer.from(mask.cells, 'base64'))).toHaveLength(
      mask.width * mask.height,
    );
    expect((await download(blighted.image.originalUrl)).equals(photo)).toBe(true);
    const formats = [mask.pictureUrl, blighted.image.previewUrl, heatMapUrl].map(
      async (url) => (await sharp(await download(url)).metadata()).format,
    );
    expect(await Promise.all(formats)).toEqual(['jpeg', 'jpeg', 'png']);
  });

  test('a photo is stored once and counted once', async () => {
    const [id, other, photo] = [
      await server.create('Twice'),
      await server.create('Elsewhere'),
      await tray([20]),
    ];
    const sent = await Promise.all([1, 2, 3].map(() => server.upload(id, 'Cara/1/a.jpg', photo)));
    expect(sent.map(({ status }) => status).sort()).toEqual([200, 200, 201]);
    expect(await server.upload(id, 'Sarpo/1/b.jpg', photo)).toMatchObject({
      status: 409,
      errors: [{ message: expect.stringMatching(/already here as Cara\/1\/a.jpg/) }],
    });
    expect(await server.upload(other, 'Cara/1/a.jpg', photo)).toMatchObject({ status: 201 });
    await server.graded(id);
    expect(await leavesOf(id, 'id')).toHaveLength(1);
    const sha256 = createHash('sha256').update(photo).digest('hex');
    expect(
      readdirSync(join(data, 'files'), { recursive: true }).filter((path) => path.endsWith(sha256)),
    ).toHaveLength(1);

    await server.ask(`mutation { setImageWithdrawn(id: ${sent[0].id}, withdrawn: true) { id } }`);
    await server.upload(id, 'Sarpo/1/b.jpg', photo);
    await server.graded(id);
    expect(await leavesOf(id, 'replicate { cultivar { name } }')).toEqual([
      { replicate: { cultivar: { name: 'Sarpo' } } },
    ]);
  });

  test('a misplaced photo is moved, with its corrections', async () => {
    const [id, photo] = [await server.create('Moved'), await tray([20])];
    await server.upload(id, 'Carra/1/a.jpg', photo);
    await server.graded(id);
    const [leaf] = await leavesOf(id, 'id');
    await server.ask(
      `mutation { excludeLeaf(leaf: { id: ${leaf.id}, version: 1 }, reason: ROT) { id } }`,
    );
    expect((await server.upload(id, 'Cara/1/a.jpg', photo, { dpi: 5 })).errors[0].message).toMatch(
      /Carra, replicate 1, no day/,
    );
    expect(await server.upload(id, 'Cara/1/a.jpg', photo, { dpi: 5, move: true })).toMatchObject({
      outcome: 'moved',
    });
    expect(await leavesOf(id, 'dpi exclusion { reason } replicate { cultivar { name } }')).toEqual([
      { dpi: 5, exclusion: { reason: 'ROT' }, replicate: { cultivar: { name: 'Cara' } } },
    ]);
    expect(await server.progress(id)).toEqual({ queued: 0, graded: 1, failed: 0 });
    expect(
      (await server.ask(`{ experiment(id: ${id}) { entries { totalCount } } }`)).experiment.entries
        .totalCount,
    ).toBe(1);
  });

  test('what would be averaged in by mistake waits in the inbox', async () => {
    const [id, photo] = [await server.create('Mistakes'), await tray([20, 5])];
    const uploads = [
      ['EU13/Mira/1/a.jpg', photo],
      ['Mira/Rep 1/b.jpg', tray([20])],
      ['EU13/Mira/1/b.jpg', tray([20, 30, 40])],
      ['EU36/Mira/1/c.jpg', tray([20])],
      ['EU13/Mira/1/a.jpg', sharp(photo).jpeg({ quality: 70 }).toBuffer()],
      ['Mock/2/a.jpg', tray([0])],
      ['a.jpg', tray([20])],
    ];
    for (const [path, bytes] of uploads) {
      await server.upload(id, path, bytes);
      await server.graded(id);
    }
    expect((await server.inbox(id)).map(({ message }) => message)).toEqual(
      [/averaged with EU13/, /shows the same leaves/, /water control/, /CULTIVAR\/REPLICATE/].map(
        (reason) => expect.stringMatching(reason),
      ),
    );
    expect(await leavesOf(id, 'id')).toHaveLength(6);
  });

  test('bad files get a message each, and the rest are graded', async () => {
    const id = await server.create('Mixed');
    const files = {
      'text.jpg': 'hello',
      'cut.jpg': cutOff(tray([10])),
      'empty.jpg': tray([]),
      'good.jpg': tray([10]),
    };
    for (const [name, bytes] of Object.entries(files))
      await server.upload(id, `Cara/1/${name}`, bytes);
    await server.graded(id);
    const { experiment } = await server.ask(
      `{ experiment(id: ${id}) { images { nodes { state message leafCount } } } }`,
    );
    expect(experiment.images.nodes).toEqual([
      { state: 'FAILED', leafCount: 0, message: expect.stringMatching(/not a JPEG/) },
      { state: 'FAILED', leafCount: 0, message: expect.stringMatching(/cut off/) },
      { state: 'GRADED', leafCount: 0, message: expect.stringMatching(/No leaf/) },
      { state: 'GRADED', leafCount: 1, message: null },
    ]);
    await server.upload(id, 'Cara/1/cut.jpg', tray([10]));
    await server.graded(id);
    expect(await server.progress(id)).toEqual({ queued: 0, graded: 3, failed: 1 });
  });

  test.each([
    ['a.jpg', { pattern: '{name}' }, /has no {name}/],
    ['Cara/1/a.jpg', { date: '2027-02-30' }, /not a date/],
    ['Cara/1/a.jpg', { dpi: 'five' }, /whole number/],
    ['Day 3/Cara/1/a.jpg', { dpi: '5' }, /says day 3/],
  ])('an upload of %s with %o is refused', async (path, details, reason) => {
    const id = await server.create(`Refused ${reason}`);
    expect(await server.upload(id, path, 'x', details)).toMatchObject({
      status: 400,
      errors: [{ message: expect.stringMatching(reason) }],
    });
  });

  test('a deleted experiment is gone until it is restored', async () => {
    const id = await server.create('Deleted');
    await server.upload(id, 'Cara/1/a.jpg', tray([20]));
    await server.graded(id);
    await server.ask(`mutation { deleteExperiment(id: ${id}) { id } }`);
    expect([
      await server.ask(`{ experiment(id: ${id}) { id } }`),
      await leavesOf(id, 'id'),
    ]).toEqual([{ experiment: null }, []]);
    await server.ask(`mutation { restoreExperiment(id: ${id}) { id } }`);
    expect(await leavesOf(id, 'id')).toHaveLength(1);
  });
});
