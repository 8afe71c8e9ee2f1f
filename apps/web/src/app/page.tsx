'use client';

import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { counted } from '#grading';
import { graphql, type ResultOf, useChange, useData } from '../api/client.ts';
import { ExampleOffer, NewExperiment } from '../experiment/create.tsx';
import { Pager, Search } from '../ui/controls.tsx';
import { day } from '../ui/format.ts';
import { Loaded, Problem, Title } from '../ui/states.tsx';
import { href } from '../ui/url.ts';
import { usePage } from '../ui/use-page.ts';

const ExperimentsQuery = graphql(`
  query Experiments { experiments(first: 5000) { nodes { id name generated createdAt protocol { title } } } }
`);
const SummaryQuery = graphql(`
  query Summary($id: ID!) { experiment(id: $id) { hasLeaves progress { queued graded failed } analysis { headline batches { status } notes { level } } } }
`);
const Delete = graphql(`mutation Delete($id: ID!) { deleteExperiment(id: $id) { id name } }`);
const Restore = graphql(`mutation Restore($id: ID!) { restoreExperiment(id: $id) { id } }`);

type Listed = ResultOf<typeof ExperimentsQuery>['experiments']['nodes'][number];

const BATCH_CAUTIONS: Record<string, string> = {
  WITHHELD: 'A batch is withheld',
  OVERRIDDEN: 'Controls overridden',
  UNVALIDATED: 'Unvalidated',
};

function Summary({ experiment }: { experiment: Listed }): ReactNode {
  const summary = useData(SummaryQuery, { id: experiment.id }, (data) =>
    data?.experiment?.progress.queued ? 2000 : false,
  ).data?.experiment;
  const { queued = 0, graded = 0, failed = 0 } = summary?.progress ?? {};
  const { batches = [], notes = [] } = summary?.hasLeaves ? summary.analysis : {};
  const warnings = notes.filter(({ level }) => level !== 'INFO').length;
  const cautions = [
    ...new Set(batches.flatMap(({ status }) => BATCH_CAUTIONS[status] ?? [])),
    ...(warnings ? [counted(warnings, 'warning')] : []),
  ];
  const facts = [
    experiment.protocol.title,
    day(experiment.createdAt),
    graded && counted(graded, 'photo'),
    queued && `${queued} being graded`,
    failed && `${failed} failed`,
  ];
  return (
    <>
      <p>
        {summary ? (summary.hasLeaves ? summary.analysis.headline : 'No leaves graded yet.') : '…'}
      </p>
      <p className="muted row">
        {facts.filter(Boolean).join(' · ')}
        {cautions.map((caution) => (
          <span key={caution} className="badge warning">
            {caution}
          </span>
        ))}
      </p>
    </>
  );
}

function ExperimentList({
  experiments,
  onDelete,
}: {
  experiments: Listed[];
  onDelete(id: string): void;
}): ReactNode {
  const [ticked, setTicked] = useState<string[]>([]);
  const { shown, pager, search } = usePage(experiments, ({ name }) => name, 12);
  const tick = (id: string, on: boolean) =>
    setTicked(on ? [...ticked, id] : ticked.filter((other) => other !== id));
  return (
    <>
      {experiments.length > 1 && (
        <div className="toolbar spread no-print">
          <Search label="Find an experiment" {...search} />
          {ticked.length > 1 ? (
            <Link className="button primary" href={href('/across/', { id: ticked })}>
              Analyse {ticked.length} together
            </Link>
          ) : (
            <span className="muted">
              Tick experiments that share checks to analyse them together.
            </span>
          )}
        </div>
      )}
      {shown.map((experiment) => (
        <article key={experiment.id} className="card tight">
          <div className="row spread">
            <h2 className="row">
              {experiments.length > 1 && (
                <input
                  type="checkbox"
                  aria-label={`Tick ${experiment.name}`}
                  checked={ticked.includes(experiment.id)}
                  onChange={({ target }) => tick(experiment.id, target.checked)}
                />
              )}
              <Link href={href('/experiment/', { id: experiment.id })}>{experiment.name}</Link>
            </h2>
            <button
              type="button"
              className="small no-print"
              onClick={() => confirm(`Delete “${experiment.name}”?`) && onDelete(experiment.id)}
            >
              Delete
            </button>
          </div>
          <Summary experiment={experiment} />
        </article>
      ))}
      <Pager {...pager} />
    </>
  );
}

export default function HomePage(): ReactNode {
  const query = useData(ExperimentsQuery, {});
  const [remove, restore] = [useChange(Delete), useChange(Restore)];
  const deleted = remove.data?.deleteExperiment;
  return (
    <>
      <Title>Experiments</Title>
      <header className="page-head">
        <h1>Experiments</h1>
        <p className="muted">
          Create an experiment, drop a folder of tray photos on it, and see which cultivars resist.
        </p>
      </header>
      <NewExperiment />
      {deleted && (
        <p className="notice row spread" role="status">
          “{deleted.name}” was deleted.
          <button
            type="button"
            onClick={() => restore.mutate({ id: deleted.id }, { onSuccess: remove.reset })}
          >
            Undo
          </button>
        </p>
      )}
      <Problem error={remove.error ?? restore.error} />
      <Loaded query={query}>
        {({ experiments: { nodes } }) =>
          nodes.length ? (
            <ExperimentList experiments={nodes} onDelete={(id) => remove.mutate({ id })} />
          ) : (
            <ExampleOffer />
          )
        }
      </Loaded>
    </>
  );
}
