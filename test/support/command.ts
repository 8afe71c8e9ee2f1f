import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';

const BIN = fileURLToPath(new URL('../../bin/leafgrade.js', import.meta.url));
const environment = (databaseUrl = '') => ({ ...process.env, DATABASE_URL: databaseUrl });

export function leafgrade(args, databaseUrl = undefined) {
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      [BIN, ...args],
      { env: environment(databaseUrl) },
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** `leafgrade serve` as a real process, with a client for it. */
export async function serve(data, databaseUrl = undefined) {
  const child = spawn(process.execPath, [BIN, 'serve', '--port', '0', '--data', data], {
    env: environment(databaseUrl),
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const [greeting] = await Promise.race([once(child.stdout, 'data'), exited]);
  const url = /http:\S+/.exec(greeting)[0];

  async function post(query, variables = {}) {
    const headers = { 'content-type': 'application/json' };
    return (
      await fetch(`${url}/graphql`, {
        method: 'POST',
        headers,
        body: JSON.stringify({ query, variables }),
      })
    ).json();
  }
  async function ask(query, variables = {}) {
    const { data, errors } = await post(query, variables);
    if (errors) throw new Error(errors[0].message);
    return data;
  }
  const progress = async (id) =>
    (await ask(`{ experiment(id: ${id}) { progress { queued graded failed } } }`)).experiment
      .progress;

  return {
    url,
    fetch: (path, init) => fetch(url + path, init),
    post,
    ask,
    progress,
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
      const response = await fetch(`${url}/files/experiments/${id}/images?${query}`, {
        method: 'PUT',
        body: await bytes,
      });
      return { status: response.status, ...(await response.json()) };
    },
    graded: (id, timeout = 90_000) =>
      expect.poll(async () => (await progress(id)).queued, { timeout, interval: 200 }).toBe(0),
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}
