'use client';

import type { ReactNode } from 'react';
import { compareNames } from '#grading';
import { useEntries } from '../../../experiment/entries.ts';
import { type Experiment, ExperimentFrame } from '../../../experiment/frame.tsx';
import { LeafBrowser } from '../../../leaves/browser.tsx';
import { inoculationName } from '../../../leaves/gallery.tsx';

function Leaves({
  experiment: { id, days, protocol, inoculations },
}: {
  experiment: Experiment;
}): ReactNode {
  const cultivars = useEntries(id)
    .map(({ cultivar }) => cultivar.name)
    .sort(compareNames);
  return (
    <LeafBrowser
      experimentIds={[id]}
      cultivars={cultivars}
      days={days}
      inoculations={inoculations.nodes.map((own) => [
        own.id,
        inoculationName(own) || 'Not recorded',
      ])}
      limits={protocol.gradeLimits}
    />
  );
}

export default function LeavesPage(): ReactNode {
  return <ExperimentFrame>{(experiment) => <Leaves experiment={experiment} />}</ExperimentFrame>;
}
