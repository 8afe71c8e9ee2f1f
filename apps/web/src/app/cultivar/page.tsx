'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { counted } from '#grading';
import { ForEditors } from '../../account/role.tsx';
import { graphql, type ResultOf, useData } from '../../api/client.ts';
import { ticksFor } from '../../charts/axes.tsx';
import { verdictColour } from '../../charts/cultivar-rows.ts';
import { Figure, FilePrefix } from '../../charts/figure.tsx';
import { Interval } from '../../charts/ranking.tsx';
import { RowChart } from '../../charts/row-chart.tsx';
import { Synonyms } from '../../experiment/synonyms.tsx';
import { LeafFields } from '../../leaves/fields.ts';
import { Gallery } from '../../leaves/gallery.tsx';
import { leavesLink, shownValue, verdictText } from '../../results/analysis.ts';
import { amount, day, words } from '../../ui/format.ts';
import { Loaded, Missing, Title } from '../../ui/states.tsx';
import { href, useUrl } from '../../ui/url.ts';

const CultivarQuery = graphql(
  `query Cultivar($name: String!, $first: Int!) {
    cultivar(name: $name) {
      name synonyms nearMisses
      entries(first: $first) {
        totalCount pageInfo { hasNextPage }
        nodes {
          role decision note
          experiment {
            id name createdAt generated
            protocol { name title }
            analysis(settings: { trait: SEVERITY }) {
              check gradeLimits validated batches { status }
              trait { days } inoculations { id batch isolate mock counted }
              cultivars(names: [$name]) {
                nodes { rank group observed verdict adjusted { value lower upper } typicalLeaves(count: 6) { ...LeafFields } }
              }
            }
          }
        }
      }
    }
  }`,
  [LeafFields],
);

/** Each experiment that is shown has to be analysed, and a check is in hundreds. */
const AT_FIRST = 12;
const AT_MOST = 384;

type Cultivar = NonNullable<ResultOf<typeof CultivarQuery>['cultivar']>;

function resultsOf({ name, entries }: Cultivar) {
  return entries.nodes.flatMap(({ experiment: { id, name: title, analysis } }) =>
    analysis.cultivars.nodes.map((result) => ({
      ...result,
      name: title,
      check: analysis.check,
      href: leavesLink([id], analysis)({ cultivar: name }),
    })),
  );
}

function History({ cultivar }: { cultivar: Cultivar }): ReactNode {
  const rows = resultsOf(cultivar);
  if (rows.length === 0) return null;
  const table = () =>
    rows.map((row) => ({
      experiment: row.name,
      severity_percent: shownValue(row),
      lower_95: row.adjusted?.lower,
      upper_95: row.adjusted?.upper,
      check: row.check,
      verdict: verdictText(row.verdict),
    }));
  return (
    <Figure
      title="Severity in each experiment"
      caption="With 95% intervals. Disease pressure differs between experiments, so go by the verdict against each one's check."
      table={table}
    >
      <RowChart
        rows={rows}
        ticks={ticksFor(rows.map((row) => row.adjusted?.upper ?? row.observed))}
        label="Severity (%)"
        right={[184, 62]}
        marks={(row, y, { x, right, narrow }) => (
          <>
            <Interval result={row} x={x} y={y} />
            <text x={right + 60} y={y + 4} textAnchor="end" fill="var(--ink)" fontWeight={600}>
              {amount(shownValue(row), '%')}
            </text>
            {!narrow && (
              <text x={right + 76} y={y + 4} fill={verdictColour(row.verdict)}>
                {verdictText(row.verdict)}
              </text>
            )}
          </>
        )}
      />
    </Figure>
  );
}

function summaryOf(cultivar: Cultivar): string {
  const verdicts = resultsOf(cultivar).map(({ verdict }) => verdict);
  const parts = Object.entries({
    IMMUNE: 'immune',
    MORE_RESISTANT: 'more resistant than the check',
    LESS_RESISTANT: 'less resistant than the check',
    UNDECIDED: 'undecided against the check',
    CHECK: 'the check',
    UNTESTED: 'not tested against a check',
  }).flatMap(([verdict, text]) => {
    const count = verdicts.filter((other) => other === verdict).length;
    return count ? `${text} in ${counted(count, 'experiment')}` : [];
  });
  return parts.length
    ? `${cultivar.name} was ${new Intl.ListFormat('en-GB').format(parts)}.`
    : `${cultivar.name} has no results that count yet.`;
}

/** A real cultivar may share its name with one of the example trial's. */
function withoutExample(cultivar: Cultivar): Cultivar {
  const nodes = cultivar.entries.nodes.filter(({ experiment }) => !experiment.generated);
  return nodes.length ? { ...cultivar, entries: { ...cultivar.entries, nodes } } : cultivar;
}

function CultivarView({ cultivar, first }: { cultivar: Cultivar; first: number }): ReactNode {
  const { nodes: entries, pageInfo, totalCount } = cultivar.entries;
  const experiments = entries.map(({ experiment }) => experiment);
  const alike = experiments
    .filter(({ protocol }) => protocol.name === experiments[0]?.protocol.name)
    .map(({ id }) => id);
  return (
    <FilePrefix value={cultivar.name}>
      <Title>{cultivar.name}</Title>
      <header className="row spread">
        <h1>{cultivar.name}</h1>
        {alike.length > 1 && (
          <Link className="button" href={href('/across/', { id: alike })}>
            Analyse {alike.length} experiments together
          </Link>
        )}
      </header>
      <p className="headline">{summaryOf(cultivar)}</p>
      {pageInfo.hasNextPage && (
        <p className="notice">
          These are the latest {first} of its {totalCount} experiments.{' '}
          {first < AT_MOST && (
            <Link href={href('/cultivar/', { name: cultivar.name, latest: 2 * first })}>
              Show more
            </Link>
          )}
        </p>
      )}
      <History cultivar={cultivar} />
      {entries.map(
        ({ experiment: { id, name, createdAt, protocol, analysis }, role, decision, note }) => (
          <section key={id} className="card">
            <h2 className="row">
              <Link href={href('/experiment/', { id })}>{name}</Link>
              {role && <span className="badge">{words(role)} check</span>}
              {decision && <span className="badge">{words(decision)}</span>}
              {analysis.batches.some(({ status }) => status === 'WITHHELD') && (
                <span className="badge warning">A batch is withheld</span>
              )}
              {!analysis.validated && (
                <span className="badge warning">Not validated by controls</span>
              )}
            </h2>
            <p className="muted">
              {[protocol.title, day(createdAt), analysis.check && `against ${analysis.check}`, note]
                .filter(Boolean)
                .join(' · ')}
            </p>
            <Gallery
              leaves={analysis.cultivars.nodes[0]?.typicalLeaves ?? []}
              limits={analysis.gradeLimits}
            />
          </section>
        ),
      )}
      <ForEditors>
        <Synonyms cultivar={cultivar} />
      </ForEditors>
    </FilePrefix>
  );
}

export default function CultivarPage(): ReactNode {
  const url = useUrl();
  const first = url.number('latest') ?? AT_FIRST;
  const query = useData(CultivarQuery, { name: url.text('name') ?? '', first });
  return (
    <Loaded query={query}>
      {({ cultivar }) =>
        cultivar ? (
          <CultivarView cultivar={withoutExample(cultivar)} first={first} />
        ) : (
          <Missing what="cultivar" />
        )
      }
    </Loaded>
  );
}
