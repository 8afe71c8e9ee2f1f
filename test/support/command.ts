import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { joining, withToken } from './people.ts';

export const BIN = fileURLToPath(new URL('../../bin/leafgrade.js', import.meta.url));
const environment = (databaseUrl = '', env = {}) => ({
  ...process.env,
  LEAFGRADE_BUCKET: '',
  DATABASE_URL: databaseUrl,
  ...env,
});

export function leafgrade(args, databaseUrl = undefined, env = {}) {
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      [BIN, ...args],
      { env: environment(databaseUrl, env) },
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** A command that keeps running, once it has said that it is ready. */
async function started(args, databaseUrl, env) {
  const child = spawn(process.execPath, [BIN, ...args], {
    env: environment(databaseUrl, env),
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  let output = '';
  child.stdout.on('data', (chunk) => {
    output += chunk;
  });
  await Promise.race([once(child.stdout, 'data'), exited]);
  if (!output) throw new Error(`leafgrade ${args[0]} did not start.`);
  return {
    output: () => output,
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}

export const worker = (databaseUrl, env, args = []) =>
  started(['worker', '--cores', '1', ...args], databaseUrl, env);

/** `leafgrade serve` as a real process, with a client that sends the server's own token. */
export async function serve(data, databaseUrl = undefined, { args = [], env = {} } = {}) {
  const server = await started(['serve', '--port', '0', '--data', data, ...args], databaseUrl, env);
  const url = /http:\S+/.exec(server.output())[0];
  const client = withToken(url, readFileSync(join(data, 'admin-token'), 'utf8').trim());
  const { ask } = client;
  const progress = async (id) =>
    (await ask(`{ experiment(id: ${id}) { progress { queued graded failed } } }`)).experiment
      .progress;

  return {
    ...client,
    ...server,
    progress,
    /** Makes a new person, and signs a Playwright page in as them. */
    async signIn(page, name = 'Ada Admin', role = 'ADMIN') {
      const data = await joining(client, name, role);
      const response = await page.request.post(`${url}/auth/join`, { data });
      if (!response.ok()) throw new Error(await response.text());
    },
    async inbox(id) {
      const query = `{ experiment(id: ${id}) { images(state: INBOX) { nodes { id path message } } } }`;
      return (await ask(query)).experiment.images.nodes;
    },
    async create(name, protocol = 'potato-late-blight') {
      const mutation =
        'mutation ($name: String!, $protocol: String!) { createExperiment(name: $name, protocol: $protocol) { id } }';
      return (await ask(mutation, { name, protocol })).createExperiment.id;
    },
    async upload(id, path, bytes, details = {}) {
      const query = new URLSearchParams({ path, ...details });
      const response = await client.fetch(`/files/experiments/${id}/images?${query}`, {
        method: 'PUT',
        body: await bytes,
      });
      return { status: response.status, ...(await response.json()) };
    },
    graded: (id, timeout = 90_000) =>
      expect.poll(async () => (await progress(id)).queued, { timeout, interval: 200 }).toBe(0),
  };
}
