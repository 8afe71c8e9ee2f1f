import { setTimeout } from 'node:timers/promises';
import { NOT_DELETED, type User } from '../access.ts';
import type { Resources } from '../context.ts';
import { today } from '../dates.ts';
import type { Channel } from './channels.ts';
import { monitorOf } from './monitor.ts';

const EVERY_MS = 5000;
const RETRY_MS = 60_000;
const READER: User = { id: null, name: 'leafgrade', role: 'VIEWER', readOnly: true };

/** Sends each alert once by each channel. One that is not taken is tried again. */
async function notify(
  resources: Resources,
  channels: Map<string, Channel>,
  base: string,
  experimentId: number,
): Promise<void> {
  const { db } = resources;
  const { name, restricted } = await db.experiment.findUniqueOrThrow({
    where: { id: experimentId },
  });
  const { alerts } = await monitorOf(
    { ...resources, user: restricted ? { ...READER, role: 'ADMIN' } : READER },
    experimentId,
  );
  const failures: string[] = [];
  for (const [channel, send] of channels) {
    const fresh = alerts.filter(
      ({ dismissedBy, sentBy }) => !dismissedBy && !sentBy.includes(channel),
    );
    if (fresh.length === 0) continue;
    // Whoever reads the channel need not be a member.
    const told = fresh.map(({ code, message, href }) =>
      restricted
        ? {
            code,
            message: 'Sign in to see this alert.',
            url: `${base}/experiment/monitor/?id=${experimentId}`,
          }
        : { code, message, url: base + href },
    );
    try {
      await send({
        experiment: { id: experimentId, name: restricted ? 'A restricted experiment' : name },
        alerts: told,
      });
    } catch (error) {
      failures.push(`by ${channel} (${(error as Error).message})`);
      continue;
    }
    for (const { key } of fresh) {
      await db.alert.upsert({
        where: { experimentId_key: { experimentId, key } },
        create: { experimentId, key, sentBy: [channel] },
        update: { sentBy: { push: channel } },
      });
    }
  }
  if (failures.length) throw new Error(`An alert could not be sent ${failures.join(' or ')}`);
}

/** Looks at a running experiment once a day, and when it has changed and then come to rest. */
export function startNotifier(
  resources: Resources,
  channels: Map<string, Channel>,
  base: string,
): () => Promise<void> {
  const stop = new AbortController();
  const [seen, told] = [new Map<number, string>(), new Map<number, string>()];
  async function round(): Promise<void> {
    const running = await resources.db.experiment.findMany({
      where: {
        ...NOT_DELETED,
        lockedAt: null,
        generated: false,
        images: { none: { job: { isNot: null } } },
      },
      select: { id: true, _count: { select: { images: true, changes: true } } },
    });
    const failures: unknown[] = [];
    for (const { id, _count } of running) {
      const state = JSON.stringify([today(), _count]);
      if (seen.get(id) === state && told.get(id) !== state && !stop.signal.aborted) {
        await notify(resources, channels, base, id).then(
          () => told.set(id, state),
          (error) => failures.push(error),
        );
      }
      seen.set(id, state);
    }
    if (failures.length) throw failures[0];
  }
  const running = (async () => {
    while (channels.size > 0 && !stop.signal.aborted) {
      const pause = await resources.turns.takeIfFree('alerts', round).then(
        () => EVERY_MS,
        (error: Error) => {
          console.error(`${error.message}. It is tried again in a minute.`);
          return RETRY_MS;
        },
      );
      await setTimeout(pause, null, { signal: stop.signal }).catch(() => {});
    }
  })();
  return () => {
    stop.abort();
    return running;
  };
}
