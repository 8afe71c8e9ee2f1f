import type { Running, Whereabouts } from '#api';

export function whereaboutsOf(data: string): Whereabouts {
  const { env } = process;
  return {
    data,
    databaseUrl: env.DATABASE_URL,
    bucket: env.LEAFGRADE_BUCKET
      ? {
          url: env.LEAFGRADE_BUCKET,
          accessKeyId: env.AWS_ACCESS_KEY_ID,
          secretAccessKey: env.AWS_SECRET_ACCESS_KEY,
          region: env.AWS_REGION,
        }
      : undefined,
  };
}

export function closeOnSignal(running: Running): void {
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.on(signal, () => running.close().then(() => process.exit(0)));
}
