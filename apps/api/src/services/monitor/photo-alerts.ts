import { counted, type Flag } from '#grading';
import { groupBy, list } from '#statistics';
import type { Ledger } from '../../analysis/ledger.ts';
import type { Image } from '../../generated/prisma/client.ts';
import { type Alert, alert, pageOf } from './alert.ts';
import { type Appointment, isMiscounted, usualCounts } from './schedule.ts';
import { onDay, unitText } from './trays.ts';

const POOR: readonly Flag[] = ['blur', 'exposure', 'few-pixels', 'cut-by-frame'];

/** Photos in which most leaves that nobody has dealt with are blurred, ill lit, small or cut off. */
export function poorPhotos({ readings }: Ledger): number[] {
  return [...groupBy(readings, ({ imageId }) => imageId)].flatMap(([imageId, own]) => {
    const poor = own.filter(
      ({ flags, reviewed, exclusion }) =>
        !reviewed && !exclusion && flags.some((flag) => POOR.includes(flag)),
    );
    return imageId !== null && 2 * poor.length > own.length ? imageId : [];
  });
}

export function photoAlerts(
  ledger: Ledger,
  images: Pick<Image, 'id' | 'state'>[],
  schedule: Appointment[],
): Alert[] {
  const { id, plan } = ledger.experiment;
  const alerts: Alert[] = [];
  const idsIn = (state: Image['state']) =>
    images.filter((image) => image.state === state).map((image) => image.id);
  const newest = (ids: number[]) => ids.reduce((a, b) => Math.max(a, b));

  // Photos that are on their way may be the ones that are missing.
  const settled = idsIn('QUEUED').length === 0;
  const overdue = settled ? schedule.filter(({ state }) => state === 'overdue') : [];
  const dates = [...new Set(overdue.map(({ date }) => date))].sort();
  if (dates.length) {
    const message = `${counted(overdue.length, 'photo is', 'photos are')} overdue, from ${list(dates)}.`;
    alerts.push(
      alert(
        'photos-overdue',
        dates.slice(-1),
        message,
        pageOf('/experiment/monitor/', { id, show: 'overdue' }),
      ),
    );
  }
  const miscounted = settled ? (plan ? schedule : usualCounts(ledger)).filter(isMiscounted) : [];
  const [first] = miscounted;
  if (first) {
    const more =
      miscounted.length > 1
        ? ` The count is wrong in ${counted(miscounted.length - 1, 'more case')}.`
        : '';
    const message = `${unitText(first.unit)} has ${counted(first.found, 'leaf', 'leaves')}${onDay(first.dpi)}, where ${plan ? `${first.expected} are expected` : `most have ${first.expected}`}.${more}`;
    const href =
      more && plan
        ? pageOf('/experiment/monitor/', { id, show: 'miscounted' })
        : pageOf('/photo/', { id: first.imageId });
    alerts.push(
      alert('leaf-count', [newest(miscounted.map(({ imageId }) => imageId ?? 0))], message, href),
    );
  }
  const poor = [...poorPhotos(ledger), ...idsIn('FAILED')];
  if (poor.length) {
    const message = `${counted(poor.length, 'photo is', 'photos are')} blurred, badly lit, cut off or unreadable. Take them again while the leaves are there.`;
    alerts.push(
      alert(
        'photos-poor',
        [newest(poor)],
        message,
        pageOf('/experiment/photos/', { id, poor: 'true' }),
      ),
    );
  }
  const waiting = idsIn('INBOX');
  if (waiting.length) {
    const message = `${counted(waiting.length, 'photo waits', 'photos wait')} in the inbox, and ${waiting.length === 1 ? 'does' : 'do'} not count yet.`;
    alerts.push(alert('inbox', [newest(waiting)], message, pageOf('/experiment/inbox/', { id })));
  }
  return alerts;
}
