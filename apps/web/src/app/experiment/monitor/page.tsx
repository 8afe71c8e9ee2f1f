'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { counted } from '#grading';
import { graphql, type ResultOf, useData } from '../../../api/client.ts';
import { type Experiment, ExperimentFrame } from '../../../experiment/frame.tsx';
import { Alerts, Meters, StandingFields } from '../../../monitor/standing.tsx';
import { Choice, Pager, Search } from '../../../ui/controls.tsx';
import { calendarDay, words } from '../../../ui/format.ts';
import { Loaded } from '../../../ui/states.tsx';
import { href, useUrl } from '../../../ui/url.ts';
import { usePage } from '../../../ui/use-page.ts';

const MonitorQuery = graphql(
  `query Monitor($id: ID!) { experiment(id: $id) { ...StandingFields } }`,
  [StandingFields],
);
const ScheduleQuery = graphql(`
  query Schedule($id: ID!, $only: AppointmentFilter) {
    experiment(id: $id) {
      monitor { schedule(first: 5000, only: $only) { nodes { cultivar isolate replicate inoculated dpi date state imageId found expected } } }
    }
  }
`);

type Appointment = NonNullable<
  ResultOf<typeof ScheduleQuery>['experiment']
>['monitor']['schedule']['nodes'][number];

const FILTERS = [
  ['', 'All'],
  ['due', 'Due today'],
  ['overdue', 'Overdue'],
  ['miscounted', 'Wrong leaf count'],
] as const;

function Cell({ own }: { own: Appointment | undefined }): ReactNode {
  if (!own) return null;
  const { state, imageId, found, expected, date } = own;
  if (state === 'UPCOMING') return <span className="muted">{calendarDay(date)}</span>;
  if (state !== 'DONE')
    return <span className={`badge ${state === 'DUE' ? '' : 'warning'}`}>{words(state)}</span>;
  const count =
    found === expected ? (
      counted(found, 'leaf', 'leaves')
    ) : (
      <span className="badge warning">
        {found} of {expected} leaves
      </span>
    );
  return imageId ? (
    <Link prefetch={false} href={href('/photo/', { id: imageId })}>
      {count}
    </Link>
  ) : (
    count
  );
}

function Schedule({ id }: { id: string }): ReactNode {
  const url = useUrl();
  const show = FILTERS.find(([name]) => name === url.text('show'))?.[0];
  const only = show ? (show.toUpperCase() as Uppercase<typeof show>) : null;
  const all = useData(ScheduleQuery, { id, only }).data?.experiment?.monitor.schedule.nodes ?? [];
  const days = [...new Set(all.map(({ dpi }) => dpi))].sort((a, b) => a - b);
  const batches = new Set(all.map(({ inoculated }) => inoculated)).size;
  const rows = [
    ...Map.groupBy(all, (own) =>
      [own.cultivar, own.isolate, `Rep ${own.replicate}`, batches > 1 && own.inoculated]
        .filter(Boolean)
        .join(' · '),
    ),
  ];
  const { shown, pager, search } = usePage(rows, ([name]) => name, 40);
  return (
    <section className="card long">
      <div className="toolbar spread">
        <h2>Each replicate, each day</h2>
        <div className="toolbar no-print">
          <Search label="Find" {...search} />
          <Choice
            label="Show"
            value={show}
            onChange={(name) => url.set({ show: name, page: null })}
            options={[...FILTERS]}
          />
        </div>
      </div>
      <div className="scroll">
        <table>
          <thead>
            <tr>
              <th>{counted(pager.total, 'replicate')}</th>
              {days.map((dpi) => (
                <th key={dpi}>Day {dpi}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map(([name, own]) => (
              <tr key={name}>
                <th scope="row">{name}</th>
                {days.map((dpi) => (
                  <td key={dpi}>
                    <Cell own={own.find((day) => day.dpi === dpi)} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <Pager {...pager} />
    </section>
  );
}

function Monitor({ experiment: { id, editable, plan } }: { experiment: Experiment }): ReactNode {
  return (
    <Loaded query={useData(MonitorQuery, { id })}>
      {({ experiment: standing }) => {
        if (!standing) return null;
        const { alerts } = standing.monitor;
        const open = alerts.filter(({ dismissedBy }) => !dismissedBy);
        return (
          <>
            <p className="headline">
              {open.length
                ? `${counted(open.length, 'thing needs', 'things need')} attention.`
                : 'Nothing needs attention.'}
            </p>
            <Alerts
              alerts={[...open, ...alerts.filter(({ dismissedBy }) => dismissedBy)]}
              id={editable ? id : undefined}
            />
            <section className="card optional">
              <Meters standing={standing} />
            </section>
            {plan ? (
              <Schedule id={id} />
            ) : (
              <p className="muted">
                With a <Link href={href('/experiment/plan/', { id })}>plan</Link>, this page also
                shows which photos are due, and checks the leaf counts.
              </p>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

export default function MonitorPage(): ReactNode {
  return <ExperimentFrame>{(experiment) => <Monitor experiment={experiment} />}</ExperimentFrame>;
}
