import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { serve } from './support/command.ts';
import { folderOf } from './support/files.ts';
import { CHROMIUM, describeWith } from './support/needs.ts';
import { emailOf, PASSWORD, withToken } from './support/people.ts';

describeWith('Chromium on PATH, or CHROMIUM_PATH', CHROMIUM, 'accounts in the dashboard', () => {
  let [server, browser, admin, guest] = [];
  const faults = [];
  async function newPage(width) {
    const page = await browser.newPage({ viewport: { width, height: 800 } });
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('dialog', (dialog) => dialog.accept());
    return page;
  }
  beforeAll(async () => {
    [server, browser] = await Promise.all([
      serve(await folderOf()),
      chromium.launch({ executablePath: CHROMIUM }),
    ]);
    [admin, guest] = [await newPage(1280), await newPage(390)];
  });
  afterAll(async () => {
    await Promise.all([browser.close(), server.stop()]);
    expect(faults).toEqual([]);
  });

  const click = (page, name) => page.getByRole('button', { name, exact: true }).click();
  async function enter(page, fields, button) {
    for (const [label, value] of Object.entries(fields)) await page.getByLabel(label).fill(value);
    await click(page, button);
  }
  async function accept(page, link, name) {
    await page.goto(link);
    const fields = { 'Your name': name, Email: emailOf(name), Password: PASSWORD };
    await enter(page, fields, 'Create my account');
    await click(page, name);
  }

  test('the first visitor is sent to the printed link, and then invites a colleague', async () => {
    await admin.goto(server.url);
    await admin.getByText('There is no admin yet').waitFor();
    await accept(admin, /http\S+#\S+/.exec(server.output())[0], 'Ada');
    await admin.getByRole('link', { name: 'People' }).click();
    await click(admin, 'Make a link');
    await accept(guest, await admin.getByLabel('Invitation link').inputValue(), 'Bo');
    const menu = guest.getByRole('navigation', { name: 'Your account' });
    expect(await menu.getByRole('link').allTextContents()).toEqual(['Password and tokens']);
  });

  test('a token that is made on the account page works until it is revoked', async () => {
    await guest.getByRole('link', { name: 'Password and tokens' }).click();
    await enter(guest, { 'What it is for': 'R' }, 'Make a token');
    const client = withToken(server.url, await guest.getByLabel('New token').inputValue());
    expect((await client.ask('{ me { name readOnly } }')).me).toEqual({
      name: 'Bo',
      readOnly: true,
    });
    await click(guest, 'Revoke');
    await guest.getByLabel('New token').waitFor({ state: 'detached' });
    expect((await client.fetch('/files/images/1/original')).status).toBe(401);
  });

  test('an experiment is limited to members, and signing in returns to the page', async () => {
    const settings = `${server.url}/experiment/settings/?id=${await server.create('Secret')}`;
    await admin.goto(settings);
    await admin.getByLabel('Limit it to named members').check();
    await click(admin, 'Save access');
    await admin.getByText('Only the admins.').waitFor();

    await click(guest, 'Bo');
    await click(guest, 'Sign out');
    await guest.waitForURL(/sign-in/);
    await guest.goto(settings);
    await enter(guest, { Email: emailOf('Bo'), Password: 'a wrong one' }, 'Sign in');
    await guest.getByText('The email or password is wrong.').waitFor();
    await enter(guest, { Password: PASSWORD }, 'Sign in');
    await guest.getByText('There is no such experiment').waitFor();
    expect(guest.url()).toBe(settings);

    await admin.getByLabel('Bo (viewer)').check();
    await click(admin, 'Save access');
    await admin.getByText('Only Bo and the admins.').waitFor();
    await guest.reload();
    await guest.getByRole('heading', { name: 'Secret' }).waitFor();
  });
});
