import type { ReactNode } from 'react';
import { counted, gradeRange } from '#grading';
import { graphql, useData } from '../api/client.ts';
import { Choice, Toggle } from '../ui/controls.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { type Params, useUrl } from '../ui/url.ts';
import { LeafFields } from './fields.ts';
import { Gallery } from './gallery.tsx';
import { LayerToggles } from './layers.tsx';

const PAGE = 42;

const LeavesQuery = graphql(
  `query Leaves($filter: ObservationFilter!, $order: ObservationOrder!, $first: Int, $after: String, $last: Int, $before: String) {
    observations(filter: $filter, order: $order, first: $first, after: $after, last: $last, before: $before) {
      totalCount
      pageInfo { hasNextPage hasPreviousPage startCursor endCursor }
      nodes { ...LeafFields }
    }
  }`,
  [LeafFields],
);

const ORDERS = [
  ['PHOTO', 'As photographed'],
  ['MOST_SEVERE', 'Most severe first'],
  ['LEAST_SEVERE', 'Least severe first'],
] as const;

interface LeafBrowserProps {
  experimentIds: string[];
  cultivars: string[];
  days: number[];
  inoculations: (readonly [id: string, name: string])[];
  limits: readonly number[];
}

/** The leaves of some experiments, with filters. */
export function LeafBrowser({
  experimentIds,
  cultivars,
  days,
  inoculations,
  limits,
}: LeafBrowserProps): ReactNode {
  const url = useUrl();
  const chosen = url.all('inoculation');
  const filter = {
    experimentIds,
    cultivar: url.text('cultivar'),
    replicate: url.text('replicate'),
    inoculationIds: chosen.length ? chosen : null,
    dpi: url.number('dpi'),
    grade: url.number('grade'),
    flagged: url.text('flagged') ? true : null,
  };
  const order = ORDERS.find(([name]) => name === url.text('order'))?.[0] ?? 'PHOTO';
  const before = url.text('before');
  const page = before ? { last: PAGE, before } : { first: PAGE, after: url.text('after') };
  const query = useData(LeavesQuery, { filter, order, ...page });
  const set = (params: Params) => url.set({ after: null, before: null, ...params });
  const turn = (params: Params) => {
    set(params);
    scrollTo(0, 0);
  };
  return (
    <>
      <div className="toolbar no-print">
        <Choice
          label="Cultivar"
          value={filter.cultivar}
          onChange={(cultivar) => set({ cultivar })}
          options={[['', 'All'], ...cultivars.map((name) => [name, name] as const)]}
        />
        {inoculations.length > 1 && (
          <Choice
            label="Inoculation"
            value={chosen.join()}
            onChange={(ids) => set({ inoculation: ids.split(',') })}
            options={[
              ['', 'All'],
              ...(chosen.length > 1 ? [[chosen.join(), 'Those in the ranking'] as const] : []),
              ...inoculations,
            ]}
          />
        )}
        {days.length > 0 && (
          <Choice
            label="Day"
            value={filter.dpi}
            onChange={(dpi) => set({ dpi })}
            options={[['', 'All'], ...days.map((day) => [day, `Day ${day}`] as const)]}
          />
        )}
        <Choice
          label="Grade"
          value={filter.grade}
          onChange={(grade) => set({ grade })}
          options={[
            ['', 'All'],
            ...limits.map(
              (_, grade) => [grade, `${grade} (${gradeRange(grade, limits)})`] as const,
            ),
          ]}
        />
        <Choice
          label="Order"
          value={order}
          onChange={(name) => set({ order: name })}
          options={[...ORDERS]}
        />
        <Toggle
          label="Flagged only"
          checked={Boolean(filter.flagged)}
          onChange={(flagged) => set({ flagged })}
        />
        <LayerToggles />
        {filter.replicate && (
          <button type="button" onClick={() => set({ replicate: null })}>
            Only replicate {filter.replicate} ✕
          </button>
        )}
      </div>
      <Loaded query={query}>
        {({ observations: { nodes, totalCount, pageInfo } }) =>
          totalCount === 0 ? (
            <Empty title="No leaves to show">
              Widen the filters, or add photos on the Photos tab.
            </Empty>
          ) : (
            <>
              <p className="muted">{counted(totalCount, 'leaf', 'leaves')}</p>
              <Gallery leaves={nodes} limits={limits} />
              {totalCount > PAGE && (
                <div className="pager no-print">
                  <button
                    type="button"
                    disabled={!pageInfo.hasPreviousPage}
                    onClick={() => turn({ before: pageInfo.startCursor })}
                  >
                    Previous
                  </button>
                  <button
                    type="button"
                    disabled={!pageInfo.hasNextPage}
                    onClick={() => turn({ after: pageInfo.endCursor })}
                  >
                    Next
                  </button>
                </div>
              )}
            </>
          )
        }
      </Loaded>
    </>
  );
}
