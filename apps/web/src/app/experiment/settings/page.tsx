'use client';

import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { counted } from '#grading';
import { Members } from '../../../account/members.tsx';
import { ForAdmins, ForEditors } from '../../../account/role.tsx';
import { graphql, useChange, useData } from '../../../api/client.ts';
import { type Experiment, ExperimentFrame } from '../../../experiment/frame.tsx';
import { onForm } from '../../../ui/controls.tsx';
import { Field } from '../../../ui/field.tsx';
import { day, localNow } from '../../../ui/format.ts';
import { Problem } from '../../../ui/states.tsx';
import { href } from '../../../ui/url.ts';

const StateQuery = graphql(`
  query State($id: ID!) { experiment(id: $id) { otherModel model { sha256 } monitor { toReview alerts { dismissedBy } } } }
`);
const Rename = graphql(
  `mutation Rename($id: ID!, $name: String!) { renameExperiment(id: $id, name: $name) { id } }`,
);
const Copy = graphql(
  `mutation Copy($id: ID!, $name: String!, $date: String!) { copyExperiment(id: $id, name: $name, date: $date) { id } }`,
);
const Regrade = graphql(`mutation Regrade($id: ID!) { regradeExperiment(id: $id) { id } }`);
const Lock = graphql(`mutation Lock($id: ID!) { lockExperiment(id: $id) { id } }`);
const Unlock = graphql(`mutation Unlock($id: ID!) { unlockExperiment(id: $id) { id } }`);
const Delete = graphql(`mutation Delete($id: ID!) { deleteExperiment(id: $id) { id } }`);

function SignOff({
  experiment: { id, lockedAt, lockedBy, editable },
}: {
  experiment: Experiment;
}): ReactNode {
  const [lock, unlock] = [useChange(Lock), useChange(Unlock)];
  const monitor = useData(StateQuery, { id }).data?.experiment?.monitor;
  const alerts = monitor?.alerts.filter(({ dismissedBy }) => !dismissedBy).length;
  const open = [
    alerts && counted(alerts, 'alert'),
    monitor?.toReview && `${counted(monitor.toReview, 'leaf', 'leaves')} to look at`,
  ].filter(Boolean);
  return (
    <section className="card">
      <h2>Sign off</h2>
      <p className="muted">
        {lockedAt
          ? `${lockedBy} signed this experiment off on ${day(lockedAt)}. Only decisions and notes can change.`
          : 'Locks the plan, the photos and the grades, so that the results stay as they are. An admin can unlock it.'}
      </p>
      {!lockedAt && open.length > 0 && (
        <p className="notice warning">Still open: {open.join(' and ')}.</p>
      )}
      <div>
        {lockedAt ? (
          <ForAdmins>
            <button type="button" onClick={() => unlock.mutate({ id })}>
              Unlock
            </button>
          </ForAdmins>
        ) : (
          <button
            type="button"
            className="primary"
            disabled={!editable}
            onClick={() => lock.mutate({ id })}
          >
            Sign off and lock
          </button>
        )}
      </div>
      <Problem error={lock.error ?? unlock.error} />
    </section>
  );
}

function Model({ experiment: { id, editable, hasLeaves } }: { experiment: Experiment }): ReactNode {
  const regrade = useChange(Regrade);
  const state = useData(StateQuery, { id }).data?.experiment;
  return (
    <section className="card">
      <h2>Model</h2>
      <p className="muted">
        Graded by model <code>{state?.model.sha256.slice(0, 12)}</code>.{' '}
        {state?.otherModel
          ? 'New experiments get another one. Grading again keeps what people have accepted, corrected and excluded.'
          : 'It is the current one.'}
      </p>
      {state?.otherModel && (
        <div>
          <button type="button" disabled={!editable} onClick={() => regrade.mutate({ id })}>
            {hasLeaves ? 'Grade again with the current model' : 'Use the current model'}
          </button>
        </div>
      )}
      <Problem error={regrade.error} />
    </section>
  );
}

function Settings({ experiment }: { experiment: Experiment }): ReactNode {
  const { id, name, editable } = experiment;
  const router = useRouter();
  const [rename, copy, remove] = [useChange(Rename), useChange(Copy), useChange(Delete)];
  const makeCopy = onForm((field) =>
    copy.mutate(
      { id, name: field('name'), date: field('date') },
      { onSuccess: ({ copyExperiment }) => router.push(href('/experiment/plan/', copyExperiment)) },
    ),
  );
  return (
    <div className="columns">
      <SignOff experiment={experiment} />
      <Model experiment={experiment} />
      <Members experimentId={id} />
      <ForEditors>
        <form className="card" onSubmit={makeCopy}>
          <h2>Copy for a new season</h2>
          <p className="muted">
            The same protocol, cultivars, checks and isolates, with a new layout and new labels.
          </p>
          <div className="toolbar">
            <Field label="Name of the copy" name="name" wide required maxLength={200} />
            <Field
              label="Inoculation"
              name="date"
              type="date"
              required
              defaultValue={localNow().slice(0, 10)}
            />
            <button type="submit" disabled={copy.isPending}>
              Copy
            </button>
          </div>
          <Problem error={copy.error} />
        </form>
        <form
          className="card"
          onSubmit={onForm((field) => rename.mutate({ id, name: field('name') }))}
        >
          <h2>Rename or delete</h2>
          <p className="muted">A deleted experiment can be restored from the home page.</p>
          <div className="toolbar">
            <Field label="Name" name="name" wide required maxLength={200} defaultValue={name} />
            <button type="submit" disabled={!editable}>
              Rename
            </button>
            <button
              type="button"
              disabled={!editable}
              onClick={() =>
                confirm(`Delete “${name}”?`) &&
                remove.mutate({ id }, { onSuccess: () => router.push('/') })
              }
            >
              Delete
            </button>
          </div>
          <Problem error={rename.error ?? remove.error} />
        </form>
      </ForEditors>
    </div>
  );
}

export default function SettingsPage(): ReactNode {
  return <ExperimentFrame>{(experiment) => <Settings experiment={experiment} />}</ExperimentFrame>;
}
