import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import pg from 'pg';
import { adminTokenOf } from '#api';

export type Environment = Record<string, string | undefined>;

/** A command that keeps running, once it has said that it is ready. */
export async function started(args: string[], env: Environment) {
  const child = spawn(process.execPath, ['bin/leafgrade.js', ...args], {
    env: { ...process.env, DATABASE_URL: '', LEAFGRADE_BUCKET: '', ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const greeting = String(await Promise.race([once(child.stdout, 'data'), exited]));
  async function stop(): Promise<void> {
    child.kill();
    await exited;
  }
  return { greeting, stop };
}

/** Sends the server's own token. */
export async function clientOf(url: string, data: string) {
  const authorization = `Bearer ${await adminTokenOf(data)}`;
  async function send(path: string, method = 'GET', body?: BodyInit): Promise<Response> {
    const headers = { authorization, 'content-type': 'application/json' };
    const response = await fetch(url + path, { method, body, headers });
    if (!response.ok) throw new Error(await response.text());
    return response;
  }
  async function ask(query: string, variables = {}) {
    const body = JSON.stringify({ query, variables });
    const { data, errors } = await (await send('/graphql', 'POST', body)).json();
    if (errors) throw new Error(errors[0].message);
    return data;
  }
  return { authorization, send, ask };
}

/** `leafgrade serve` as a real process, with its client. */
export async function served(data: string, env: Environment = {}, ...args: string[]) {
  const { greeting, stop } = await started(['serve', '--port', '0', '--data', data, ...args], env);
  const url = /http:\S+/.exec(greeting)![0];
  const { authorization, send, ask } = await clientOf(url, data);
  return {
    url,
    authorization,
    send,
    ask,
    stop,
    create: async (name: string): Promise<string> =>
      (await ask(`mutation { made: createExperiment(name: "${name}") { id } }`)).made.id,
    upload: (id: string, path: string, photo: Uint8Array) =>
      send(`/files/experiments/${id}/images?path=${path}`, 'PUT', photo as BodyInit),
    async graded(id: string): Promise<void> {
      const query = `{ experiment(id: ${id}) { progress { queued } } }`;
      while ((await ask(query)).experiment.progress.queued) await setTimeout(100);
    },
  };
}
export type Served = Awaited<ReturnType<typeof served>>;

/** A new database on the server in TEST_DATABASE_URL. Null without that. */
export async function scratchDatabase(): Promise<{ url: string; drop(): Promise<void> } | null> {
  const server = process.env.TEST_DATABASE_URL;
  if (!server) return null;
  const name = `leafgrade_bench_${randomUUID().replaceAll('-', '')}`;
  async function run(sql: string): Promise<void> {
    const client = new pg.Client(server);
    await client.connect();
    await client.query(sql).finally(() => client.end());
  }
  await run(`CREATE DATABASE ${name}`);
  return {
    url: Object.assign(new URL(server), { pathname: name }).href,
    drop: () => run(`DROP DATABASE ${name} WITH (FORCE)`),
  };
}

export async function timed(step: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await step();
  return performance.now() - start;
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1]!;
}
