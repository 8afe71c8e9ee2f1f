'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { graphql, type ResultOf, useData } from '../../api/client.ts';
import { DiseaseChart } from '../../charts/diseases.tsx';
import { RankingChart } from '../../charts/ranking.tsx';
import { Gallery } from '../../leaves/gallery.tsx';
import {
  type Analysis,
  leavesLink,
  type Result,
  settingsParams,
  shownValue,
  useAnalysis,
  useRows,
  useSettings,
} from '../../results/analysis.ts';
import { Notes } from '../../results/notes.tsx';
import { DetailCharts } from '../../results/results.tsx';
import { useTypicalLeaves } from '../../results/typical.ts';
import { amount, pValue } from '../../ui/format.ts';
import { Empty, Loaded, Title } from '../../ui/states.tsx';
import { href, useUrl } from '../../ui/url.ts';

const DifferencesQuery = graphql(`
  query Differences($ids: [ID!]!, $settings: AnalysisSettings!, $names: [String!]!) {
    analysis(experimentIds: $ids, settings: $settings) { differences(cultivars: $names) { a b difference lower upper p } }
  }
`);

type Pair = ResultOf<typeof DifferencesQuery>['analysis']['differences'][number];

function finding({ a, b, difference, p }: Pair): string {
  if (p >= 0.05) return `These data cannot tell ${a} and ${b} apart`;
  return difference < 0 ? `${a} is more resistant than ${b}` : `${b} is more resistant than ${a}`;
}

function Differences({
  pairs,
  results,
  analysis,
}: {
  pairs: Pair[];
  results: Result[];
  analysis: Analysis;
}): ReactNode {
  const values = new Map(results.map((result) => [result.cultivar, shownValue(result)]));
  const { unit } = analysis.trait;
  const untested = (results.length * (results.length - 1)) / 2 - pairs.length;
  return (
    <section className="card scroll">
      <h2>Differences</h2>
      {pairs.length > 0 && (
        <table>
          <thead>
            <tr>
              <th>Pair</th>
              <th>Finding</th>
              <th className="number">Difference</th>
              <th className="number">On the {analysis.scale.toLowerCase()} scale (95% interval)</th>
              <th className="number">Tukey p</th>
            </tr>
          </thead>
          <tbody>
            {pairs.map((pair) => (
              <tr key={`${pair.a}/${pair.b}`}>
                <th scope="row">
                  {pair.a} − {pair.b}
                </th>
                <td>{finding(pair)}</td>
                <td className="number">
                  {amount(
                    (values.get(pair.a) ?? 0) - (values.get(pair.b) ?? 0),
                    unit === '%' ? 'points' : unit,
                  )}
                </td>
                <td className="number">
                  {amount(pair.difference, '', 2)} ({amount(pair.lower, '', 2)} to{' '}
                  {amount(pair.upper, '', 2)})
                </td>
                <td className="number">{pValue(pair.p)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <p className="muted">
        Adjusted for all pairs of cultivars in the analysis, not only these.
        {untested > 0 &&
          ' Pairs with an immune cultivar, or with no replicates or blocks in common, cannot be tested and are not listed.'}
      </p>
    </section>
  );
}

function SideBySide({
  ids,
  analysis,
  results,
}: {
  ids: string[];
  analysis: Analysis;
  results: Result[];
}): ReactNode {
  const names = results.map(({ cultivar }) => cultivar);
  const differences = useData(DifferencesQuery, { ids, settings: useSettings(), names });
  const typical = useTypicalLeaves(ids, names, 4);
  const chart = { analysis, rows: useRows(ids, results), leaves: leavesLink(ids, analysis) };
  const [only, ...others] = differences.data?.analysis.differences ?? [];
  return (
    <>
      {only && others.length === 0 && <p className="headline">{finding(only)}.</p>}
      <Notes notes={analysis.notes.filter(({ level }) => level !== 'INFO')} />
      <RankingChart {...chart} />
      <DiseaseChart {...chart} />
      <Loaded query={differences}>
        {(data) => (
          <Differences pairs={data.analysis.differences} results={results} analysis={analysis} />
        )}
      </Loaded>
      <div className="columns">
        {names.map((name) => (
          <section key={name} className="card">
            <h2>Typical leaves of {name}</h2>
            <Gallery leaves={typical.get(name) ?? []} limits={analysis.gradeLimits} compact />
          </section>
        ))}
      </div>
      <DetailCharts {...chart} />
    </>
  );
}

export default function ComparePage(): ReactNode {
  const [url, settings] = [useUrl(), useSettings()];
  const [ids, names] = [url.all('id'), url.all('c')];
  const query = useAnalysis(ids);
  return (
    <>
      <Title>Side by side</Title>
      <header className="page-head">
        <Link
          className="muted"
          href={href(ids.length > 1 ? '/across/' : '/experiment/', {
            id: ids,
            c: names,
            ...settingsParams(settings),
          })}
        >
          Back to all cultivars
        </Link>
        <h1>{new Intl.ListFormat('en-GB').format(names)}, side by side</h1>
      </header>
      <Loaded query={query}>
        {({ analysis }) => {
          const results = analysis.cultivars.nodes.filter(({ cultivar }) =>
            names.includes(cultivar),
          );
          if (results.length < 2)
            return (
              <Empty title="Nothing to compare">
                Tick two or more cultivars in an experiment's results.
              </Empty>
            );
          return <SideBySide ids={ids} analysis={analysis} results={results} />;
        }}
      </Loaded>
    </>
  );
}
