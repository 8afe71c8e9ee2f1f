import type { ReactNode } from 'react';
import { counted } from '#grading';
import { ForEditors } from '../account/role.tsx';
import { graphql, type ResultOf, useChange } from '../api/client.ts';
import { onForm } from '../ui/controls.tsx';
import { Field } from '../ui/field.tsx';
import { moment } from '../ui/format.ts';
import { Problem } from '../ui/states.tsx';
import { useUrl } from '../ui/url.ts';

export const SnapshotFields = graphql(`
  fragment SnapshotFields on Snapshot @_unmask { name author createdAt leafRows sha256 }
`);
const Take = graphql(`
  mutation TakeSnapshot($id: ID!, $name: String!) { takeSnapshot(experimentId: $id, name: $name) { name } }
`);

interface SnapshotsProps {
  experimentId: string;
  snapshots: ResultOf<typeof SnapshotFields>[];
  chosen: string | null;
}

export function Snapshots({ experimentId: id, snapshots, chosen }: SnapshotsProps): ReactNode {
  const [take, url] = [useChange(Take), useUrl()];
  return (
    <section className="card" aria-label="Snapshots">
      <h2>Snapshots</h2>
      <p className="muted">
        A snapshot keeps today's rows for ever, whatever is corrected or renamed later, so that a
        paper can cite it. It cannot be changed or deleted.
      </p>
      <ForEditors>
        <form
          key={snapshots.length}
          className="toolbar"
          onSubmit={onForm((field) => take.mutate({ id, name: field('name') }))}
        >
          <Field
            label="Name"
            wide
            name="name"
            required
            maxLength={200}
            placeholder="As submitted"
          />
          <button type="submit" disabled={take.isPending}>
            {take.isPending ? 'Taking it…' : 'Take a snapshot'}
          </button>
        </form>
        <Problem error={take.error} />
      </ForEditors>
      {snapshots.length > 0 && (
        <ul className="list changes">
          {snapshots.map(({ name, author, createdAt, leafRows, sha256 }) => (
            <li key={name}>
              <div>
                <p>{name}</p>
                <p className="muted">
                  {counted(leafRows, 'row')} · {author} · {moment(createdAt)} ·{' '}
                  <code title={`SHA-256 ${sha256}`}>{sha256.slice(0, 12)}</code>
                </p>
              </div>
              {name === chosen ? (
                <span className="badge">In downloads and code</span>
              ) : (
                <button type="button" className="small" onClick={() => url.set({ snapshot: name })}>
                  Use for downloads
                </button>
              )}
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
