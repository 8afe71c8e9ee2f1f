import Link from 'next/link';
import type { ReactNode } from 'react';
import type { ChartProps } from '../charts/cultivar-rows.ts';
import { DiseaseChart, LevelTable } from '../charts/diseases.tsx';
import { DistributionChart } from '../charts/distribution.tsx';
import { FilePrefix } from '../charts/figure.tsx';
import { GradesChart } from '../charts/grades.tsx';
import { IsolateChart } from '../charts/isolates.tsx';
import { OverviewChart } from '../charts/overview.tsx';
import { ProgressChart } from '../charts/progress.tsx';
import { RankingChart } from '../charts/ranking.tsx';
import { Pager, Search } from '../ui/controls.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { href, useUrl } from '../ui/url.ts';
import { usePage } from '../ui/use-page.ts';
import {
  type Analysis,
  leavesLink,
  settingsParams,
  useAnalysis,
  useRows,
  useSettings,
} from './analysis.ts';
import { ModelFacts, ReproduceButton } from './model.tsx';
import { BatchOverride, ModelChecks, Notes } from './notes.tsx';
import { ModelControls, TraitControls } from './settings.tsx';
import { ResultsTable } from './table.tsx';

/** Above this many cultivars, an overview shows them all and the other charts a page at a time. */
export const NAMED_AT_ONCE = 40;
const PAGE = 25;

export function DetailCharts(props: ChartProps): ReactNode {
  return (
    <>
      <DiseaseChart {...props} />
      <LevelTable {...props} />
      <IsolateChart {...props} />
      <div className="columns">
        {props.rows.some(({ severities }) => severities.length) && <DistributionChart {...props} />}
        {props.analysis.cultivars.nodes.some(({ gradeCounts }) => gradeCounts.some(Boolean)) && (
          <GradesChart {...props} />
        )}
      </div>
      <ProgressChart {...props} />
    </>
  );
}

function TickedTable({ ids, ...chart }: ChartProps & { ids: string[] }): ReactNode {
  const [url, settings] = [useUrl(), useSettings()];
  const ticked = url.all('c');
  const onTick = (name: string, on: boolean) =>
    url.set({ c: on ? [...ticked, name] : ticked.filter((other) => other !== name) });
  return (
    <section className="card long">
      <div className="row spread">
        <h2>The numbers</h2>
        {ticked.length > 1 ? (
          <Link
            className="button primary"
            href={href('/compare/', { id: ids, c: ticked, ...settingsParams(settings) })}
          >
            Compare {ticked.length} side by side
          </Link>
        ) : (
          <span className="muted no-print">Tick two or more to see them side by side.</span>
        )}
      </div>
      <ResultsTable {...chart} ticks={{ ticked, onTick }} />
    </section>
  );
}

function Findings({ ids, analysis }: { ids: string[]; analysis: Analysis }): ReactNode {
  const url = useUrl();
  const all = analysis.cultivars.nodes;
  const many = all.length > NAMED_AT_ONCE;
  const { shown, pager, search } = usePage(
    all,
    ({ cultivar }) => cultivar,
    many ? PAGE : NAMED_AT_ONCE,
  );
  const chart = { analysis, rows: useRows(ids, shown), leaves: leavesLink(ids, analysis) };
  const notes = (...levels: string[]) =>
    analysis.notes.filter(({ level }) => levels.includes(level));
  return (
    <>
      <div className="toolbar spread">
        <p className="headline">{analysis.headline}</p>
        <div className="toolbar no-print">
          <TraitControls analysis={analysis} />
        </div>
      </div>
      <Notes notes={notes('BLOCKER')} />
      {analysis.batches.map((batch) => (
        <BatchOverride key={batch.name} batch={batch} />
      ))}
      <Notes
        notes={notes('WARNING').filter(({ code }) => code !== 'inbox' || ids.length > 1)}
        id={ids.length === 1 ? ids[0] : undefined}
      />
      <ModelChecks checks={analysis.modelChecks} id={ids.length === 1 ? ids[0] : undefined} />
      {many && (
        <>
          <OverviewChart
            analysis={analysis}
            shown={shown}
            onPick={(place) => url.set({ page: Math.floor(place / PAGE), find: null })}
          />
          <div className="toolbar spread no-print">
            <Search label="Find a cultivar" {...search} />
            <Pager {...pager} />
          </div>
        </>
      )}
      {shown.length > 0 ? (
        <>
          <RankingChart {...chart} />
          <DetailCharts {...chart} />
          <TickedTable ids={ids} {...chart} />
        </>
      ) : (
        many && <Empty title="No cultivar has that name">Try fewer letters.</Empty>
      )}
      <section className="card">
        <div className="row spread">
          <h2>How this was worked out</h2>
          {analysis.groups.some(({ formula }) => formula) && (
            <div className="no-print">
              <ReproduceButton ids={ids} />
            </div>
          )}
        </div>
        <ModelFacts analysis={analysis} />
        <Notes notes={notes('INFO')} />
        <p className="muted">{analysis.methods}</p>
        <ModelControls analysis={analysis} />
      </section>
    </>
  );
}

/** The answer for one experiment or several: a sentence, the ranking, then the detail. */
export function Results({ ids, name }: { ids: string[]; name: string }): ReactNode {
  const query = useAnalysis(ids);
  return (
    <FilePrefix value={name}>
      {query.error && !query.data && (
        <div className="toolbar">
          <TraitControls />
        </div>
      )}
      <Loaded query={query}>{({ analysis }) => <Findings ids={ids} analysis={analysis} />}</Loaded>
    </FilePrefix>
  );
}
