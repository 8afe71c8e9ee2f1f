'use client';

import type { ReactNode } from 'react';
import { Invitations } from '../../account/invitations.tsx';
import { ForAdmins, ROLE_OPTIONS, type Role, useMe } from '../../account/role.tsx';
import { Secret } from '../../account/secret.tsx';
import { graphql, type ResultOf, useChange, useData } from '../../api/client.ts';
import { Choice } from '../../ui/controls.tsx';
import { day } from '../../ui/format.ts';
import { Empty, Loaded, Problem, Title } from '../../ui/states.tsx';

const PeopleQuery = graphql(`query People { people { id name email role disabled } }`);
const HistoryQuery = graphql(
  `query LabHistory { labChanges(first: 15) { nodes { id author createdAt summary } } }`,
);
const Update = graphql(`
  mutation UpdatePerson($id: ID!, $role: Role, $disabled: Boolean) { updatePerson(id: $id, role: $role, disabled: $disabled) { id } }
`);
const Reset = graphql(
  `mutation ResetPassword($person: String!) { resetPassword(person: $person) { password } }`,
);

type Person = ResultOf<typeof PeopleQuery>['people'][number];

function PersonRow({ id, name, email, role, disabled }: Person): ReactNode {
  const isMe = useMe()?.id === id;
  const [update, reset] = [useChange(Update), useChange(Reset)];
  const changeRole = (chosen: string) =>
    (!isMe || confirm('Stop being an admin? Only another admin can undo it.')) &&
    update.mutate({ id, role: chosen as Role });
  const toggle = () =>
    (disabled || confirm(`Disable ${name}? This signs them out and revokes their tokens.`)) &&
    update.mutate({ id, disabled: !disabled });
  const resetPassword = () =>
    confirm(`Give ${name} a new password, and sign them out?`) &&
    reset.mutate({ person: email ?? name });
  return (
    <li>
      <div>
        <strong>{name}</strong> {isMe && <span className="badge">You</span>}
        {disabled && <span className="badge warning">Disabled</span>}
        <p className="muted">{email}</p>
      </div>
      <div className="row">
        {!isMe && !disabled && (
          <button type="button" className="small" onClick={resetPassword}>
            Reset password
          </button>
        )}
        {!isMe && (
          <button type="button" className="small" onClick={toggle}>
            {disabled ? 'Enable' : 'Disable'}
          </button>
        )}
        <Choice
          hideLabel
          label={`Role of ${name}`}
          value={role}
          options={ROLE_OPTIONS}
          onChange={changeRole}
        />
      </div>
      <Problem error={update.error ?? reset.error} />
      {reset.data && (
        <Secret label="New password" value={reset.data.resetPassword.password}>
          Give this password to {name}, who should then change it.
        </Secret>
      )}
    </li>
  );
}

function People(): ReactNode {
  return (
    <div className="account">
      <div className="stack">
        <Invitations />
        <section className="card">
          <h2>Accounts</h2>
          <Loaded query={useData(PeopleQuery, {})}>
            {({ people }) => (
              <ul className="list entries">
                {people.map((person) => (
                  <PersonRow key={person.id} {...person} />
                ))}
              </ul>
            )}
          </Loaded>
        </section>
      </div>
      <section className="card">
        <h2>Recent changes</h2>
        <Loaded query={useData(HistoryQuery, {})}>
          {({ labChanges }) => (
            <ul className="list recent">
              {labChanges.nodes.map(({ id, author, createdAt, summary }) => (
                <li key={id}>
                  <p>{summary}</p>
                  <p className="muted">
                    {author}, {day(createdAt)}
                  </p>
                </li>
              ))}
            </ul>
          )}
        </Loaded>
      </section>
    </div>
  );
}

export default function PeoplePage(): ReactNode {
  return (
    <>
      <Title>People</Title>
      <h1>People</h1>
      <ForAdmins
        otherwise={<Empty title="This page is for admins">Ask one to invite a colleague.</Empty>}
      >
        <People />
      </ForAdmins>
    </>
  );
}
