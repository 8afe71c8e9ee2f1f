import { join } from 'node:path';
import { randomLcg } from 'd3-random';
import { beforeAll, expect, test } from 'vitest';
import { cutOut, photograph, printed, trayWith, trueArea } from './support/bench.ts';
import { visit } from './support/browser.ts';
import { expectArchivesToRestore } from './support/data.ts';
import { folderOf } from './support/files.ts';
import { CHROMIUM, describeWith, PDFTOPPM } from './support/needs.ts';

/** Severity on day 5, most resistant first. */
const CULTIVARS = {
  Sarpo: 3,
  Alouette: 8,
  Żagiel: 13,
  Carolus: 19,
  Kondor: 25,
  Orla: 27,
  Setanta: 36,
  Nicola: 42,
  Cara: 48,
  Désirée: 55,
  Wilja: 62,
  Bintje: 70,
};
const GROWTH = { 3: 0.4, 5: 1 };
const LEAVES = 3;

// One trial from start to end: each test carries on from the one before.
describeWith('Chromium and pdftoppm on PATH', CHROMIUM && PDFTOPPM, 'a planned trial', () => {
  const here = visit();
  const { soon, link, button, ranking, saved } = here;
  const random = randomLcg(5);
  const between = (low, high) => low + (high - low) * random();
  const truth = new Map();
  let [page, server, layout, labels, sheets] = [];
  beforeAll(() => {
    ({ page, server } = here);
  });

  test('is planned in the dashboard, and its labels are printed', async () => {
    await page.goto(server.url);
    await page.getByLabel('Name').fill('Spring');
    await button('Create').click();
    await link('Plan the trial').click();
    await page.getByLabel(/paste names/).fill(Object.keys(CULTIVARS).sort().join('\n'));
    await button('Add these').click();
    await page.getByLabel('Role of Bintje').selectOption('Susceptible check');
    await page.getByLabel('Role of Sarpo').selectOption('Resistant check');
    await page.getByLabel(/Isolates/).fill('EU13, EU36');
    await page.getByLabel('A water mock').uncheck();
    await page.getByLabel('Leaves in each').fill(String(LEAVES));
    await page.getByLabel('Days to photograph').fill('3, 5');
    await page.getByLabel('Inoculated on').fill('2026-06-01');
    await page.getByLabel('Seed of the layout').fill('7');
    await page.getByText('72 labels, 216 leaves and 144 photos').waitFor();
    await page.getByText(/a cultivar at \d+% or less is told apart/).waitFor();
    await button('Save the plan').click();

    labels = cutOut(await printed(await saved(link('Download the PDF'))), 36);
    await page.getByLabel('Print').selectOption('Tray sheets, three rows');
    await page.getByLabel('Paper').selectOption('Letter');
    await page.getByLabel('Hide the cultivar').check();
    sheets = (await printed(await saved(link('Download the PDF')))).slice(12);
    ({ layout } = (
      await server.ask('{ experiment(id: 1) { plan { layout { cultivar isolate replicate } } } }')
    ).experiment.plan);
    expect([layout.length, sheets.length]).toEqual([72, 12]);
  });

  test('every leaf lands on its replicate and day, is followed, and is measured within 3%', {
    timeout: 400_000,
  }, async () => {
    const leavesOf = (at) =>
      Array.from({ length: LEAVES }, (_, leaf) => ({
        ...layout[at],
        seed: 7919 * (10 * at + leaf + 1),
        length: between(44, 50),
        final: CULTIVARS[layout[at].cultivar] * between(0.95, 1.05),
      }));
    const trays = [
      ...(await Promise.all(
        labels.map(async (label, at) => ({
          paper: await trayWith(label, LEAVES, 50 * at),
          rows: [[leavesOf(at), 42]],
        })),
      )),
      ...sheets.map((paper, at) => ({
        paper,
        rows: [0, 1, 2].map((row) => [leavesOf(36 + 3 * at + row), 40.5 + 63.3 * row]),
      })),
    ];
    const files = {};
    for (const [dpi, share] of Object.entries(GROWTH)) {
      for (const [at, { paper, rows }] of trays.entries()) {
        // By day 5 the trays have been handled: all leaves have shifted, and on some they changed places.
        const column = (leaf) => (dpi === '5' && at % 4 === 0 ? (leaf + 1) % LEAVES : leaf);
        const leaves = rows.flatMap(([own, y]) =>
          own.map((leaf, place) => ({
            ...leaf,
            dpi: Number(dpi),
            severity: share * leaf.final,
            x: 104 + 54 * column(place) + between(-4, 4),
            y: y + between(-2, 2),
            turn: between(-0.5, 0.5),
          })),
        );
        const camera = {
          degrees: between(0, 360),
          zoom: between(1, 1.25),
          lean: between(0, 12),
          takenAt: `2026-06-0${1 + Number(dpi)} 10:00:00`,
        };
        const shot = await photograph(paper, leaves, camera);
        const name = `DCIM/IMG_${Math.floor(between(1e5, 1e6))}.jpg`;
        files[name] = shot.jpeg;
        truth.set(name, shot.leaves);
      }
    }
    await link('Add photos').click();
    await page.getByLabel('Choose a folder').setInputFiles(join(await folderOf(files), 'DCIM'));
    await expect
      .poll(
        async () => {
          const { graded, failed } = await server.progress(1);
          return graded + failed + (await server.inbox(1)).length;
        },
        { timeout: 300_000, interval: 1000 },
      )
      .toBe(96);
    expect(await server.inbox(1)).toEqual([]);

    const { observations } = await server.ask(`{ observations(first: 1000) { nodes {
      dpi leafId image { path } replicate { block cultivar { name } inoculation { isolate { name } } }
      currentGrade { leafMm2 box { x y width height } } } } }`);
    const found = observations.nodes.map(
      ({ dpi, leafId, image, replicate, currentGrade: { box, leafMm2 } }) => {
        const real = truth
          .get(image.path)
          .find(
            ({ atX, atY }) =>
              Math.hypot(atX - box.x - box.width / 2, atY - box.y - box.height / 2) < 50,
          );
        expect([
          replicate.cultivar.name,
          replicate.inoculation.isolate.name,
          replicate.block,
          dpi,
        ]).toEqual([real.cultivar, real.isolate, real.replicate, real.dpi]);
        return { real, leafId, error: leafMm2 / trueArea(real) - 1 };
      },
    );
    expect(new Set(found.map(({ real }) => real)).size).toBe(432);
    expect([
      new Set(found.map(({ leafId }) => leafId)).size,
      new Set(found.map(({ real, leafId }) => `${real.seed} ${leafId}`)).size,
    ]).toEqual([216, 216]);
    expect(Math.max(...found.map(({ error }) => Math.abs(error)))).toBeLessThan(0.03);
  });

  test('it ranks as it was drawn, and the home page shows it complete with no alert', async () => {
    await link('Results').click();
    await soon(ranking).toEqual(Object.keys(CULTIVARS));
    await link('Experiments').click();
    await soon(() => page.getByRole('link', { name: /Planned photos/ }).textContent()).toMatch(
      /144 of 144/,
    );
    expect(await page.getByLabel('Alerts').count()).toBe(0);
  });

  test('a painted mask and an exclusion change the ranking and the history, until reverted', async () => {
    const open = async (cultivar) => {
      await page.goto(`${server.url}/experiment/leaves/?id=1&dpi=5&cultivar=${cultivar}`);
      await page.locator('.leaf-card').first().click();
    };
    await open('Kondor');
    await page.getByRole('button', { name: 'Paint' }).click();
    const painted = async () =>
      Number.parseFloat(await page.getByLabel('Severity as painted').textContent());
    const before = await painted();
    await page.getByLabel('Brush').fill('80');
    const { x, y, width, height } = await page.getByRole('img', { name: 'The mask' }).boundingBox();
    const sweep = async (share) => {
      await page.mouse.move(x + share * width, y + 2);
      await page.mouse.down();
      await page.mouse.move(x + share * width, y + height - 2, { steps: 3 });
      await page.mouse.up();
    };
    await sweep(0.5);
    expect(await painted()).toBeGreaterThan(before + 5);
    await button('Undo stroke').click();
    expect(await painted()).toBe(before);
    for (const share of [0.1, 0.3, 0.5, 0.7, 0.9]) await sweep(share);
    expect(await painted()).toBe(100);
    await button('Save').click();
    await page.getByText(/Painted: severity from 2\d\.\d% to 100\.0%/).waitFor();
    const places = async () =>
      (await ranking()).filter((name) => ['Kondor', 'Orla'].includes(name));
    await link('Spring').click();
    await soon(places).toEqual(['Orla', 'Kondor']);

    await open('Kondor');
    await page.getByLabel('Reason to leave it out').selectOption('Rot');
    await button('Exclude').click();
    await button('Include again').waitFor();
    await link('Spring').click();
    await soon(places).toEqual(['Kondor', 'Orla']);

    await link('History').click();
    const history = page.getByLabel('History').getByRole('listitem');
    await soon(async () => (await history.allTextContents()).slice(0, 2)).toEqual([
      expect.stringMatching(/^Excluded from day 5 on: Rot \(Kondor/),
      expect.stringMatching(/^Painted/),
    ]);
    await button('Revert', history.first()).click();
    await page.getByText(/reverted by/).waitFor();
    await link('Results').click();
    await soon(places).toEqual(['Orla', 'Kondor']);
  });

  test('one key accepts a leaf and shows the next, and another undoes that', async () => {
    const reviewed = async () =>
      (await server.ask('{ experiment(id: 1) { monitor { reviewed } } }')).experiment.monitor
        .reviewed;
    const shown = () =>
      page.getByRole('img', { name: 'The leaf' }).locator('image').getAttribute('href');
    await link('Review').click();
    const [pictures, before] = [[await shown()], await reviewed()];
    for (const key of ['a', 'a', '2']) {
      await page.keyboard.press(key);
      pictures.push(await shown());
    }
    expect(new Set(pictures).size).toBe(4);
    await soon(reviewed).toBe(before + 3);
    await page.keyboard.press('u');
    await soon(shown).toBe(pictures[2]);
    expect(await reviewed()).toBe(before + 2);
  });

  test('a blind sample shows the agreement, and the results say so', async () => {
    await link('Results').click();
    await link('Check it').click();
    await page.getByLabel('Leaves', { exact: true }).fill('10');
    await button('Draw a sample').click();
    for (let leaf = 1; leaf <= 10; leaf++) {
      await page.getByText(`Leaf ${leaf} of 10`).waitFor();
      await page.getByLabel('Diseased area').fill(String(9 * leaf));
      await page.keyboard.press('Enter');
    }
    await soon(() => here.figure('Model against eye').locator('circle').count()).toBe(10);
    await link('Results').click();
    await page.getByText(/was checked against .* blind scores of 10 leaves/).waitFor();
  });

  test('once signed off, it cannot be changed', async () => {
    await link('Settings').click();
    await button('Sign off and lock').click();
    await page.getByText(/^Signed off by/).waitFor();
    await link('Review').click();
    await page.getByText('Nothing can be changed here').waitFor();
  });

  test('all of it goes through an archive unchanged', () => expectArchivesToRestore(here.server));
});
