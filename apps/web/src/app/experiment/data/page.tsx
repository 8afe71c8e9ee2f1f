'use client';

import type { ReactNode } from 'react';
import { graphql, useData } from '../../../api/client.ts';
import { Downloads } from '../../../data/downloads.tsx';
import { GetData } from '../../../data/get-data.tsx';
import { Imports } from '../../../data/imports.tsx';
import { SnapshotFields, Snapshots } from '../../../data/snapshots.tsx';
import { type Experiment, ExperimentFrame } from '../../../experiment/frame.tsx';
import { Loaded } from '../../../ui/states.tsx';
import { useUrl } from '../../../ui/url.ts';

const SnapshotsQuery = graphql(
  `query Snapshots($id: ID!) { experiment(id: $id) { snapshots { ...SnapshotFields } } }`,
  [SnapshotFields],
);

function DataOf({ id, editable }: Experiment): ReactNode {
  const query = useData(SnapshotsQuery, { id });
  const wanted = useUrl().text('snapshot');
  return (
    <Loaded query={query}>
      {({ experiment }) => {
        const snapshots = experiment?.snapshots ?? [];
        const names = snapshots.map(({ name }) => name);
        const snapshot = names.find((name) => name === wanted) ?? null;
        return (
          <>
            <div className="columns">
              <Downloads experimentId={id} snapshot={snapshot} snapshots={names} />
              <Snapshots experimentId={id} snapshots={snapshots} chosen={snapshot} />
            </div>
            <Imports id={id} editable={editable} />
            <GetData experimentId={id} snapshot={snapshot} />
          </>
        );
      }}
    </Loaded>
  );
}

export default function DataPage(): ReactNode {
  return <ExperimentFrame>{(experiment) => <DataOf {...experiment} />}</ExperimentFrame>;
}
