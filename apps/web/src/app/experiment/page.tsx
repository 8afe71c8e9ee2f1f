'use client';

import type { ReactNode } from 'react';
import { type Experiment, ExperimentFrame } from '../../experiment/frame.tsx';
import { Results } from '../../results/results.tsx';
import { DropZone } from '../../upload/drop-zone.tsx';
import { FileProblems } from '../../upload/status.tsx';

function Answer({ experiment: { id, name, progress } }: { experiment: Experiment }): ReactNode {
  return (
    <>
      {progress.graded === 0 && <DropZone experimentId={id} />}
      <FileProblems experimentId={id} />
      {progress.graded > 0 && <Results ids={[id]} name={name} />}
    </>
  );
}

export default function ResultsPage(): ReactNode {
  return <ExperimentFrame>{(experiment) => <Answer experiment={experiment} />}</ExperimentFrame>;
}
