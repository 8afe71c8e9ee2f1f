'use client';

import type { ReactNode } from 'react';
import { AcrossFrame } from '../../experiment/across-frame.tsx';
import { Results } from '../../results/results.tsx';

export default function AcrossPage(): ReactNode {
  return <AcrossFrame>{(ids) => <Results ids={ids} name="Across experiments" />}</AcrossFrame>;
}
