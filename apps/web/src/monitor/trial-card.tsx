import Link from 'next/link';
import type { ReactNode } from 'react';
import { counted } from '#grading';
import { graphql, useData } from '../api/client.ts';
import { day } from '../ui/format.ts';
import { href } from '../ui/url.ts';
import { Alerts, Meters, StandingFields } from './standing.tsx';

const RunningQuery = graphql(
  `query Running($id: ID!) { experiment(id: $id) { ...StandingFields } }`,
  [StandingFields],
);
const AnswerQuery = graphql(
  `query Answer($id: ID!) { experiment(id: $id) { hasLeaves analysis { headline batches { status } } } }`,
);

const BATCH_CAUTIONS: Record<string, string> = {
  WITHHELD: 'A batch is withheld',
  OVERRIDDEN: 'Controls overridden',
  UNVALIDATED: 'Unvalidated',
};
const ALERTS_SHOWN = 3;
const LIVE_MS = 5000;

function Running({ id }: { id: string }): ReactNode {
  const standing = useData(RunningQuery, { id }, () => LIVE_MS).data?.experiment;
  if (!standing) return null;
  const open = standing.monitor.alerts.filter(({ dismissedBy }) => !dismissedBy);
  return (
    <>
      <Meters standing={standing} />
      <Alerts alerts={open.slice(0, ALERTS_SHOWN)} />
      {open.length > ALERTS_SHOWN && (
        <Link href={href('/experiment/monitor/', { id })}>
          {counted(open.length - ALERTS_SHOWN, 'more alert')}
        </Link>
      )}
    </>
  );
}

export interface Listed {
  id: string;
  name: string;
  createdAt: string;
  lockedAt: string | null;
  lockedBy: string | null;
  protocol: { title: string };
}

export function TrialCard({
  experiment,
  tick,
}: {
  experiment: Listed;
  tick: ReactNode;
}): ReactNode {
  const { id, name, protocol, createdAt, lockedAt, lockedBy } = experiment;
  const answer = useData(AnswerQuery, { id }, () => !lockedAt && 3 * LIVE_MS).data?.experiment;
  const analysis = answer?.hasLeaves ? answer.analysis : undefined;
  return (
    <article className="card" aria-label={name}>
      <div className="stack tight">
        <div className="row spread">
          <h2 className="row">
            {tick}
            <Link href={href('/experiment/', { id })}>{name}</Link>
            {[
              ...new Set(analysis?.batches.flatMap(({ status }) => BATCH_CAUTIONS[status] ?? [])),
            ].map((caution) => (
              <span key={caution} className="badge warning">
                {caution}
              </span>
            ))}
          </h2>
          <span className="muted">
            {protocol.title} ·{' '}
            {lockedAt ? `signed off by ${lockedBy} on ${day(lockedAt)}` : day(createdAt)}
          </span>
        </div>
        <p>{answer ? (analysis?.headline ?? 'No leaves graded yet.') : '…'}</p>
      </div>
      {!lockedAt && <Running id={id} />}
    </article>
  );
}
