import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { chromium } from 'playwright-core';
import sharp from 'sharp';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { leafgrade, serve } from './support/command.ts';
import { cutOff, folderOf, tray } from './support/files.ts';
import { CHROMIUM, describeWith } from './support/needs.ts';

const HOSTILE = '=<img src=x onerror=alert(1)>';

// One person's visit: each test carries on from the one before.
describeWith('Chromium on PATH, or CHROMIUM_PATH', CHROMIUM, 'the dashboard', () => {
  let [server, browser, page, data] = [];
  const faults = [];
  beforeAll(async () => {
    data = await folderOf();
    [server, browser] = await Promise.all([
      serve(data),
      chromium.launch({ executablePath: CHROMIUM }),
    ]);
    page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
    page.setDefaultTimeout(60_000);
    await server.signIn(page);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
      'request',
      (request) =>
        /^http/.test(request.url()) &&
        !request.url().startsWith(server.url) &&
        faults.push(request.url()),
    );
  });
  afterEach(() => expect(faults.splice(0)).toEqual([]));
  afterAll(() => Promise.all([browser.close(), server.stop()]));

  const soon = (read) => expect.poll(read, { timeout: 90_000, interval: 200 });
  const link = (name) => page.getByRole('link', { name, exact: true });
  const button = (name, within = page) => within.getByRole('button', { name, exact: true });
  const figure = (name) => page.getByRole('figure', { name });
  const ranking = () => figure('Ranking').locator('.row-name').allTextContents();
  const headline = () => page.locator('.headline').allTextContents();
  async function saved(control) {
    const [download] = await Promise.all([page.waitForEvent('download'), control.click()]);
    return readFileSync(await download.path());
  }

  test('a dropped folder becomes a ranking, with a line for each bad file', async () => {
    const folder = await folderOf({
      'Trial/Cara/1/a.jpg': tray([60, 66]),
      'Trial/Cara/2/a.jpg': tray([58, 63]),
      'Trial/Cara/3/a.jpg': tray([64, 70]),
      'Trial/Sarpo/1/a.jpg': tray([4, 8]),
      'Trial/Sarpo/2/a.jpg': tray([5, 7]),
      'Trial/Sarpo/3/a.jpg': tray([9, 6]),
      // Its leaves average less than Kondor's, but its replicates more.
      'Trial/Uneven/1/a.jpg': tray([15, 15, 15, 15, 15, 15]),
      'Trial/Uneven/2/a.jpg': tray([45]),
      'Trial/Uneven/3/a.jpg': tray([45]),
      'Trial/Kondor/1/a.jpg': tray([26, 28]),
      'Trial/Kondor/2/a.jpg': tray([26, 28]),
      'Trial/Kondor/3/a.jpg': tray([26, 28]),
      'Trial/Kondor/3/text.jpg': 'not a photo',
      'Trial/Kondor/3/cut.jpg': cutOff(tray([50])),
      'Trial/Kondor/3/bare.jpg': tray([]),
      'Trial/Kondor/3/Thumbs.db': '',
      'Trial/loose.jpg': tray([50]),
    });
    await page.goto(server.url);
    await button('Open the example trial').waitFor();
    await page.getByLabel('Name').fill(HOSTILE);
    await button('Create').click();

    await page.getByText('Drop a folder of photos here').waitFor();
    const { x, y } = await page.getByText('Drop a folder of photos here').boundingBox();
    const devtools = await page.context().newCDPSession(page);
    for (const type of ['dragEnter', 'dragOver', 'drop']) {
      await devtools.send('Input.dispatchDragEvent', {
        type,
        x,
        y,
        data: { items: [], files: [join(folder, 'Trial')], dragOperationsMask: 1 },
      });
    }
    await page.getByRole('progressbar').waitFor();
    await page.getByRole('progressbar').waitFor({ state: 'detached' });
    await soon(ranking).toEqual(['Sarpo', 'Kondor', 'Uneven', 'Cara']);
    const problems = page.getByLabel('Files with problems').getByRole('listitem');
    await soon(async () => (await problems.allTextContents()).sort()).toEqual(
      [/bare.jpg: No leaf/, /cut.jpg: .*cut off/, /text.jpg: .*not a JPEG/].map((line) =>
        expect.stringMatching(line),
      ),
    );
    await link('Inbox (1)').waitFor();
    expect(await page.getByRole('heading', { level: 1 }).textContent()).toBe(HOSTILE);
  });

  test('marking a check gives verdicts, and the selection exports as text', async () => {
    await link('Mark the checks').click();
    await page.getByLabel('Role of Cara').selectOption('Susceptible check');
    await page.getByLabel('Decision on Sarpo').selectOption('Advance');
    await page.getByLabel('Note on Sarpo').fill('=1+1');
    await page.keyboard.press('Enter');
    await soon(async () => String(await saved(button('Export the list')))).toMatch(
      /Sarpo,advance,"'=1\+1".*More resistant,Cara/,
    );
    await link('Results').click();
    await soon(headline).toEqual([
      expect.stringMatching(/^Of 3 cultivars, \d (is|are) more resistant than Cara/),
    ]);
  });

  test('every chart saves as SVG, PNG and CSV, and the analysis as R', async () => {
    for (const name of ['Ranking', 'Severity of each leaf', 'Grades']) {
      const svg = await saved(button('SVG', figure(name)));
      expect([String(svg).includes('Sarpo'), String(svg).includes('var(')]).toEqual([true, false]);
      const png = sharp(await saved(button('PNG', figure(name))));
      expect((await png.metadata()).width).toBe(3 * (await sharp(svg).metadata()).width);
      expect((await png.stats()).channels[0].stdev).toBeGreaterThan(5);
      expect(String(await saved(button('CSV', figure(name))))).toMatch(/cultivar.*Sarpo/s);
    }
    expect(strFromU8(unzipSync(await saved(button('Reproduce in R')))['reproduce.R'])).toMatch(
      /emmeans/,
    );
  });

  test('two cultivars show side by side', async () => {
    for (const name of ['Sarpo', 'Cara']) await page.getByLabel(`Tick ${name}`).click();
    await link('Compare 2 side by side').click();
    await soon(headline).toEqual(['Sarpo is more resistant than Cara.']);
    await soon(() => page.locator('.leaf-card').count()).toBe(8);
  });

  test('a number leads to its leaves, whose outlines and lesions switch off', async () => {
    await figure('Ranking').getByRole('link', { name: 'Sarpo: see the leaves' }).click();
    const drawn = async () => [
      await page.locator('.outline').count(),
      await page.locator('.lesion').count(),
    ];
    await soon(drawn).toEqual([6, 6]);
    await page.getByLabel('Lesions').click();
    await soon(drawn).toEqual([6, 0]);
    await page.getByLabel('Outlines').click();
    await page.reload();
    await page.getByText('6 leaves').waitFor();
    expect(await drawn()).toEqual([0, 0]);
  });

  test('a line on a ruler gives areas in mm², and an exclusion reaches the report', async () => {
    await page.locator('.leaf-card').first().click();
    await page.getByLabel('Reason to leave it out').selectOption('Missed droplet');
    await button('Exclude').click();
    await button('Include again').waitFor();
    await page.getByRole('link', { name: /a\.jpg/ }).click();
    await button('Set the scale from a ruler').click();
    const { x, y, width } = await page.getByRole('img', { name: 'The photo' }).boundingBox();
    await page.mouse.move(x + width / 4, y + 40);
    await page.mouse.down();
    await page.mouse.move(x + (3 * width) / 4, y + 40);
    await page.mouse.up();
    await page.getByLabel(/Length of the line/).fill('100');
    await button('Save the scale').click();
    await page.getByText('3.34 px/mm, from a line drawn on a ruler').waitFor();
    await page.locator('.leaf-card').first().click();
    await page.getByRole('cell', { name: /mm²/ }).first().waitFor();

    await page.goto(`${server.url}/experiment/report/?id=1`);
    await page.getByText(/Trial\/Sarpo\/\d\/a.jpg, leaf 1\): Missed droplet/).waitFor();
    expect(await page.getByRole('article').textContent()).toMatch(
      /potato-late-blight, version 1, by model [0-9a-f]{12}.*1 excluded/,
    );
    await link('Sarpo').click();
    await soon(headline).toEqual(['Sarpo was more resistant than the check in 1 experiment.']);
  });

  test('a chosen folder adds an isolate, and a heat map appears', async () => {
    const folder = await folderOf({
      'Cara/1/a.jpg': tray([50]),
      'Cara/2/a.jpg': tray([55]),
      'Sarpo/1/a.jpg': tray([40]),
      'Sarpo/2/a.jpg': tray([44]),
    });
    await page.goto(`${server.url}/experiment/photos/?id=1`);
    await page.getByLabel(/Isolate/).fill('EU41');
    await page.getByLabel('Choose a folder').setInputFiles(folder);
    await link('Results').click();
    await soon(() => figure('Cultivar × isolate').getByRole('link', { name: /EU41/ }).count()).toBe(
      2,
    );
  });

  test('the example trial is marked as generated, and ranks as it was drawn', async () => {
    const { stdout } = await leafgrade(['demo', '--data', data]);
    await page.goto(/http:\S+/.exec(stdout)[0]);
    await page.getByText('Generated: these trays were drawn by code').waitFor();
    await soon(ranking).toEqual([
      'Juniper',
      'Birch',
      'Willow',
      'Hazel',
      'Rowan',
      'Larch',
      'Cedar',
      'Aspen',
    ]);
    await soon(() => figure('Disease progress').locator('.recharts-line').count()).toBe(8);
  });

  test('the explorer runs a query with no network', async () => {
    await page.goto(`${server.url}/graphql`);
    await page.locator('.monaco-editor').getByText('headline').waitFor();
    await page.locator('.monaco-editor').getByText('headline').click();
    await page.keyboard.press('Control+Enter');
    await soon(() => page.locator('.explorer').textContent()).toMatch(/Example.trial/);
  });
});
