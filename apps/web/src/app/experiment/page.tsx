'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { type Experiment, ExperimentFrame } from '../../experiment/frame.tsx';
import { Results } from '../../results/results.tsx';
import { Empty } from '../../ui/states.tsx';
import { href } from '../../ui/url.ts';
import { DropZone } from '../../upload/drop-zone.tsx';
import { FileProblems } from '../../upload/status.tsx';

function Answer({
  experiment: { id, name, hasLeaves, plan, editable },
}: {
  experiment: Experiment;
}): ReactNode {
  return (
    <>
      {!hasLeaves && !plan && editable && (
        <section className="card">
          <div className="row spread">
            <div>
              <h2>Start with a plan</h2>
              <p className="muted">
                It gives a random layout, labels that place each photo and set its scale, and
                alerts. If the photos are taken already, drop them below.
              </p>
            </div>
            <Link className="button primary" href={href('/experiment/plan/', { id })}>
              Plan the trial
            </Link>
          </div>
        </section>
      )}
      {!hasLeaves &&
        (editable ? (
          <DropZone experimentId={id} planned={plan !== null} />
        ) : (
          <Empty title="No leaves yet">Results appear here as photos are graded.</Empty>
        ))}
      <FileProblems experimentId={id} />
      {hasLeaves && <Results ids={[id]} name={name} />}
    </>
  );
}

export default function ResultsPage(): ReactNode {
  return <ExperimentFrame>{(experiment) => <Answer experiment={experiment} />}</ExperimentFrame>;
}
