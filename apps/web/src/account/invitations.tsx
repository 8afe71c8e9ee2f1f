import { type ReactNode, useState } from 'react';
import { graphql, useChange, useData } from '../api/client.ts';
import { onForm } from '../ui/controls.tsx';
import { Field, Pick } from '../ui/field.tsx';
import { day, words } from '../ui/format.ts';
import { Loaded, Problem } from '../ui/states.tsx';
import { ROLE_OPTIONS, ROLES, type Role } from './role.tsx';
import { Secret } from './secret.tsx';

const InvitationsQuery = graphql(`query Invitations { invitations { id role note expiresAt } }`);
const Invite = graphql(
  `mutation Invite($role: Role!, $note: String) { invite(role: $role, note: $note) }`,
);
const Withdraw = graphql(
  `mutation WithdrawInvitation($id: ID!) { withdrawInvitation(id: $id) { id } }`,
);

function NewLink({ link }: { link: string }): ReactNode {
  const { href, hostname } = new URL(link, location.origin);
  return (
    <Secret label="Invitation link" value={href}>
      Send this link yourself. It works once, within a week, and is not shown again.
      {/^(localhost|127\.|\[::1\])/.test(hostname) &&
        ` It opens only on this computer: for anyone else, put the server's address in place of ${hostname}.`}
    </Secret>
  );
}

export function Invitations(): ReactNode {
  const [invite, withdraw] = [useChange(Invite), useChange(Withdraw)];
  const [role, setRole] = useState<Role>('VIEWER');
  return (
    <section className="card">
      <h2>Invite someone</h2>
      <form
        className="toolbar"
        onSubmit={onForm((field) => invite.mutate({ role, note: field('note') }))}
      >
        <Field label="Who it is for" name="note" wide maxLength={200} />
        <Pick
          label="Role"
          value={role}
          options={ROLE_OPTIONS}
          onChange={({ target }) => setRole(target.value as Role)}
        />
        <button type="submit" className="primary" disabled={invite.isPending}>
          Make a link
        </button>
      </form>
      <p className="muted">{ROLES[role]}</p>
      <Problem error={invite.error ?? withdraw.error} />
      {invite.data && <NewLink link={invite.data.invite} />}
      <Loaded query={useData(InvitationsQuery, {})}>
        {({ invitations }) => (
          <ul className="list entries">
            {invitations.map(({ id, role, note, expiresAt }) => (
              <li key={id}>
                <div>
                  <strong>{note ?? 'Unnamed'}</strong> <span className="badge">{words(role)}</span>
                  <p className="muted">Not used yet · expires {day(expiresAt)}</p>
                </div>
                <button
                  type="button"
                  onClick={() => withdraw.mutate({ id }, { onSuccess: invite.reset })}
                >
                  Withdraw
                </button>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </section>
  );
}
