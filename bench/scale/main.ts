import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { openDatabase } from '../../apps/api/src/db/database.ts';
import { scratchDatabase, served } from '../serve.ts';
import { trayJpeg } from '../trays.ts';
import { timeClients, timePages, timeQueries } from './pages.ts';
import { seedProgramme } from './seed.ts';

const options = new Command('bench:scale')
  .description(
    'Times the dashboard at a million leaves on the server in TEST_DATABASE_URL, or else at 100,000 on the embedded database.',
  )
  .option('--data <dir>', 'a folder that is kept, with DATABASE_URL if set, and seeded only once')
  .parse()
  .opts<{ data?: string }>();
const scratch = options.data ? null : await scratchDatabase();
const env = { DATABASE_URL: options.data ? process.env.DATABASE_URL : scratch?.url };
const data = options.data ?? (await mkdtemp(join(tmpdir(), 'leafgrade-bench-')));
const leaves = env.DATABASE_URL ? 1_000_000 : 100_000;

if (!existsSync(join(data, 'files'))) {
  const server = await served(data, env);
  const id = await server.create('Pattern');
  await server.upload(id, 'Cara/1/a.jpg', await trayJpeg(2, 6));
  await server.graded(id);
  await server.stop();
  const { db, close } = await openDatabase(join(data, 'postgres'), env.DATABASE_URL);
  await seedProgramme(db, leaves).finally(close);
}

console.log(`${leaves.toLocaleString('en')} leaves. Experiment 2 has 36,000, and 3 has 1,926.`);
const server = await served(data, env);
try {
  const asked = await timePages(server);
  await timeQueries(server, asked);
  await timeClients(server, asked);
} finally {
  await server.stop();
  await scratch?.drop();
  if (!options.data) await rm(data, { recursive: true });
}
