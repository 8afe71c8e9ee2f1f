import type { Ledger } from '../../analysis/ledger.ts';
import { studyOf } from '../../analysis/study.ts';
import type { Context } from '../context.ts';
import { today } from '../dates.ts';
import { editing, type Trial, trialById } from '../editing.ts';
import { IN_USE } from '../images.ts';
import { cleanText } from '../names.ts';
import { wholeLedger } from '../remember.ts';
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

/** All that rests on the experiment alone. */
async function standingOf(context: Context, experiment: Trial) {
  const [{ db }, { id }] = [context, experiment];
  const ledger = await wholeLedger(context, experiment);
  const images = await db.image.findMany({
    where: { experimentId: id, ...IN_USE },
    select: { id: true, state: true, replicateIds: true, dpi: true },
  });
  const schedule = scheduleOf(ledger, images, today());
  return {
    ledger,
    schedule,
    queue: reviewQueue(ledger),
    poorPhotos: poorPhotos(ledger),
    ofResults: [
      ...controlAlerts(ledger, await studyOf(db, [ledger], { trait: 'severity' })),
      ...replicateAlerts(id, traysOf(ledger)),
    ],
    ofPhotos: photoAlerts(ledger, images, schedule),
  };
}

/** How an experiment stands against its plan, and what is wrong with it. */
export async function monitorOf(context: Context, id: number): Promise<Monitor> {
  const experiment = await trialById(context, id);
  const { ofResults, ofPhotos, ...standing } = await context.memory.recall(
    [experiment],
    ['standing', today()],
    () => standingOf(context, experiment),
    ({ ledger }) => ledger.readings.length,
  );
  // A cultivar's history is that of the experiments which this user may see.
  const alerts = [...ofResults, ...(await historyAlerts(context, experiment)), ...ofPhotos];
  const rows = await context.db.alert.findMany({ where: { experimentId: id } });
  const handled = new Map(rows.map((row) => [row.key, row]));
  return {
    ...standing,
    alerts: alerts.map((alert) => ({
      dismissedBy: null,
      sentBy: [],
      ...handled.get(alert.key),
      ...alert,
    })),
  };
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
