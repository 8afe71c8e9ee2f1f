import { resolve } from 'node:path';
import { isLoopback, type ServerOptions, startServer } from '#api';
import { UserError } from '#grading';
import { closeOnSignal, whereaboutsOf } from './process.ts';

function rateLimitOf(text: string | undefined): number | undefined {
  if (!text) return undefined;
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new UserError(`LEAFGRADE_RATE_LIMIT is "${text}". Give a number of requests a minute.`);
}

export async function serve(options: ServerOptions): Promise<void> {
  const { env } = process;
  const whereabouts = whereaboutsOf(options.data);
  const alerts = {
    webhook: env.LEAFGRADE_ALERT_WEBHOOK,
    smtp: env.LEAFGRADE_ALERT_SMTP,
    to: env.LEAFGRADE_ALERT_TO,
    from: env.LEAFGRADE_ALERT_FROM,
  };
  const server = await startServer({
    ...options,
    ...whereabouts,
    alerts,
    publicUrl: env.LEAFGRADE_PUBLIC_URL || undefined,
    rateLimit: rateLimitOf(env.LEAFGRADE_RATE_LIMIT),
  });
  closeOnSignal(server);
  console.log(`leafgrade is at ${server.url}`);
  const elsewhere = [
    whereabouts.databaseUrl && 'the database in DATABASE_URL',
    whereabouts.bucket && 'the photos in LEAFGRADE_BUCKET',
  ].flatMap((part) => part || []);
  console.log(
    `Data: ${resolve(options.data)}${elsewhere.length ? `, with ${elsewhere.join(' and ')}` : ''}`,
  );
  if (server.setUpLink)
    console.log(`There is no admin yet. To become one, open this link:\n${server.setUpLink}`);
  if (!isLoopback(options.host) && !env.LEAFGRADE_PUBLIC_URL?.startsWith('https:')) {
    console.error(
      'Passwords and data cross the network unencrypted. Beyond a network that you trust, use an https proxy.',
    );
  }
}
