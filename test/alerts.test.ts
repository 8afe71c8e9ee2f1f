import { once } from 'node:events';
import { createServer } from 'node:http';
import { json, text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { serve } from './support/command.ts';
import { folderOf } from './support/files.ts';
import { describeWith, PDFTOPPM } from './support/needs.ts';
import { plannedTrial } from './support/planned.ts';

const SOUND = { Cara: 60, Sarpo: 3, Orla: 25, Kondor: 40 };
const CULTIVARS = ['Cara:SUSCEPTIBLE', 'Sarpo:RESISTANT', 'Orla', 'Kondor'];

describeWith('pdftoppm on PATH', PDFTOPPM, 'alerts', () => {
  const [posted, mailed] = [[], []];
  const webhook = createServer(async (request, response) =>
    response.end(String(posted.push(await json(request)))),
  );
  const smtp = new SMTPServer({
    authOptional: true,
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    onData: (stream, _, done) => text(stream).then((mail) => done(null, String(mailed.push(mail)))),
  });
  let server;
  beforeAll(async () => {
    await Promise.all(
      [webhook, smtp.server].map((own) => once(own.listen(0, '127.0.0.1'), 'listening')),
    );
    vi.stubEnv('LEAFGRADE_ALERT_WEBHOOK', `http://127.0.0.1:${webhook.address().port}`);
    vi.stubEnv('LEAFGRADE_ALERT_SMTP', `smtp://127.0.0.1:${smtp.server.address().port}`);
    vi.stubEnv('LEAFGRADE_ALERT_TO', 'pi@lab.invalid');
    vi.stubEnv('LEAFGRADE_ALERT_FROM', 'leafgrade@lab.invalid');
    server = await serve(await folderOf());
  });
  afterAll(async () => {
    await server.stop();
    webhook.close();
    smtp.close();
  });

  /** Each trial has an isolate of its own, and so no history, unless one is given. */
  async function run(isolate, severityOf, { days = [5], dpi = 5 } = {}) {
    const trial = await plannedTrial(server, CULTIVARS, {
      isolates: [isolate],
      mock: true,
      replicates: 3,
      leaves: 1,
      days,
    });
    for (const [at, place] of trial.layout.entries()) {
      const usual = place.isolate === 'mock' ? 0 : SOUND[place.cultivar];
      const severity = (severityOf(place) ?? usual) * (0.92 + 0.04 * (at % 5));
      await server.upload(trial.id, `${at}.jpg`, trial.shoot(place, [severity], { dpi }));
    }
    await server.graded(trial.id);
    return {
      ...trial,
      ...(await trial.ask('monitor { alerts { key code message href } }')).monitor,
    };
  }
  const codes = ({ alerts }) => alerts.map(({ code }) => code);

  test('a sound trial raises none, and a cultivar far from it in the next raises one', async () => {
    expect((await run('EU13', () => null)).alerts).toEqual([]);
    const { alerts } = await run('EU13', ({ cultivar }) => (cultivar === 'Kondor' ? 2 : null));
    expect(alerts).toMatchObject([{ code: 'FAR_FROM_HISTORY', href: '/cultivar/?name=Kondor' }]);
  });

  test('a failed inoculum is told before the last day, which is then overdue', async () => {
    const trial = await run('Dead', () => 0, { days: [3, 5], dpi: 3 });
    expect(codes(trial)).toEqual(['CHECK_NOT_DISEASED', 'PHOTOS_OVERDUE']);
    expect(trial.alerts[0].href).toMatch(/leaves.*cultivar=Cara.*dpi=3/);
  });

  test('a swapped label names both trays', async () => {
    const swap = { Cara: SOUND.Orla, Orla: SOUND.Cara };
    const { alerts } = await run('Swapped', ({ cultivar, replicate, isolate }) =>
      replicate === '2' && isolate !== 'mock' ? swap[cultivar] : null,
    );
    expect(
      alerts
        .map(({ message }) =>
          /^(\w+), replicate 2.*swapped with that of (\w+), replicate 2/.exec(message)?.slice(1),
        )
        .sort(),
    ).toEqual([
      ['Cara', 'Orla'],
      ['Orla', 'Cara'],
    ]);
  });

  test('a diseased mock and resistant check each raise theirs, which go out once and can be dismissed', async () => {
    const trial = await run('Dirty', ({ isolate, cultivar }) =>
      isolate === 'mock' || cultivar === 'Sarpo' ? 20 : null,
    );
    expect(codes(trial)).toEqual(['RESISTANT_CHECK_DISEASED', 'MOCK_DISEASED']);
    const sent = () => [
      posted
        .flatMap(({ alerts }) => alerts)
        .filter(({ code }) => code === 'mock-diseased')
        .map(({ url }) => url),
      mailed.filter((mail) => mail.includes('The mock has')).length,
    ];
    await expect.poll(sent, { timeout: 30_000 }).toEqual([[server.url + trial.alerts[1].href], 1]);
    const { dismissAlert } = await server.ask(
      `mutation ($key: String!) { dismissAlert(experimentId: ${trial.id}, key: $key) { alerts { dismissedBy } } }`,
      trial.alerts[0],
    );
    expect(dismissAlert.alerts).toEqual([
      { dismissedBy: expect.any(String) },
      { dismissedBy: null },
    ]);
    await trial.send(Buffer.from('not a photo'));
    await expect
      .poll(() => posted.at(-1).alerts.map(({ code }) => code), { timeout: 30_000 })
      .toEqual(['photos-poor']);
    expect(sent()[1]).toBe(1);
  });
});
