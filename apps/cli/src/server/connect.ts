import { adminTokenOf, runningServer, type Server, startServer } from '#api';
import { type ErrorCode, UserError } from '#grading';
import { whereaboutsOf } from './process.ts';

export interface Target {
  data: string;
  /** A server elsewhere, in place of the one on `data`. */
  url?: string;
  token?: string;
}

export interface Client extends Server {
  /** Whether the server was running already, and so will go on after `close`. */
  shared: boolean;
  /** Throws the server's refusal as a `UserError`. */
  send(path: string, init?: RequestInit): Promise<Response>;
  ask<Data>(query: string, variables?: object): Promise<Data>;
}

/** The server gave no answer, so the same request may work later. */
export class Unreachable extends UserError {}

interface Reply<Data> {
  data: Data;
  errors?: { message: string; extensions?: { code?: ErrorCode } }[];
}

function dataOf<Data>({ data, errors }: Reply<Data>): Data {
  if (errors?.[0]) throw new UserError(errors[0].message, errors[0].extensions?.code);
  return data;
}

async function serverFor({
  data,
  url,
  token,
}: Target): Promise<Server & { shared: boolean; token: string }> {
  const running = (at: string) => ({
    url: at.replace(/(\/graphql)?\/?$/, ''),
    close: async () => {},
    shared: true,
  });
  if (url) {
    if (!/^https?:$/.test(URL.parse(url)?.protocol ?? ''))
      throw new UserError('--url must start with http:// or https://.');
    if (!token) throw new UserError('--url needs a token. Give --token, or set LEAFGRADE_TOKEN.');
    return { ...running(url), token };
  }
  const announced = (await runningServer(data))?.url;
  const server = announced
    ? running(announced)
    : {
        ...(await startServer({ ...whereaboutsOf(data), host: '127.0.0.1', port: 0 })),
        shared: false,
      };
  return { ...server, token: token ?? (await adminTokenOf(data)) };
}

/** Talks to a server by its address, or to the one on a data folder, which is started for the while if need be. */
export async function connect(target: Target): Promise<Client> {
  const { token, ...server } = await serverFor(target);
  async function send(path: string, init: RequestInit = {}): Promise<Response> {
    const headers = { ...init.headers, authorization: `Bearer ${token}` };
    const response = await fetch(server.url + path, { ...init, headers }).catch((error: Error) => {
      throw new Unreachable(
        `Cannot reach ${server.url}: ${(error.cause as Error | undefined)?.message || error.message}`,
      );
    });
    if (response.ok) return response;
    if (response.headers.get('content-type')?.includes('json'))
      dataOf((await response.json()) as Reply<never>);
    throw new Unreachable(
      `${server.url} answered ${response.status} ${response.statusText}. Is it a leafgrade server?`,
    );
  }
  return {
    ...server,
    send,
    async ask<Data>(query: string, variables?: object) {
      const init = {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ query, variables }),
      };
      return dataOf((await (await send('/graphql', init)).json()) as Reply<Data>);
    },
  };
}
