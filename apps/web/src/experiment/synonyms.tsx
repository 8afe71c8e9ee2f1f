import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { graphql, useChange } from '../api/client.ts';
import { onForm } from '../ui/controls.tsx';
import { Field } from '../ui/field.tsx';
import { Problem } from '../ui/states.tsx';
import { href } from '../ui/url.ts';

const Merge = graphql(
  `mutation MergeCultivars($name: String!, $into: String!) { mergeCultivars(name: $name, into: $into) { name } }`,
);
const Separate = graphql(
  `mutation Separate($synonym: String!) { separateCultivar(synonym: $synonym) { name } }`,
);

export function Synonyms({
  cultivar: { name: into, synonyms, nearMisses },
}: {
  cultivar: { name: string; synonyms: string[]; nearMisses: string[] };
}): ReactNode {
  const router = useRouter();
  const [merge, separate] = [useChange(Merge), useChange(Separate)];
  const add = (name: string) =>
    confirm(`Take “${name}” for ${into}, in every experiment and from now on?`) &&
    merge.mutate(
      { name, into },
      { onSuccess: () => router.replace(href('/cultivar/', { name: into })) },
    );
  return (
    <section className="card no-print">
      <h2>Other names</h2>
      {nearMisses.map((name) => (
        <p key={name} className="notice warning split">
          {name} is ranked as another cultivar. Is it {into}?
          <button type="button" className="small" onClick={() => add(name)}>
            Merge it into {into}
          </button>
        </p>
      ))}
      {synonyms.map((synonym) => (
        <p key={synonym} className="split">
          {synonym}
          <button type="button" className="small" onClick={() => separate.mutate({ synonym })}>
            Separate again
          </button>
        </p>
      ))}
      <form
        key={synonyms.length}
        className="toolbar"
        onSubmit={onForm((field) => add(field('name')))}
      >
        <Field
          label="A synonym, or a cultivar to merge into this one"
          name="name"
          wide
          required
          maxLength={200}
        />
        <button type="submit">Add</button>
      </form>
      <form
        className="toolbar"
        onSubmit={onForm((field) =>
          merge.mutate(
            { name: into, into: field('name') },
            {
              onSuccess: ({ mergeCultivars }) => router.replace(href('/cultivar/', mergeCultivars)),
            },
          ),
        )}
      >
        <Field
          label="A new name for it, in every experiment"
          name="name"
          wide
          required
          maxLength={200}
        />
        <button type="submit">Rename</button>
      </form>
      <Problem error={merge.error ?? separate.error} />
    </section>
  );
}
