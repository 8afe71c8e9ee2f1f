import { runningServer, type Server, startServer } from '#api';
import { UserError } from '#grading';

export interface Client extends Server {
  /** Whether the server was running already, and so will go on after `close`. */
  shared: boolean;
  ask<Data>(query: string, variables?: object): Promise<Data>;
}

/** Talks to the server that runs on a data folder, and starts one for the while if none does. */
export async function connect(data: string): Promise<Client> {
  const url = (await runningServer(data))?.url;
  const server = url
    ? { url, close: async () => {} }
    : await startServer({
        data,
        host: '127.0.0.1',
        port: 0,
        databaseUrl: process.env.DATABASE_URL,
      });
  return {
    ...server,
    shared: Boolean(url),
    async ask<Data>(query: string, variables?: object) {
      const response = await fetch(`${server.url}/graphql`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ query, variables }),
      });
      const reply = (await response.json()) as { data: Data; errors?: { message: string }[] };
      if (reply.errors?.[0]) throw new UserError(reply.errors[0].message);
      return reply.data;
    },
  };
}
