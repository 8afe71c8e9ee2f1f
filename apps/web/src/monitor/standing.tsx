import Link from 'next/link';
import type { ReactNode } from 'react';
import { graphql, type ResultOf, useChange } from '../api/client.ts';
import { calendarDay } from '../ui/format.ts';
import { Problem } from '../ui/states.tsx';
import { href } from '../ui/url.ts';

export const StandingFields = graphql(`
  fragment StandingFields on Experiment @_unmask {
    id
    progress { queued graded inbox failed }
    monitor { planned done due overdue nextDate leaves reviewed toReview alerts { key code message href dismissedBy } }
  }
`);
const Dismiss = graphql(`
  mutation Dismiss($id: ID!, $key: String!, $dismissed: Boolean!) { dismissAlert(experimentId: $id, key: $key, dismissed: $dismissed) { planned } }
`);

export type Standing = ResultOf<typeof StandingFields>;
type Alert = Standing['monitor']['alerts'][number];

const GRAVE: Alert['code'][] = ['CHECK_NOT_DISEASED', 'MOCK_DISEASED', 'RESISTANT_CHECK_DISEASED'];

function Meter({
  to,
  label,
  value,
  of,
  note,
}: {
  to: string;
  label: string;
  value: number;
  of?: number;
  note: string | false;
}): ReactNode {
  return (
    <Link className="meter" prefetch={false} href={to}>
      <span className="muted">{label}</span>
      <span>
        <strong>{value.toLocaleString('en')}</strong>
        {of ? ` of ${of.toLocaleString('en')}` : ''}
      </span>
      <progress value={of ? value : 0} max={of || 1} aria-label={label} />
      <span className="muted">{note}</span>
    </Link>
  );
}

/** From the plan to review, in the order of the work. */
export function Meters({ standing: { id, progress, monitor } }: { standing: Standing }): ReactNode {
  const { planned, done, due, overdue, nextDate, leaves, reviewed, toReview } = monitor;
  const taken = progress.graded + progress.queued + progress.inbox;
  if (planned + taken === 0) return null;
  const page = (name: string) => href(`/experiment/${name}/`, { id });
  const next = [due && `${due} due today`, overdue && `${overdue} overdue`]
    .filter(Boolean)
    .join(', ');
  return (
    <div className="meters">
      {planned > 0 && (
        <Meter
          to={page('monitor')}
          label="Planned photos taken"
          value={done}
          of={planned}
          note={next || (nextDate ? `Next on ${calendarDay(nextDate)}` : 'All are in')}
        />
      )}
      <Meter
        to={page(progress.inbox ? 'inbox' : 'photos')}
        label="Photos graded"
        value={progress.graded}
        of={taken}
        note={progress.inbox > 0 && `${progress.inbox} in the inbox`}
      />
      <Meter
        to={page('review')}
        label="Leaves reviewed"
        value={reviewed}
        of={leaves}
        note={leaves > 0 && `${toReview || 'None'} ${toReview < 2 ? 'needs' : 'need'} a look`}
      />
    </div>
  );
}

/** With an experiment's `id`, they can be dismissed and reopened. */
export function Alerts({ alerts, id }: { alerts: Alert[]; id?: string }): ReactNode {
  const dismiss = useChange(Dismiss);
  if (alerts.length === 0) return null;
  return (
    <>
      <ul className="list" aria-label="Alerts">
        {alerts.map(({ key, code, message, href: evidence, dismissedBy }) => (
          <li
            key={key}
            className={`notice split ${dismissedBy ? '' : GRAVE.includes(code) ? 'blocker' : 'warning'}`}
          >
            <span>
              {message}{' '}
              <Link prefetch={false} href={evidence}>
                Show me
              </Link>
              {dismissedBy && <span className="muted"> · dismissed by {dismissedBy}</span>}
            </span>
            {id && (
              <button
                type="button"
                className="small no-print"
                onClick={() => dismiss.mutate({ id, key, dismissed: !dismissedBy })}
              >
                {dismissedBy ? 'Reopen' : 'Dismiss'}
              </button>
            )}
          </li>
        ))}
      </ul>
      <Problem error={dismiss.error} />
    </>
  );
}
