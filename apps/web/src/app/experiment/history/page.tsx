'use client';

import { type ReactNode, useState } from 'react';
import { graphql, useData } from '../../../api/client.ts';
import { type Experiment, ExperimentFrame } from '../../../experiment/frame.tsx';
import { ChangeFields, Changes } from '../../../review/changes.tsx';
import { Pager } from '../../../ui/controls.tsx';
import { Loaded } from '../../../ui/states.tsx';

const PAGE = 50;

const HistoryQuery = graphql(
  `query History($id: ID!, $first: Int!, $after: String) {
    experiment(id: $id) { changes(first: $first, after: $after) { totalCount pageInfo { endCursor } nodes { ...ChangeFields } } }
  }`,
  [ChangeFields],
);

function History({ experiment: { id, editable } }: { experiment: Experiment }): ReactNode {
  const [cursors, setCursors] = useState<(string | null)[]>([]);
  return (
    <Loaded query={useData(HistoryQuery, { id, first: PAGE, after: cursors.at(-1) })}>
      {({ experiment }) =>
        experiment && (
          <section className="card long">
            <h2>Who changed what</h2>
            <Changes changes={experiment.changes.nodes} editable={editable} linked />
            <Pager
              page={cursors.length}
              size={PAGE}
              total={experiment.changes.totalCount}
              onChange={(page) =>
                setCursors([...cursors, experiment.changes.pageInfo.endCursor].slice(0, page))
              }
            />
          </section>
        )
      }
    </Loaded>
  );
}

export default function HistoryPage(): ReactNode {
  return <ExperimentFrame>{(experiment) => <History experiment={experiment} />}</ExperimentFrame>;
}
