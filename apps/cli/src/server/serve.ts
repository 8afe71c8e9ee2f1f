import { resolve } from 'node:path';
import { isLoopback, type ServerOptions, startServer } from '#api';

export async function serve(options: ServerOptions): Promise<void> {
  const { env } = process;
  const databaseUrl = env.DATABASE_URL;
  const alerts = {
    webhook: env.LEAFGRADE_ALERT_WEBHOOK,
    smtp: env.LEAFGRADE_ALERT_SMTP,
    to: env.LEAFGRADE_ALERT_TO,
    from: env.LEAFGRADE_ALERT_FROM,
  };
  const server = await startServer({
    ...options,
    databaseUrl,
    alerts,
    publicUrl: env.LEAFGRADE_PUBLIC_URL || undefined,
  });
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
