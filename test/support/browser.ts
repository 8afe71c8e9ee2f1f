import { readFileSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { serve } from './command.ts';
import { folderOf } from './files.ts';
import { CHROMIUM } from './needs.ts';

/** A server and a page for a suite, which fails on a script error or a request to anywhere else. */
export function visit() {
  const faults = [];
  const here = {
    soon: (read) => expect.poll(read, { timeout: 90_000, interval: 200 }),
    link: (name) => here.page.getByRole('link', { name, exact: true }),
    button: (name, within = here.page) => within.getByRole('button', { name, exact: true }),
    figure: (name) => here.page.getByRole('figure', { name }),
    ranking: () => here.figure('Ranking').locator('.row-name').allTextContents(),
    headline: () => here.page.locator('.headline').allTextContents(),
    async saved(control) {
      const [download] = await Promise.all([here.page.waitForEvent('download'), control.click()]);
      return readFileSync(await download.path());
    },
  };
  beforeAll(async () => {
    here.data = await folderOf();
    [here.server, here.browser] = await Promise.all([
      serve(here.data),
      chromium.launch({ executablePath: CHROMIUM }),
    ]);
    here.page = await here.browser.newPage({ viewport: { width: 1280, height: 900 } });
    here.page.setDefaultTimeout(60_000);
    await here.server.signIn(here.page);
    here.page.on('pageerror', (error) => faults.push(error.message));
    here.page.on('request', (request) => {
      if (/^http/.test(request.url()) && !request.url().startsWith(here.server.url))
        faults.push(request.url());
    });
  });
  afterEach(() => expect(faults.splice(0)).toEqual([]));
  afterAll(() => Promise.all([here.browser.close(), here.server.stop()]));
  return here;
}
