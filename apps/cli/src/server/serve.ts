import { resolve } from 'node:path';
import { isLoopback, type ServerOptions, startServer } from '#api';

export async function serve(options: ServerOptions): Promise<void> {
  const databaseUrl = process.env.DATABASE_URL;
  const server = await startServer({ ...options, databaseUrl });
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.on(signal, () => server.close().then(() => process.exit(0)));
  }
  console.log(`leafgrade is at ${server.url}`);
  console.log(
    `Data: ${resolve(options.data)}${databaseUrl ? ', with the database in DATABASE_URL' : ''}`,
  );
  if (!isLoopback(options.host)) {
    console.error(
      'There are no accounts: anyone who can reach this port can read and change the data.',
    );
  }
}
