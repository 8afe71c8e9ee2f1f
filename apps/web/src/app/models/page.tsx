'use client';

import { useMutation, useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { counted, DEFAULT_PROTOCOL } from '#grading';
import { ForAdmins, ForEditors } from '../../account/role.tsx';
import { graphql, type ResultOf, send, useChange, useData } from '../../api/client.ts';
import { Choice } from '../../ui/controls.tsx';
import { FileButton } from '../../ui/field.tsx';
import { amount, day } from '../../ui/format.ts';
import { Loaded, Problem, Title } from '../../ui/states.tsx';
import { useUrl } from '../../ui/url.ts';

const ModelsQuery = graphql(`
  query Models($protocol: String!) {
    protocols { nodes { name title } }
    models(protocol: $protocol) {
      notice corrections
      current { sha256 terms }
      versions {
        version author createdAt adopted warnings
        model { sha256 teaching { leaves before { severity lesionIou namedRight } after { severity lesionIou namedRight } } }
      }
    }
  }
`);
const Improve = graphql(
  `mutation Improve($protocol: String!) { improveModel(protocol: $protocol) { version } }`,
);
const Adopt = graphql(
  `mutation Adopt($protocol: String!, $version: Int) { adoptModel(protocol: $protocol, version: $version) { name } }`,
);

type Models = ResultOf<typeof ModelsQuery>['models'];
type Version = Models['versions'][number];

const LEAST_LEAVES = 3;
const MEASURES = [
  ['severity', 'Error in severity', 'points'],
  ['lesionIou', 'Overlap of lesions', '%'],
  ['namedRight', 'Disease named rightly', '%'],
] as const;

function Teaching({ teaching }: { teaching: Version['model']['teaching'] }): ReactNode {
  if (!teaching)
    return <p className="muted">It was trained elsewhere, so there are no figures for it here.</p>;
  const { leaves, before, after } = teaching;
  return (
    <>
      <table>
        <thead>
          <tr>
            <th>On {counted(leaves, 'corrected leaf', 'corrected leaves')}</th>
            <th className="number">Before</th>
            <th className="number">After</th>
          </tr>
        </thead>
        <tbody>
          {MEASURES.filter(([key]) => after[key] !== null).map(([key, name, unit]) => (
            <tr key={key}>
              <th scope="row">{name}</th>
              <td className="number">{amount(before[key], unit)}</td>
              <td className="number">{amount(after[key], unit)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p className="muted">Each leaf is judged by a fit that left it out.</p>
      {after.severity > before.severity && (
        <p className="notice warning">
          Its severities are further from your corrections than before.
        </p>
      )}
    </>
  );
}

function Versions({ protocol, versions }: { protocol: string; versions: Version[] }): ReactNode {
  const adopt = useChange(Adopt);
  const inUse = versions.find(({ adopted }) => adopted)?.version ?? 0;
  const choice = (version: number) =>
    version === inUse ? (
      <span className="badge">In use for new experiments</span>
    ) : (
      <ForEditors>
        <button
          type="button"
          className={version > inUse ? 'primary' : undefined}
          onClick={() => adopt.mutate({ protocol, version: version || null })}
        >
          {version > inUse ? 'Accept' : 'Roll back to this'}
        </button>
      </ForEditors>
    );
  return (
    <>
      <Problem error={adopt.error} />
      {adopt.isSuccess && (
        <p className="notice" role="status">
          New experiments now get this model. To grade a running one with it, open its Settings.
        </p>
      )}
      <div className="columns top">
        {versions.map(({ version, author, createdAt, warnings, model }) => (
          <article key={version} className="card" aria-label={`Version ${version}`}>
            <div className="split">
              <h2>Version {version}</h2>
              {choice(version)}
            </div>
            <p className="muted">
              {author} · {day(createdAt)} · <code>{model.sha256.slice(0, 12)}</code>
            </p>
            <Teaching teaching={model.teaching} />
            {warnings.map((warning) => (
              <p key={warning} className="notice warning">
                {warning}
              </p>
            ))}
          </article>
        ))}
        <article className="card" aria-label="Shipped model">
          <div className="split">
            <h2>The shipped model</h2>
            {choice(0)}
          </div>
          <p className="muted">It came with this release of leafgrade.</p>
        </article>
      </div>
    </>
  );
}

function Teach({
  protocol,
  models: { corrections, notice, current },
}: {
  protocol: string;
  models: Models;
}): ReactNode {
  const [queries, improve] = [useQueryClient(), useChange(Improve)];
  const route = `/files/protocols/${encodeURIComponent(protocol)}`;
  const install = useMutation({
    mutationFn: (file: File) => send(`${route}/models`, { method: 'PUT', body: file }),
    onSuccess: () => queries.invalidateQueries(),
  });
  return (
    <section className="card">
      <h2>
        {corrections
          ? `${counted(corrections, 'leaf has', 'leaves have')} been painted under this protocol`
          : 'No leaf has been painted under this protocol yet'}
      </h2>
      <p className="muted">
        Paint about ten leaves that are typical of your lab, from mild to severe, with every lesion
        on them. The model then learns your lamp, your camera and your diseases. Nothing changes
        until you accept the result.
      </p>
      {notice && <p className="notice warning">{notice}</p>}
      <div className="row">
        <ForEditors>
          <button
            type="button"
            className="primary"
            disabled={corrections < LEAST_LEAVES || improve.isPending}
            onClick={() => improve.mutate({ protocol })}
          >
            {improve.isPending ? 'Learning, for about a minute…' : 'Improve from our corrections'}
          </button>
        </ForEditors>
        {corrections > 0 && (
          <a className="button" href={`${route}/corrections.zip`}>
            Export them for training
          </a>
        )}
        <ForAdmins>
          <FileButton accept=".lgm" onFiles={([file]) => file && install.mutate(file)}>
            Install a model file
          </FileButton>
        </ForAdmins>
      </div>
      <Problem error={improve.error ?? install.error} />
      {current.terms && <p className="muted">{current.terms}</p>}
    </section>
  );
}

export default function ModelsPage(): ReactNode {
  const url = useUrl();
  const protocol = url.text('protocol') ?? DEFAULT_PROTOCOL;
  return (
    <Loaded query={useData(ModelsQuery, { protocol })}>
      {({ protocols, models }) => (
        <>
          <Title>Models</Title>
          <header className="toolbar spread">
            <h1>Models</h1>
            <Choice
              label="Protocol"
              value={protocol}
              options={protocols.nodes.map(({ name, title }) => [name, title])}
              onChange={(name) => url.set({ protocol: name })}
            />
          </header>
          <Teach key={protocol} protocol={protocol} models={models} />
          <Versions key={`versions ${protocol}`} protocol={protocol} versions={models.versions} />
        </>
      )}
    </Loaded>
  );
}
