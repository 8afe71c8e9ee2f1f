import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { startServer } from '#api';
import { clientOf } from '../serve.ts';
import { simulatedScores } from './scores.ts';

const SIZES = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [200, 2000];

const data = await mkdtemp(join(tmpdir(), 'leafgrade-bench-'));
const { url, close } = await startServer({
  data,
  host: '127.0.0.1',
  port: 0,
  databaseUrl: process.env.DATABASE_URL,
});
const { send, ask } = await clientOf(url, data);

/** The CPU time is of all the server's threads, and suffers less from a busy machine. */
async function measured(step: () => Promise<unknown>) {
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  let [running, longest, memory] = [true, 0, 0];
  const probe = (async () => {
    while (running) {
      const asked = performance.now();
      await send('/healthz');
      longest = Math.max(longest, performance.now() - asked);
      memory = Math.max(memory, process.memoryUsage.rss());
      await setTimeout(50);
    }
  })();
  await step().finally(() => (running = false));
  const [wall, { user, system }] = [performance.now() - start, process.cpuUsage(cpu)];
  await probe;
  return {
    'wall, ms': Math.round(wall),
    'CPU, ms': Math.round((user + system) / 1000),
    'longest wait, ms': Math.round(longest),
    'memory, MB': Math.round(memory / 2 ** 20),
  };
}

async function pageThrough(id: string, snapshot: string | null): Promise<void> {
  const query = `query ($after: String, $snapshot: String) {
    leafRows(filter: { experimentIds: [${id}] }, snapshot: $snapshot, first: 2000, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes { trial cultivar isolate replicate leaf dpi severityPercent status modelSeverityPercent modelVersion } } }`;
  for (let pageInfo = { hasNextPage: true, endCursor: null }; pageInfo.hasNextPage; )
    ({ pageInfo } = (await ask(query, { after: pageInfo.endCursor, snapshot })).leafRows);
}

try {
  for (const cultivars of SIZES) {
    const { id } = (await ask(`mutation { made: createExperiment(name: "${cultivars}") { id } }`))
      .made;
    const scores = simulatedScores(cultivars);
    const put = async (body: string, more = '') =>
      (await send(`/files/scores?experimentId=${id}${more}`, 'PUT', body)).json();
    const get = async (file: string) =>
      (await send(`/files/experiments/${id}/${file}`)).arrayBuffer();
    let [archive, importId] = [new ArrayBuffer(0), ''];
    const steps = {
      preview: () => put(scores, '&preview=true'),
      import: async () => (importId = (await put(scores)).id),
      'import again': () => put(`${scores}\n`),
      'rows, all pages': () => pageThrough(id, null),
      CSV: () => get('tables/leaf.csv'),
      xlsx: () => get('tables/leaf.xlsx'),
      Parquet: () => get('tables/leaf.parquet'),
      snapshot: () => ask(`mutation { takeSnapshot(experimentId: ${id}, name: "a") { name } }`),
      'rows of a snapshot': () => pageThrough(id, 'a'),
      'archive out': async () => (archive = await get('archive.zip')),
      'archive in': () => send(`/files/archives?name=Copy ${cultivars}`, 'PUT', archive),
      undo: () => ask(`mutation { undoScoreImport(id: ${importId}) { id } }`),
    };
    const figures: Record<string, object> = {};
    for (const [name, step] of Object.entries(steps)) figures[name] = await measured(step);
    console.log(`${cultivars} cultivars, ${18 * cultivars} readings`);
    console.table(figures);
  }
} finally {
  await close();
  await rm(data, { recursive: true, force: true });
}
