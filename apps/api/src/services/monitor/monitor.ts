import { type Ledger, ledgerOf } from '../../analysis/ledger.ts';
import { studyOf } from '../../analysis/study.ts';
import type { Context } from '../context.ts';
import { today } from '../dates.ts';
import { editing, trialById } from '../editing.ts';
import { IN_USE } from '../images.ts';
import { cleanText } from '../names.ts';
import { remembered } from '../remember.ts';
import { reviewQueue, type Waiting } from '../review/queue.ts';
import type { Alert } from './alert.ts';
import { controlAlerts } from './control-alerts.ts';
import { historyAlerts } from './history-alerts.ts';
import { photoAlerts, poorPhotos } from './photo-alerts.ts';
import { replicateAlerts } from './replicate-alerts.ts';
import { type Appointment, scheduleOf } from './schedule.ts';
import { traysOf } from './trays.ts';

export interface Monitor {
  ledger: Ledger;
  schedule: Appointment[];
  queue: Waiting[];
  poorPhotos: number[];
  alerts: (Alert & { dismissedBy: string | null; sentBy: string[] })[];
}

/** How an experiment stands against its plan, and what is wrong with it. */
export async function monitorOf(context: Context, id: number): Promise<Monitor> {
  const { db, user } = context;
  const experiment = await trialById(context, id);
  // A cultivar's history is that of the experiments which this user may see.
  return remembered(context, ['monitor', id, user.id, user.role, today()], async () => {
    const ledger = await ledgerOf(db, experiment);
    const images = await db.image.findMany({
      where: { experimentId: id, ...IN_USE },
      select: { id: true, state: true, replicateIds: true, dpi: true },
    });
    const [trays, schedule] = [traysOf(ledger), scheduleOf(ledger, images, today())];
    const alerts = [
      ...controlAlerts(ledger, await studyOf(db, [ledger], { trait: 'severity' })),
      ...replicateAlerts(id, trays),
      ...(await historyAlerts(context, ledger, trays)),
      ...photoAlerts(ledger, images, schedule),
    ];
    const handled = new Map(
      (await db.alert.findMany({ where: { experimentId: id } })).map((row) => [row.key, row]),
    );
    return {
      ledger,
      schedule,
      queue: reviewQueue(ledger),
      poorPhotos: poorPhotos(ledger),
      alerts: alerts.map((alert) => ({
        dismissedBy: null,
        sentBy: [],
        ...handled.get(alert.key),
        ...alert,
      })),
    };
  });
}

/** A dismissed alert is still listed, apart from the others, while its cause lasts. */
export async function dismissAlert(
  context: Context,
  experimentId: number,
  given: string,
  dismissed: boolean,
): Promise<void> {
  await editing(context, experimentId, async ({ db, user, journal }) => {
    const key = cleanText(given, 'key', 1000);
    const data = { dismissedBy: dismissed ? user.name : null };
    await db.alert.upsert({
      where: { experimentId_key: { experimentId, key } },
      create: { experimentId, key, ...data },
      update: data,
    });
    await journal.record(
      `${dismissed ? 'Dismissed' : 'Reopened'} an alert: ${key.split('/')[0]?.replaceAll('-', ' ')}`,
    );
  });
}
