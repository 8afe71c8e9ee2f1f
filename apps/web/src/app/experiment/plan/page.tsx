'use client';

import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { counted } from '#grading';
import { useData } from '../../../api/client.ts';
import { type Experiment, ExperimentFrame } from '../../../experiment/frame.tsx';
import { PlanForm } from '../../../plan/form.tsx';
import { Layout } from '../../../plan/layout.tsx';
import { type Planned, PlanQuery } from '../../../plan/plan.ts';
import { Printing } from '../../../plan/printing.tsx';
import { calendarDay } from '../../../ui/format.ts';
import { Empty, Loaded } from '../../../ui/states.tsx';
import { href } from '../../../ui/url.ts';

const and = (items: unknown[]) => new Intl.ListFormat('en-GB').format(items.map(String));

function PlanView({
  experiment: { id, name, editable },
  planned,
}: {
  experiment: Experiment;
  planned: Planned;
}): ReactNode {
  const [editing, setEditing] = useState(false);
  const { plan } = planned;
  if (!plan && !editable)
    return <Empty title="There is no plan">The photos' names made up the design.</Empty>;
  if (!plan || editing)
    return <PlanForm id={id} planned={planned} onDone={() => setEditing(false)} />;
  const checks = plan.cultivars.flatMap(({ name, role }) =>
    role ? `${name} (${role.toLowerCase()})` : [],
  );
  return (
    <>
      <div className="toolbar spread">
        <div className="stack tight">
          <p className="headline">
            {counted(plan.cultivars.length, 'cultivar')} with{' '}
            {and([...plan.isolates, ...(plan.mock ? ['a mock'] : [])])}, in{' '}
            {counted(plan.replicates, 'replicate')} of {counted(plan.leaves, 'leaf', 'leaves')}.
          </p>
          <p className="muted">
            Inoculated on {and(plan.dates.map(calendarDay))}, and photographed on day{' '}
            {and(plan.days)}. {checks.length ? `Checks: ${and(checks)}.` : 'No checks.'} Seed{' '}
            {plan.seed}.
          </p>
        </div>
        {editable && (
          <div className="row no-print">
            <button type="button" onClick={() => setEditing(true)}>
              Change the plan
            </button>
            <Link className="button" href={href('/experiment/photos/', { id })}>
              Add photos
            </Link>
          </div>
        )}
      </div>
      <Printing id={id} dates={plan.dates} />
      <Layout id={id} name={name} dates={plan.dates} />
    </>
  );
}

function LoadedPlan({ experiment }: { experiment: Experiment }): ReactNode {
  const query = useData(PlanQuery, { id: experiment.id });
  return (
    <Loaded query={query}>
      {({ experiment: planned }) =>
        planned &&
        !query.isPlaceholderData && <PlanView experiment={experiment} planned={planned} />
      }
    </Loaded>
  );
}

export default function PlanPage(): ReactNode {
  return (
    <ExperimentFrame>{(experiment) => <LoadedPlan experiment={experiment} />}</ExperimentFrame>
  );
}
