import { useQueryClient } from '@tanstack/react-query';
import Link from 'next/link';
import { type ReactNode, useEffect, useRef } from 'react';
import { counted } from '#grading';
import { graphql, type ResultOf, useData } from '../api/client.ts';
import { Tabs } from '../ui/shell.tsx';
import { Loaded, Missing, Title } from '../ui/states.tsx';
import { href, useUrl } from '../ui/url.ts';
import { UploadProgress } from '../upload/status.tsx';
import { isUploading, useUpload } from '../upload/uploads.ts';

const ExperimentQuery = graphql(`
  query Experiment($id: ID!) {
    experiment(id: $id) {
      id name generated hasLeaves days editable lockedAt lockedBy
      diseases namingNotice
      protocol { name title gradeLimits readsSites }
      plan { seed }
      changes { totalCount }
      progress { queued graded inbox failed }
      entries { totalCount }
      inoculations { nodes { id date isolate { name } } }
    }
  }
`);

export type Experiment = NonNullable<ResultOf<typeof ExperimentQuery>['experiment']>;

function tabsOf({ progress: { inbox } }: Experiment): Record<string, string> {
  return {
    '': 'Results',
    'plan/': 'Plan',
    'photos/': 'Photos',
    ...(inbox > 0 && { 'inbox/': `Inbox (${inbox})` }),
    'review/': 'Review',
    'monitor/': 'Monitor',
    'leaves/': 'Leaves',
    'cultivars/': 'Selection',
    'report/': 'Report',
    'data/': 'Data',
    'history/': 'History',
    'settings/': 'Settings',
  };
}

/** Asks for everything on the page again whenever `news` changes. */
function useRefreshOn(news: string | undefined, settled: boolean): void {
  const queries = useQueryClient();
  const last = useRef(news);
  useEffect(() => {
    // While photos arrive, a slow answer is left to finish; the last change must not be missed.
    if (last.current && last.current !== news)
      queries.invalidateQueries(undefined, { cancelRefetch: settled });
    last.current = news;
  }, [news, settled, queries]);
}

/** An experiment's heading, tabs and live progress, around one of its pages. */
export function ExperimentFrame({
  children,
}: {
  children: (experiment: Experiment) => ReactNode;
}): ReactNode {
  const id = useUrl().text('id') ?? '0';
  const uploading = isUploading(useUpload(id));
  const query = useData(ExperimentQuery, { id }, (data) =>
    uploading || data?.experiment?.progress.queued ? 700 : 5000,
  );
  const { progress, changes } = query.data?.experiment ?? {};
  const news =
    progress &&
    [progress.graded, progress.inbox, progress.failed, changes?.totalCount, uploading].join();
  useRefreshOn(news, !progress?.queued);
  return (
    <Loaded query={query}>
      {({ experiment }) =>
        experiment ? (
          <>
            <Title>{experiment.name}</Title>
            <header className="page-head no-print">
              <div className="row">
                <h1>{experiment.name}</h1>
                {experiment.lockedAt && (
                  <span className="badge">Signed off by {experiment.lockedBy}</span>
                )}
                {experiment.generated && (
                  <span className="badge warning">Generated: these trays were drawn by code</span>
                )}
              </div>
              <p className="muted">
                {experiment.protocol.title} · {counted(experiment.entries.totalCount, 'cultivar')} ·{' '}
                {counted(experiment.progress.graded, 'photo')} graded
              </p>
              <Tabs
                label="Experiment"
                links={Object.entries(tabsOf(experiment)).map(([tab, text]) => [
                  href(`/experiment/${tab}`, { id }),
                  text,
                ])}
              />
            </header>
            {experiment.namingNotice && (
              <p className="notice">
                {experiment.namingNotice}{' '}
                <Link
                  className="no-print"
                  href={href('/models/', { protocol: experiment.protocol.name })}
                >
                  How
                </Link>
              </p>
            )}
            <UploadProgress experiment={experiment} />
            {children(experiment)}
          </>
        ) : (
          <Missing what="experiment" />
        )
      }
    </Loaded>
  );
}
