'use client';

import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { counted } from '#grading';
import { ForEditors } from '../account/role.tsx';
import { graphql, useChange, useData } from '../api/client.ts';
import { ArchiveImport } from '../data/archive-import.tsx';
import { ExampleOffer, NewExperiment } from '../experiment/create.tsx';
import { type Listed, TrialCard } from '../monitor/trial-card.tsx';
import { Pager, Search } from '../ui/controls.tsx';
import { Empty, Loaded, Problem, Title } from '../ui/states.tsx';
import { href } from '../ui/url.ts';
import { usePage } from '../ui/use-page.ts';

const ExperimentsQuery = graphql(`
  query Experiments {
    experiments(first: 5000) { nodes { id name createdAt lockedAt lockedBy protocol { title } } }
    deleted: experiments(deleted: true) { nodes { id name } }
  }
`);
const Restore = graphql(`mutation Restore($id: ID!) { restoreExperiment(id: $id) { id } }`);

function ExperimentList({ experiments }: { experiments: Listed[] }): ReactNode {
  const [ticked, setTicked] = useState<string[]>([]);
  const runningFirst = experiments.toSorted(
    (a, b) => Number(Boolean(a.lockedAt)) - Number(Boolean(b.lockedAt)),
  );
  const { shown, pager, search } = usePage(runningFirst, ({ name }) => name, 12);
  const several = experiments.length > 1;
  const tick = ({ id, name }: Listed) => (
    <input
      type="checkbox"
      aria-label={`Tick ${name}`}
      checked={ticked.includes(id)}
      onChange={({ target }) =>
        setTicked(target.checked ? [...ticked, id] : ticked.filter((other) => other !== id))
      }
    />
  );
  return (
    <>
      {experiments.length > 5 && (
        <div className="no-print">
          <Search label="Find an experiment" {...search} />
        </div>
      )}
      {shown.map((experiment) => (
        <TrialCard key={experiment.id} experiment={experiment} tick={several && tick(experiment)} />
      ))}
      <Pager {...pager} />
      {ticked.length > 1 ? (
        <Link className="button primary floating" href={href('/across/', { id: ticked })}>
          Analyse {ticked.length} together
        </Link>
      ) : (
        several && (
          <p className="muted no-print">
            Tick experiments that share checks to analyse them together.
          </p>
        )
      )}
    </>
  );
}

function Deleted({ experiments }: { experiments: { id: string; name: string }[] }): ReactNode {
  const restore = useChange(Restore);
  return (
    experiments.length > 0 && (
      <details className="card no-print">
        <summary>{counted(experiments.length, 'deleted experiment')}</summary>
        <ul className="list">
          {experiments.map(({ id, name }) => (
            <li key={id} className="split">
              {name}
              <button type="button" className="small" onClick={() => restore.mutate({ id })}>
                Restore
              </button>
            </li>
          ))}
        </ul>
        <Problem error={restore.error} />
      </details>
    )
  );
}

export default function HomePage(): ReactNode {
  const [creating, setCreating] = useState(false);
  return (
    <Loaded query={useData(ExperimentsQuery, {}, () => 15_000)}>
      {({ experiments: { nodes }, deleted }) => {
        const running = nodes.filter(({ lockedAt }) => !lockedAt).length;
        return (
          <>
            <Title>Experiments</Title>
            <header className="row spread">
              <div className="page-head">
                <h1>Experiments</h1>
                <p className="muted">
                  {nodes.length
                    ? `${running} running, ${nodes.length - running} signed off.`
                    : 'Plan a trial, photograph its trays, and see which cultivars resist.'}
                </p>
              </div>
              {nodes.length > 0 && !creating && (
                <ForEditors>
                  <button
                    type="button"
                    className="primary no-print"
                    onClick={() => setCreating(true)}
                  >
                    New experiment
                  </button>
                </ForEditors>
              )}
            </header>
            <ForEditors>
              {(creating || nodes.length === 0) && <NewExperiment />}
              {creating && <ArchiveImport />}
            </ForEditors>
            {nodes.length ? (
              <ExperimentList experiments={nodes} />
            ) : (
              <ForEditors
                otherwise={
                  <Empty title="No experiments to show">Those that you may see appear here.</Empty>
                }
              >
                <ExampleOffer />
              </ForEditors>
            )}
            <ForEditors>
              {nodes.length === 0 && <ArchiveImport />}
              <Deleted experiments={deleted.nodes} />
            </ForEditors>
          </>
        );
      }}
    </Loaded>
  );
}
