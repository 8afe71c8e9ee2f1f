'use client';

import type { ReactNode } from 'react';
import { compareNames } from '#grading';
import { AcrossFrame } from '../../../experiment/across-frame.tsx';
import { LeafBrowser } from '../../../leaves/browser.tsx';
import { useAnalysis } from '../../../results/analysis.ts';
import { Loaded } from '../../../ui/states.tsx';

function Leaves({ ids }: { ids: string[] }): ReactNode {
  return (
    <Loaded query={useAnalysis(ids)}>
      {({ analysis: { cultivars, days, gradeLimits, inoculations } }) => (
        <LeafBrowser
          experimentIds={ids}
          cultivars={cultivars.nodes.map(({ cultivar }) => cultivar).sort(compareNames)}
          days={days}
          inoculations={inoculations.map(({ id, batch, isolate }) => [
            id,
            [batch, isolate].filter(Boolean).join(' · '),
          ])}
          limits={gradeLimits}
        />
      )}
    </Loaded>
  );
}

export default function AcrossLeavesPage(): ReactNode {
  return <AcrossFrame>{(ids) => <Leaves ids={ids} />}</AcrossFrame>;
}
