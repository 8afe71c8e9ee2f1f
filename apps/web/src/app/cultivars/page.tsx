'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { counted } from '#grading';
import { graphql, useData } from '../../api/client.ts';
import { Search } from '../../ui/controls.tsx';
import { Empty, Loaded, Title } from '../../ui/states.tsx';
import { href, useUrl } from '../../ui/url.ts';

const CultivarsQuery = graphql(`
  query Cultivars($find: String, $after: String) {
    cultivars(containing: $find, first: 100, after: $after) {
      totalCount
      pageInfo { hasNextPage endCursor }
      nodes { name entries(first: 5) { totalCount nodes { experiment { name } } } }
    }
  }
`);

export default function CultivarsPage(): ReactNode {
  const url = useUrl();
  const query = useData(CultivarsQuery, { find: url.text('find'), after: url.text('after') });
  return (
    <>
      <Title>Cultivars</Title>
      <header className="toolbar spread">
        <h1>Cultivars</h1>
        <Search
          label="Find a cultivar"
          value={url.text('find')}
          onChange={(find) => url.set({ find, after: null })}
        />
      </header>
      <Loaded query={query}>
        {({ cultivars: { nodes, totalCount, pageInfo } }) =>
          totalCount === 0 ? (
            <Empty title="No cultivars to show">
              They come from the plan, or the folders' names, of an <Link href="/">experiment</Link>
              .
            </Empty>
          ) : (
            <section className="card long scroll">
              <table>
                <thead>
                  <tr>
                    <th>{counted(totalCount, 'cultivar')}</th>
                    <th>Experiments</th>
                  </tr>
                </thead>
                <tbody>
                  {nodes.map(({ name, entries }) => (
                    <tr key={name}>
                      <th scope="row">
                        <Link prefetch={false} href={href('/cultivar/', { name })}>
                          {name}
                        </Link>
                      </th>
                      <td>
                        {entries.nodes.map(({ experiment }) => experiment.name).join(' · ')}
                        {entries.totalCount > entries.nodes.length && (
                          <span className="muted">
                            {' '}
                            and {entries.totalCount - entries.nodes.length} earlier
                          </span>
                        )}
                      </td>
                    </tr>
                  ))}
                </tbody>
              </table>
              {totalCount > nodes.length && (
                <div className="pager">
                  <button
                    type="button"
                    disabled={!url.text('after')}
                    onClick={() => url.set({ after: null })}
                  >
                    First
                  </button>
                  <button
                    type="button"
                    disabled={!pageInfo.hasNextPage}
                    onClick={() => url.set({ after: pageInfo.endCursor })}
                  >
                    Next
                  </button>
                </div>
              )}
            </section>
          )
        }
      </Loaded>
    </>
  );
}
