import { chromium } from 'playwright-core';
import { percentile, type Served, timed } from '../serve.ts';

const TABS = ['', 'leaves/', 'photos/', 'review/', 'monitor/', 'cultivars/', 'history/', 'data/'];
const PAGES = [
  '/',
  '/cultivars/',
  '/cultivar/?name=Clone 500',
  '/cultivar/?name=Clone 1',
  '/leaf/?id=500',
  '/photo/?id=500',
  ...[3, 2].flatMap((id) => TABS.map((tab) => `/experiment/${tab}?id=${id}`)),
];
const RUNS = 20;
const [CLIENTS, CLIENT_SECONDS] = [50, 15];

export interface Asked {
  page: string;
  query: string;
  variables: object;
}

let changes = 0;

/** As a colleague's work on another experiment would. */
const changeElsewhere = ({ ask }: Served) =>
  ask(`mutation { updateEntry(experimentId: 1, cultivar: "Cara", note: "${++changes}") { note } }`);

/** Opens each page in Chromium, until its last query is answered. Returns what the pages asked. */
export async function timePages(server: Served): Promise<Asked[]> {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM_PATH ?? '/usr/bin/chromium',
  });
  const context = await browser.newContext({
    extraHTTPHeaders: { authorization: server.authorization },
  });
  const asked = new Map<string, Asked>();
  console.log('\n| Page | First visit, ms | Again after a change elsewhere, ms |\n|---|---|---|');
  for (const path of PAGES) {
    async function visit(): Promise<number> {
      const page = await context.newPage();
      let [open, last] = [0, 0];
      page.on('request', async (request) => {
        if (!request.url().endsWith('/graphql')) return;
        const { query, variables } = request.postDataJSON();
        if (!asked.has(query + path.at(-1)))
          asked.set(query + path.at(-1), { page: path, query, variables });
        open++;
        await (await request.response().catch(() => null))?.finished().catch(() => {});
        open--;
        last = performance.now();
      });
      const start = performance.now();
      await page.goto(server.url + path);
      while (open || !last || performance.now() - last < 400) await page.waitForTimeout(20);
      const ms = Math.round(last - start);
      await page.close();
      return ms;
    }
    const first = await visit();
    await changeElsewhere(server);
    console.log(`| \`${path}\` | ${first} | ${await visit()} |`);
  }
  await browser.close();
  return [...asked.values()];
}

export async function timeQueries(server: Served, asked: Asked[]): Promise<void> {
  const slow: string[] = [];
  for (const { page, query, variables } of asked) {
    const times: number[] = [];
    // A query that is far over the target is not worth many runs.
    while (times.length < RUNS && times.reduce((sum, ms) => sum + ms, 0) < 3000) {
      await changeElsewhere(server);
      times.push(await timed(() => server.ask(query, variables)));
    }
    const p95 = Math.round(percentile(times, 0.95));
    if (p95 > 100) slow.push(`| ${/query (\w+)/.exec(query)?.[1]} | \`${page}\` | ${p95} |`);
  }
  console.log(`\n${asked.length - slow.length} of ${asked.length} queries have p95 within 100 ms.`);
  if (slow.length) console.log(['\n| Query | Page | p95, ms |\n|---|---|---|', ...slow].join('\n'));
}

/** Each client sends one of the pages' queries about every second, while something changes as often. */
export async function timeClients(server: Served, asked: Asked[]): Promise<void> {
  const [times, end] = [[] as number[], performance.now() + 1000 * CLIENT_SECONDS];
  const pause = (ms: number) => new Promise((done) => setTimeout(done, ms));
  let errors = 0;
  async function client(number: number): Promise<void> {
    await pause((1000 * number) / CLIENTS);
    for (let at = 7 * number; performance.now() < end; at++) {
      const { query, variables } = asked[at % asked.length]!;
      if (number === 0) await changeElsewhere(server);
      times.push(await timed(() => server.ask(query, variables).catch(() => errors++)));
      await pause(1000);
    }
  }
  await Promise.all(Array.from({ length: CLIENTS }, (_, number) => client(number)));
  console.log(
    `\n${CLIENTS} clients: ${times.length} requests, ${errors} errors, p95 ${Math.round(percentile(times, 0.95))} ms.`,
  );
}
