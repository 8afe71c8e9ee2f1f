'use client';

import { type ReactNode, useState } from 'react';
import { ForEditors } from '../../account/role.tsx';
import { graphql, type ResultOf, useChange, useData, type VariablesOf } from '../../api/client.ts';
import { onForm } from '../../ui/controls.tsx';
import { Field, numberOrNull, Pick } from '../../ui/field.tsx';
import { words } from '../../ui/format.ts';
import { Loaded, Problem, Title } from '../../ui/states.tsx';

const ProtocolsQuery = graphql(`
  query AllProtocols {
    protocols {
      nodes {
        name version title own diseases unit trait gradeLimits susceptibleAtLeast resistantAtMost mockAtMost
        method replicates leaves dpi sporesPerMl volumeMicrolitres side
      }
    }
  }
`);
const Define = graphql(
  `mutation Define($protocol: ProtocolInput!) { defineProtocol(protocol: $protocol) { name } }`,
);

type Protocol = ResultOf<typeof ProtocolsQuery>['protocols']['nodes'][number];

const CHOICES = {
  trait: [
    'Compare by',
    'SEVERITY',
    'RAUDPC',
    'LESION_DIAMETER',
    'GROWTH_RATE',
    'INFECTION_EFFICIENCY',
  ],
  unit: ['Measure each', 'LEAF', 'LEAFLET'],
  method: ['Inoculate by', 'DROPLET', 'SPRAY'],
  side: ['Side', 'UPPER', 'UNDER'],
};
const CONTROLS = {
  susceptibleAtLeast: 'Susceptible check reaches, %',
  resistantAtMost: 'Resistant check stays under, %',
  mockAtMost: 'Mock stays under, %',
};
const ASSAY = {
  replicates: 'Replicates',
  leaves: 'Leaves in each',
  dpi: 'Day of assessment',
  sporesPerMl: 'Spores/mL',
  volumeMicrolitres: 'Droplet, µL',
};

const wordFor = (code: string) => (code === 'RAUDPC' ? 'rAUDPC' : words(code));

/** "0,1; 10" has a decimal comma, and "0.1,10" has none. */
function limitsOf(text: string): number[] {
  const items = text
    .trim()
    .replaceAll('%', '')
    .split(/[;\s]/.test(text.trim()) ? /,?[;\s]+/ : ',');
  const limits = items.map((item) => Number(item.replace(',', '.')));
  if (limits.some(Number.isNaN)) return [];
  return limits.at(-1) === 100 ? limits : [...limits, 100];
}

function ProtocolForm({ base, onDone }: { base: Protocol; onDone(): void }): ReactNode {
  const define = useChange(Define);
  const submit = onForm((field) => {
    const protocol = {
      title: field('title'),
      basedOn: base.name,
      diseases: field('diseases')
        .toLowerCase()
        .split(/[,;]/)
        .map((name) => name.trim().replace(/\s+/g, '-'))
        .filter(Boolean),
      gradeLimits: limitsOf(field('gradeLimits')),
      ...Object.fromEntries(Object.keys(CHOICES).map((name) => [name, field(name)])),
      ...Object.fromEntries(
        Object.keys({ ...CONTROLS, ...ASSAY }).map((name) => [name, numberOrNull(field(name))]),
      ),
    };
    define.mutate({ protocol } as VariablesOf<typeof Define>, { onSuccess: onDone });
  });
  const numbers = (labels: Record<string, string>) =>
    Object.entries(labels).map(([name, label]) => (
      <Field
        key={name}
        name={name}
        label={label}
        type="number"
        min={0}
        step="any"
        defaultValue={String(base[name as keyof Protocol] ?? '')}
      />
    ));
  return (
    <form className="card" onSubmit={submit}>
      <h2>
        {base.own ? `A new version of ${base.title}` : `Your own protocol, from ${base.title}`}
      </h2>
      <div className="toolbar">
        <Field
          label="Title"
          name="title"
          wide
          required
          autoFocus
          maxLength={80}
          defaultValue={base.own ? base.title : ''}
        />
        <Field
          label="Highest severity of each grade from 0, %"
          name="gradeLimits"
          wide
          required
          defaultValue={base.gradeLimits.join(', ')}
        />
        <Field
          label="Diseases, with commas between"
          name="diseases"
          wide
          defaultValue={base.diseases.join(', ')}
        />
      </div>
      <div className="toolbar">
        {Object.entries(CHOICES).map(([name, [label = '', ...codes]]) => (
          <Pick
            key={name}
            name={name}
            label={label}
            defaultValue={String(base[name as keyof Protocol])}
            options={codes.map((code) => [code, wordFor(code)])}
          />
        ))}
      </div>
      <div className="toolbar">{numbers(CONTROLS)}</div>
      <div className="toolbar">{numbers(ASSAY)}</div>
      <Problem error={define.error} />
      <div className="row">
        <button type="submit" className="primary" disabled={define.isPending}>
          Save the protocol
        </button>
        <button type="button" onClick={onDone}>
          Cancel
        </button>
      </div>
    </form>
  );
}

export default function ProtocolsPage(): ReactNode {
  const [base, setBase] = useState<Protocol | null>(null);
  return (
    <>
      <Title>Protocols</Title>
      <header className="page-head">
        <h1>Protocols</h1>
        <p className="muted">
          A protocol sets the grades, the trait and the limits for the controls. An experiment keeps
          the version that it began with.
        </p>
      </header>
      {base && <ProtocolForm key={base.name} base={base} onDone={() => setBase(null)} />}
      <Loaded query={useData(ProtocolsQuery, {})}>
        {({ protocols }) => (
          <section className="card scroll">
            <table>
              <thead>
                <tr>
                  <th>Protocol</th>
                  <th>Compared by</th>
                  <th>Grade limits, %</th>
                  <th>Susceptible, resistant, mock</th>
                  <td />
                </tr>
              </thead>
              <tbody>
                {protocols.nodes.map((protocol) => (
                  <tr key={protocol.name}>
                    <th scope="row">
                      {protocol.title}
                      <br />
                      <span className="muted">
                        {protocol.name}, version {protocol.version}
                      </span>
                    </th>
                    <td>{wordFor(protocol.trait)}</td>
                    <td>{protocol.gradeLimits.join(', ')}</td>
                    <td>
                      ≥ {protocol.susceptibleAtLeast}%, ≤ {protocol.resistantAtMost}%, ≤{' '}
                      {protocol.mockAtMost}%
                    </td>
                    <td className="number">
                      <ForEditors>
                        <button
                          type="button"
                          className="small"
                          aria-label={`${protocol.own ? 'Change' : 'Adapt'} ${protocol.title}`}
                          onClick={() => setBase(protocol)}
                        >
                          {protocol.own ? 'Change' : 'Make your own'}
                        </button>
                      </ForEditors>
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
          </section>
        )}
      </Loaded>
    </>
  );
}
