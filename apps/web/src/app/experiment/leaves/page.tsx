'use client';

import type { ReactNode } from 'react';
import { compareNames } from '#grading';
import { useEntries } from '../../../experiment/entries.ts';
import { type Experiment, ExperimentFrame } from '../../../experiment/frame.tsx';
import { LeafBrowser } from '../../../leaves/browser.tsx';

function Leaves({ experiment: { id, days, protocol } }: { experiment: Experiment }): ReactNode {
  const cultivars = useEntries(id)
    .map(({ cultivar }) => cultivar.name)
    .sort(compareNames);
  return (
    <LeafBrowser
      experimentIds={[id]}
      cultivars={cultivars}
      days={days}
      limits={protocol.gradeLimits}
    />
  );
}

export default function LeavesPage(): ReactNode {
  return <ExperimentFrame>{(experiment) => <Leaves experiment={experiment} />}</ExperimentFrame>;
}
