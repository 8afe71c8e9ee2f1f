import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { graphql, useChange, useData } from '../api/client.ts';
import { onForm } from '../ui/controls.tsx';
import { Problem } from '../ui/states.tsx';
import { href } from '../ui/url.ts';

const ProtocolsQuery = graphql(`query Protocols { protocols { nodes { name title } } }`);
const Create = graphql(`
  mutation Create($name: String!, $protocol: String!) { created: createExperiment(name: $name, protocol: $protocol) { id } }
`);
const CreateExample = graphql(`mutation CreateExample { created: createExampleTrial { id } }`);

function useOpenCreated(): { onSuccess(data: { created: { id: string } }): void } {
  const router = useRouter();
  return { onSuccess: ({ created }) => router.push(href('/experiment/', { id: created.id })) };
}

export function NewExperiment(): ReactNode {
  const [create, open] = [useChange(Create), useOpenCreated()];
  const protocols = useData(ProtocolsQuery, {}).data?.protocols.nodes ?? [];
  return (
    <form
      className="card no-print"
      onSubmit={onForm((field) =>
        create.mutate({ name: field('name'), protocol: field('protocol') }, open),
      )}
    >
      <h2>New experiment</h2>
      <div className="toolbar">
        <label className="field wide">
          <span>Name</span>
          <input name="name" required maxLength={200} placeholder="Spring screen" />
        </label>
        <label className="field">
          <span>Protocol</span>
          <select name="protocol" required>
            {protocols.map(({ name, title }) => (
              <option key={name} value={name}>
                {title}
              </option>
            ))}
          </select>
        </label>
        <button
          type="submit"
          className="primary"
          disabled={create.isPending || protocols.length === 0}
        >
          Create
        </button>
      </div>
      <Problem error={create.error} />
    </form>
  );
}

export function ExampleOffer(): ReactNode {
  const [create, open] = [useChange(CreateExample), useOpenCreated()];
  return (
    <section className="card empty">
      <h2>No photos to hand?</h2>
      <p>
        The example trial has eight cultivars in three replicates over three days. Its trays are
        drawn by code, then graded by the real models like any upload.
      </p>
      <button type="button" disabled={create.isPending} onClick={() => create.mutate({}, open)}>
        {create.isPending ? 'Drawing the trays…' : 'Open the example trial'}
      </button>
      <Problem error={create.error} />
    </section>
  );
}
