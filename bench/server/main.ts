import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { percentile, served, timed } from '../serve.ts';
import { seedScores } from './seed.ts';

// Times an analysis through GraphQL, and how long it makes a small request wait.
// Give a folder to keep the data, and look at it with `leafgrade serve --data FOLDER`.

const SIZES = [20, 200, 2000];
const RUNS = 5;
const data = process.argv[2] ?? (await mkdtemp(join(tmpdir(), 'leafgrade-bench-')));

async function withServer<Result>(
  use: (ask: (query: string) => Promise<number>) => Promise<Result>,
): Promise<Result> {
  const server = await served(data, { DATABASE_URL: process.env.DATABASE_URL });
  return use((query) => timed(() => server.ask(query))).finally(server.stop);
}

const median = (values: number[]) => percentile(values, 0.5);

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
        // Any change to the experiment makes the server work the analysis out afresh.
        await ask(
          `mutation { updateEntry(experimentId: ${index + 1}, cultivar: "Clone 2", note: "${++changes}") { note } }`,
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
