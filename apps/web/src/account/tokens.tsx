import type { ReactNode } from 'react';
import { graphql, useChange, useData } from '../api/client.ts';
import { onForm } from '../ui/controls.tsx';
import { Field, Pick } from '../ui/field.tsx';
import { day } from '../ui/format.ts';
import { Loaded, Problem } from '../ui/states.tsx';
import { ForEditors } from './role.tsx';
import { Secret } from './secret.tsx';

const TokensQuery = graphql(`query Tokens { tokens { id name readOnly expiresAt lastUsedAt } }`);
const Create = graphql(`
  mutation CreateToken($name: String!, $readOnly: Boolean!, $days: Int!) { createToken(name: $name, readOnly: $readOnly, days: $days) }
`);
const Revoke = graphql(`mutation RevokeToken($id: ID!) { revokeToken(id: $id) { id } }`);

export function Tokens(): ReactNode {
  const [create, revoke] = [useChange(Create), useChange(Revoke)];
  const make = onForm((field) =>
    create.mutate({
      name: field('name'),
      readOnly: field('access') !== 'write',
      days: Number(field('days')),
    }),
  );
  return (
    <section className="card">
      <h2>API tokens</h2>
      <p className="muted">
        A token lets R, Python, BrAPI clients and the <code>leafgrade</code> command act as you.
      </p>
      <form key={create.data?.createToken} className="toolbar" onSubmit={make}>
        <Field label="What it is for" name="name" wide required maxLength={80} />
        <ForEditors>
          <Pick
            label="Access"
            name="access"
            options={[
              ['read', 'Read only'],
              ['write', 'Read and write'],
            ]}
          />
        </ForEditors>
        <Pick
          label="Expires in"
          name="days"
          defaultValue={90}
          options={[7, 30, 90, 365].map((days) => [days, `${days} days`] as const)}
        />
        <button type="submit" className="primary" disabled={create.isPending}>
          Make a token
        </button>
      </form>
      <Problem error={create.error ?? revoke.error} />
      {create.data && (
        <Secret label="New token" value={create.data.createToken}>
          Copy it now: it is not shown again. Send it as <code>Authorization: Bearer TOKEN</code>.
        </Secret>
      )}
      <Loaded query={useData(TokensQuery, {})}>
        {({ tokens }) => (
          <ul className="list entries">
            {tokens.map(({ id, name, readOnly, expiresAt, lastUsedAt }) => (
              <li key={id}>
                <div>
                  <strong>{name}</strong>{' '}
                  <span className="badge">{readOnly ? 'Read only' : 'Read and write'}</span>
                  <p className="muted">
                    {new Date(expiresAt) < new Date() ? 'Expired' : 'Expires'} {day(expiresAt)} ·{' '}
                    {lastUsedAt ? `last used ${day(lastUsedAt)}` : 'never used'}
                  </p>
                </div>
                <button
                  type="button"
                  onClick={() =>
                    confirm(`Revoke “${name}”? Whatever uses it will stop working.`) &&
                    revoke.mutate({ id }, { onSuccess: create.reset })
                  }
                >
                  Revoke
                </button>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </section>
  );
}
