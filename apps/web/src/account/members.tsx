import { type ReactNode, useState } from 'react';
import { graphql, useChange, useData } from '../api/client.ts';
import { onForm, Toggle } from '../ui/controls.tsx';
import { Loaded, Problem } from '../ui/states.tsx';
import { useMe } from './role.tsx';

const MembersQuery = graphql(`
  query Members($id: ID!) {
    experiment(id: $id) { restricted mayChooseMembers members { id name } }
    people { id name role disabled }
  }
`);
const SetMembers = graphql(`
  mutation SetMembers($id: ID!, $personIds: [ID!]) { setMembers(experimentId: $id, personIds: $personIds) { id } }
`);

interface ChooserProps {
  id: string;
  /** Null where the experiment is open to all. */
  saved: string[] | null;
  candidates: { id: string; name: string; role: string }[];
}

function Chooser({ id, saved, candidates }: ChooserProps): ReactNode {
  const me = useMe();
  const save = useChange(SetMembers);
  const [chosen, setChosen] = useState(saved);
  const unchanged = JSON.stringify(chosen?.toSorted()) === JSON.stringify(saved?.toSorted());
  return (
    <form className="stack tight" onSubmit={onForm(() => save.mutate({ id, personIds: chosen }))}>
      <Toggle
        label="Limit it to named members"
        checked={chosen !== null}
        onChange={(on) => setChosen(on ? (saved ?? []) : null)}
      />
      {chosen && (
        <fieldset className="members" aria-label="Members">
          {candidates.length === 0 && <p className="muted">There is nobody else to choose yet.</p>}
          {candidates.map((person) => (
            <Toggle
              key={person.id}
              label={`${person.name} (${person.id === me?.id ? 'you' : person.role.toLowerCase()})`}
              checked={chosen.includes(person.id) || person.id === me?.id}
              onChange={(on) =>
                setChosen(on ? [...chosen, person.id] : chosen.filter((own) => own !== person.id))
              }
            />
          ))}
        </fieldset>
      )}
      <div>
        <button type="submit" disabled={unchanged || save.isPending}>
          Save access
        </button>
      </div>
      <Problem error={save.error} />
    </form>
  );
}

export function Members({ experimentId: id }: { experimentId: string }): ReactNode {
  return (
    <section className="card">
      <h2>Who can see it</h2>
      <Loaded query={useData(MembersQuery, { id })}>
        {({ experiment, people }) => {
          if (!experiment) return null;
          const { restricted, members, mayChooseMembers } = experiment;
          const saved = restricted ? members.map((member) => member.id) : null;
          const names = [...members.map(({ name }) => name), 'the admins'];
          return (
            <>
              <p className="muted">
                {restricted
                  ? `Only ${new Intl.ListFormat('en-GB').format(names)}.`
                  : 'Everyone with an account.'}
                {!mayChooseMembers && ' An admin or its creator can change this.'}
              </p>
              {mayChooseMembers && (
                <Chooser
                  key={JSON.stringify([id, saved])}
                  id={id}
                  saved={saved}
                  candidates={people.filter(({ role, disabled }) => role !== 'ADMIN' && !disabled)}
                />
              )}
            </>
          );
        }}
      </Loaded>
    </section>
  );
}
