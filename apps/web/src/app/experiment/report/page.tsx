'use client';

import type { ReactNode } from 'react';
import { graphql, useData } from '../../../api/client.ts';
import { FilePrefix } from '../../../charts/figure.tsx';
import { OverviewChart } from '../../../charts/overview.tsx';
import { RankingChart } from '../../../charts/ranking.tsx';
import { useEntries } from '../../../experiment/entries.ts';
import { type Experiment, ExperimentFrame } from '../../../experiment/frame.tsx';
import { Gallery } from '../../../leaves/gallery.tsx';
import { type Analysis, leavesLink, useAnalysis, useRows } from '../../../results/analysis.ts';
import { ModelFacts } from '../../../results/model.tsx';
import { ModelChecks, Notes } from '../../../results/notes.tsx';
import { DetailCharts, NAMED_AT_ONCE } from '../../../results/results.tsx';
import { TraitControls } from '../../../results/settings.tsx';
import { ResultsTable } from '../../../results/table.tsx';
import { useTypicalLeaves } from '../../../results/typical.ts';
import { amount, day, words } from '../../../ui/format.ts';
import { Loaded } from '../../../ui/states.tsx';

const ExclusionsQuery = graphql(`
  query Exclusions($id: ID!) {
    corrected: observations(filter: { experimentIds: [$id], corrected: true }, first: 5000) {
      nodes { id position image { path } currentGrade { severityPercent } modelGrade { severityPercent } }
    }
    experiment(id: $id) {
      exclusions(first: 5000) { nodes { summary observation { id position image { path } replicate { block cultivar { name } } } } }
      withdrawn: images(withdrawn: true, first: 5000) { nodes { id path state replacedById } }
      troubled: images(withMessage: true, first: 5000) { nodes { id path message } }
    }
  }
`);

/** The most resistant cultivars that the figures show, besides the checks, in a large trial. */
const BEST = 20;

function Exclusions({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useData(ExclusionsQuery, { id })}>
      {({ corrected, experiment }) => {
        const lines = [
          ...corrected.nodes
            .filter(({ image }) => image)
            .map((leaf) => [
              `correction ${leaf.id}`,
              `${leaf.image?.path}, leaf ${leaf.position ?? leaf.id}: corrected from ${amount(leaf.modelGrade?.severityPercent, '%')} to ${amount(leaf.currentGrade?.severityPercent, '%')}`,
            ]),
          ...(experiment?.exclusions.nodes ?? []).map(({ summary, observation: leaf }) => [
            `leaf ${leaf.id} ${summary}`,
            `${leaf.replicate.cultivar.name}, replicate ${leaf.replicate.block} (${leaf.image ? `${leaf.image.path}, leaf ${leaf.position}` : 'scored by eye'}): ${summary}`,
          ]),
          ...(experiment?.withdrawn.nodes ?? [])
            .filter(({ state }) => state === 'GRADED')
            .map((photo) => [
              photo.id,
              `${photo.path}: the photo was ${photo.replacedById ? 'replaced by a retake' : 'removed'}`,
            ]),
          ...(experiment?.troubled.nodes ?? []).map((photo) => [
            photo.id,
            `${photo.path}: ${photo.message}`,
          ]),
        ];
        return lines.length ? (
          <ul className="list">
            {lines.map(([key, line]) => (
              <li key={key}>{line}</li>
            ))}
          </ul>
        ) : (
          <p>Nothing was corrected or left out.</p>
        );
      }}
    </Loaded>
  );
}

function Report({
  experiment,
  analysis,
}: {
  experiment: Experiment;
  analysis: Analysis;
}): ReactNode {
  const ids = [experiment.id];
  const all = analysis.cultivars.nodes;
  const many = all.length > NAMED_AT_ONCE;
  const drawn = many ? all.filter(({ role }, place) => role || place < BEST) : all;
  const chart = { analysis, rows: useRows(ids, drawn), leaves: leavesLink(ids, analysis) };
  const typical = useTypicalLeaves(
    ids,
    drawn.map(({ cultivar }) => cultivar),
    1,
  );
  const decided = useEntries(experiment.id).filter(({ decision }) => decision);
  return (
    <article className="report stack">
      <div className="toolbar spread no-print">
        <div className="toolbar">
          <TraitControls analysis={analysis} />
        </div>
        <button type="button" className="primary" onClick={() => print()}>
          Print or save as PDF
        </button>
      </div>
      <header className="card">
        <h1>{experiment.name}</h1>
        <p className="muted">
          {experiment.protocol.title} · reported on {day(new Date().toISOString())}
          {experiment.lockedAt
            ? ` · signed off by ${experiment.lockedBy} on ${day(experiment.lockedAt)}`
            : ' · not signed off'}
          {experiment.generated &&
            ' · the photos were drawn by code, and describe no real cultivar'}
        </p>
        <p className="headline">{analysis.headline}</p>
        <Notes notes={analysis.notes.filter(({ level }) => level !== 'INFO')} />
        {many && (
          <p className="muted">
            The figures name the {BEST} most resistant cultivars and the checks; the table has all.
          </p>
        )}
      </header>
      {many && <OverviewChart analysis={analysis} shown={[]} />}
      {drawn.length > 0 && (
        <>
          <RankingChart {...chart} />
          <section className="card long">
            <h2>Results</h2>
            <ResultsTable {...chart} rows={all} />
          </section>
          <DetailCharts {...chart} />
          <section className="card">
            <h2>The median leaf of each cultivar</h2>
            <Gallery leaves={[...typical.values()].flat()} limits={analysis.gradeLimits} compact />
          </section>
        </>
      )}
      {decided.length > 0 && (
        <section className="card long">
          <h2>Selection</h2>
          <ul className="list">
            {decided.map(({ cultivar: { name }, decision, note }) => (
              <li key={name}>
                {words(decision ?? '')} <strong>{name}</strong>
                {note && `: ${note}`}
              </li>
            ))}
          </ul>
        </section>
      )}
      <section className="card long">
        <h2>Corrected or left out</h2>
        <Exclusions id={experiment.id} />
      </section>
      <section className="card">
        <h2>Methods</h2>
        <p>{analysis.methods}</p>
        <ModelChecks checks={analysis.modelChecks} />
        <ModelFacts analysis={analysis} />
        <Notes notes={analysis.notes.filter(({ level }) => level === 'INFO')} />
      </section>
    </article>
  );
}

function LoadedReport({ experiment }: { experiment: Experiment }): ReactNode {
  return (
    <FilePrefix value={experiment.name}>
      <Loaded query={useAnalysis([experiment.id])}>
        {({ analysis }) => <Report experiment={experiment} analysis={analysis} />}
      </Loaded>
    </FilePrefix>
  );
}

export default function ReportPage(): ReactNode {
  return (
    <ExperimentFrame>{(experiment) => <LoadedReport experiment={experiment} />}</ExperimentFrame>
  );
}
