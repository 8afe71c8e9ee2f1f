'use client';

import dynamic from 'next/dynamic';
import type { ReactNode } from 'react';
import { Title } from '../../ui/states.tsx';

const Explorer = dynamic(() => import('./explorer.tsx'), { ssr: false });

export default function ExplorerPage(): ReactNode {
  return (
    <div className="explorer">
      <Title>GraphQL</Title>
      <Explorer />
    </div>
  );
}
