'use client';

import type { ReactNode } from 'react';
import { type Experiment, ExperimentFrame } from '../../experiment/frame.tsx';
import { Results } from '../../results/results.tsx';
import { DropZone } from '../../upload/drop-zone.tsx';
import { FileProblems } from '../../upload/status.tsx';

function Answer({ experiment: { id, name, hasLeaves } }: { experiment: Experiment }): ReactNode {
  return (
    <>
      {!hasLeaves && <DropZone experimentId={id} />}
      <FileProblems experimentId={id} />
      {hasLeaves && <Results ids={[id]} name={name} />}
    </>
  );
}

export default function ResultsPage(): ReactNode {
  return <ExperimentFrame>{(experiment) => <Answer experiment={experiment} />}</ExperimentFrame>;
}
