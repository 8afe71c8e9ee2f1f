import type { ReactNode } from 'react';
import { graphql, useData } from '../api/client.ts';
import { Tabs } from '../ui/shell.tsx';
import { Title } from '../ui/states.tsx';
import { href, useUrl } from '../ui/url.ts';

const NamesQuery = graphql(`query Names { experiments(first: 5000) { nodes { id name } } }`);

/** The heading and tabs of several experiments that are analysed together. */
export function AcrossFrame({ children }: { children: (ids: string[]) => ReactNode }): ReactNode {
  const ids = useUrl().all('id');
  const experiments =
    useData(NamesQuery, {}).data?.experiments.nodes.filter(({ id }) => ids.includes(id)) ?? [];
  return (
    <>
      <Title>Across experiments</Title>
      <header className="page-head">
        <h1>Across {ids.length} experiments</h1>
        <p className="muted">{experiments.map(({ name }) => name).join(' · ')}</p>
        <Tabs
          label="Experiments"
          links={[
            [href('/across/', { id: ids }), 'Results'],
            [href('/across/leaves/', { id: ids }), 'Leaves'],
          ]}
        />
      </header>
      {children(ids)}
    </>
  );
}
