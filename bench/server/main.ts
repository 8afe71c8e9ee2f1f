import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { seedScores } from './seed.ts';

// Times an analysis through GraphQL, and how long it makes a small request wait.
// Give a folder to keep the data, and look at it with `leafgrade serve --data FOLDER`.

const SIZES = [20, 200, 2000];
const RUNS = 5;
const data = process.argv[2] ?? (await mkdtemp(join(tmpdir(), 'leafgrade-bench-')));

async function withServer<Result>(
  use: (ask: (query: string) => Promise<number>) => Promise<Result>,
): Promise<Result> {
  const server = spawn(process.execPath, [
    'bin/leafgrade.js',
    'serve',
    '--port',
    '0',
    '--data',
    data,
  ]);
  const url = /http:\S+/.exec(String(await once(server.stdout, 'data')))![0];
  const token = (await readFile(join(data, 'admin-token'), 'utf8')).trim();
  try {
    return await use(async (query) => {
      const started = performance.now();
      const headers = { 'content-type': 'application/json', authorization: `Bearer ${token}` };
      const { errors } = await (
        await fetch(`${url}/graphql`, { method: 'POST', headers, body: JSON.stringify({ query }) })
      ).json();
      if (errors) throw new Error(errors[0].message);
      return performance.now() - started;
    });
  } finally {
    server.kill();
    await once(server, 'exit');
  }
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]!;

await withServer(async (ask) => {
  for (const size of SIZES)
    await ask(`mutation { createExperiment(name: "${size} simulated clones") { id } }`);
});
for (const [index, size] of SIZES.entries()) await seedScores(data, index + 1, size);

console.log(
  '| Cultivars | Analysis, ms | Small request alone, ms | Longest meanwhile, ms | Share of the analysis |\n|---|---|---|---|---|',
);
await withServer(async (ask) => {
  let changes = 0;
  const small = () => ask('{ experiments(first: 1) { nodes { name } } }');
  for (const [index, size] of SIZES.entries()) {
    const [alone, analyses, longest]: [number[], number[], number[]] = [[], [], []];
    for (let run = 0; run < RUNS; run++) {
      alone.push(await small());
      const ranking =
        'cultivars(first: 5000) { nodes { cultivar verdict adjusted { value lower upper } } }';
      const analysis = async () => {
        // Any change makes the server work the analysis out afresh.
        await ask(
          `mutation { updateEntry(experimentId: 1, cultivar: "Clone 2", note: "${++changes}") { note } }`,
        );
        return ask(`{ analysis(experimentIds: [${index + 1}]) { headline ${ranking} } }`);
      };
      analyses.push(await analysis());
      let [busy, worst] = [true, 0];
      analysis().finally(() => {
        busy = false;
      });
      while (busy) worst = Math.max(worst, await small());
      longest.push(worst);
    }
    const times = [analyses, alone, longest].map(median);
    console.log(
      `| ${size} | ${times.map(Math.round).join(' | ')} | ${(times[2]! / times[0]!).toFixed(2)} |`,
    );
  }
});
if (!process.argv[2]) await rm(data, { recursive: true });
