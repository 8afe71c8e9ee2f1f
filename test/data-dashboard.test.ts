import { execFile, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { simulatedScores } from '../bench/data/scores.ts';
import { visit } from './support/browser.ts';
import { csvRows, put } from './support/data.ts';
import { folderOf } from './support/files.ts';
import { CHROMIUM, describeWith } from './support/needs.ts';

const works = (program, ...args) => spawnSync(program, args).status === 0;

describeWith('Chromium', CHROMIUM, 'the Data page', () => {
  const here = visit();
  const { soon, button, link, saved } = here;
  const choose = (text) =>
    here.page
      .getByLabel(/^Choose/)
      .setInputFiles({ name: 'alt.csv', mimeType: 'text/csv', buffer: Buffer.from(text) });
  const downloaded = async () =>
    csvRows(`${await saved(link('CSV'))}`).map(
      (row) => `${row.cultivar} ${row.dpi} ${row.severity_percent}`,
    );

  test('a table is mapped, corrected, imported, kept in a snapshot and undone', async () => {
    const { page, server } = here;
    await page.goto(`${server.url}/experiment/data/?id=${await server.create('Old scores')}`);
    await choose('Sorte;Rep;3 dai;5 dai\nCara;1;0;viel\nBintje;1;12,5;40');
    await page.getByText('no column for the cultivar').waitFor();
    await page.getByLabel('Column A').selectOption('cultivar');
    await soon(() => page.getByRole('table').locator('tbody td').allTextContents()).toEqual([
      '2',
      'D 5 dai',
      '"viel" is not a number',
    ]);
    expect(await button('Import').isDisabled()).toBe(true);

    await choose('Sorte;Rep;3 dai;5 dai\nCara;1;0;.\nBintje;1;12,5;40');
    await button('Import 3 scores').click();
    await page.getByText('Imported 3 scores.').waitFor();
    const rows = ['Cara 3 0', 'Cara 5 ', 'Bintje 3 12.5', 'Bintje 5 40'];
    expect(await downloaded()).toEqual(rows);

    await page.getByLabel('Name').fill('Paper');
    await button('Take a snapshot').click();
    await button('Use for downloads').waitFor();
    page.once('dialog', (dialog) => dialog.accept());
    await button('Undo').click();
    await page.getByText('undone by').waitFor();
    expect(await downloaded()).toEqual([]);
    await button('Use for downloads').click();
    await page.getByText('In downloads and code').waitFor();
    expect(await downloaded()).toEqual(rows);
  });

  const RUNS = {
    R: [
      'Rscript',
      () => works('Rscript', '-e', 'library(httr2); library(jsonlite)'),
      'cat("rows", nrow(leaves), sum(leaves$dpi))',
    ],
    Python: [
      'python3',
      () => works('python3', '-c', 'import pandas, requests'),
      'print("rows", len(leaves), leaves.dpi.sum())',
    ],
    curl: [
      'bash',
      () => works('jq', '--version') && works('curl', '--version'),
      `jq -rs '"rows \\(length) \\(map(.dpi) | add)"' leaves.jsonl`,
    ],
  };
  let large;

  test.for(Object.keys(RUNS))(
    'the %s code pages through all rows of a snapshot',
    async (language, context) => {
      const [program, isThere, count] = RUNS[language];
      if (!process.env.CI && !isThere()) context.skip(`${program} or its packages are absent`);
      const { page, server } = here;
      const snapshot = `Ola's "final" $1`;
      if (!large) {
        large = await server.create('Large');
        await put(server, 'scores', simulatedScores(120), { experimentId: large });
        await server.ask(
          `mutation ($snapshot: String!) { takeSnapshot(experimentId: ${large}, name: $snapshot) { name } }`,
          { snapshot },
        );
        await put(server, 'scores', simulatedScores(1, 7), { experimentId: large });
      }
      await page.goto(
        `${server.url}/experiment/data/?${new URLSearchParams({ id: large, language, snapshot })}`,
      );
      const cwd = await folderOf();
      writeFileSync(
        join(cwd, 'code'),
        `${await page.getByLabel(`${language} code`).inputValue()}\n${count}\n`,
      );
      const env = {
        ...process.env,
        LEAFGRADE_TOKEN: readFileSync(join(here.data, 'admin-token'), 'utf8').trim(),
      };
      expect((await promisify(execFile)(program, ['code'], { cwd, env })).stdout).toContain(
        'rows 2160 10800',
      );
    },
  );
});
