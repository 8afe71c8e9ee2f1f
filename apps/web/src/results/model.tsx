import { useMutation } from '@tanstack/react-query';
import { strToU8, zipSync } from 'fflate';
import { Fragment, type ReactNode, use } from 'react';
import { graphql, request } from '../api/client.ts';
import { FilePrefix } from '../charts/figure.tsx';
import { download } from '../ui/download.ts';
import { amount, pValue, words } from '../ui/format.ts';
import { Problem } from '../ui/states.tsx';
import { type Analysis, useSettings } from './analysis.ts';

const ReproduceQuery = graphql(`
  query Reproduce($ids: [ID!]!, $settings: AnalysisSettings!) {
    analysis(experimentIds: $ids, settings: $settings) { reproduceInR { csv csvName script } }
  }
`);

type Group = Analysis['groups'][number];

function fTest(test: Group['cultivarTest']): string | null {
  if (!test) return null;
  const p = pValue(test.p);
  return `F(${test.df1}, ${Number(test.df2.toFixed(1))}) = ${test.f.toFixed(2)}, p ${p.startsWith('<') ? p : `= ${p}`}`;
}

function controlsText({ status, controls, overrideReason }: Analysis['batches'][number]): string {
  const results = controls.map(({ kind, cultivar, isolate, severity, limit, passed }) => {
    const name = [cultivar ?? 'mock', isolate].filter(Boolean).join(' with ');
    return `${name} ${amount(severity, '%')} (${passed ? '' : 'should be '}at ${kind === 'susceptible' ? 'least' : 'most'} ${limit}%)`;
  });
  return `${words(status)}${overrideReason ? ` (${overrideReason})` : ''}${results.length ? `: ${results.join('; ')}` : ''}`;
}

export function ModelFacts({ analysis: { groups, batches } }: { analysis: Analysis }): ReactNode {
  const facts = groups.flatMap((group, index) =>
    Object.entries({
      Formula: group.formula && <code>{group.formula}</code>,
      Cultivars: fTest(group.cultivarTest),
      'Cultivar × isolate': fTest(group.interactionTest),
      Variances: group.variances
        .map(({ term, variance }) => `${term} ${variance.toPrecision(3)}`)
        .join(', '),
      Heritability: group.heritability === null ? null : amount(group.heritability, '', 2),
    }).map(
      ([name, value]) => [groups.length > 1 ? `${name}, group ${index + 1}` : name, value] as const,
    ),
  );
  const controls = batches.map(
    (batch) =>
      [batches.length > 1 ? `Controls, ${batch.name}` : 'Controls', controlsText(batch)] as const,
  );
  return (
    <dl className="facts">
      {[...facts, ...controls]
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}

export function ReproduceButton({ ids }: { ids: string[] }): ReactNode {
  const [settings, prefix] = [useSettings(), use(FilePrefix)];
  const save = useMutation({
    async mutationFn() {
      const { csv, csvName, script } = (await request(ReproduceQuery, { ids, settings })).analysis
        .reproduceInR;
      const zip = zipSync({ [csvName]: strToU8(csv), 'reproduce.R': strToU8(script) });
      download(`${prefix} - R.zip`, zip as Uint8Array<ArrayBuffer>);
    },
  });
  return (
    <>
      <button type="button" onClick={() => save.mutate()}>
        Reproduce in R
      </button>
      <Problem error={save.error} />
    </>
  );
}
