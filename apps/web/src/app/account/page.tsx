'use client';

import { type ReactNode, useRef } from 'react';
import { useAuth } from '../../account/auth.ts';
import { NewPassword } from '../../account/new-password.tsx';
import { ROLES, useMe } from '../../account/role.tsx';
import { Tokens } from '../../account/tokens.tsx';
import { onForm } from '../../ui/controls.tsx';
import { Field } from '../../ui/field.tsx';
import { Problem, Title } from '../../ui/states.tsx';

function Password(): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  const change = useAuth('password', () => form.current?.reset());
  return (
    <form
      ref={form}
      className="card"
      onSubmit={onForm((field) =>
        change.mutate({ current: field('current'), password: field('password') }),
      )}
    >
      <h2>Password</h2>
      <Field
        label="Current password"
        name="current"
        type="password"
        autoComplete="current-password"
        required
      />
      <NewPassword label="New password" />
      <Problem error={change.error} />
      {change.isSuccess && (
        <p className="notice" role="status">
          Changed. You are signed out on your other devices.
        </p>
      )}
      <div>
        <button type="submit" disabled={change.isPending}>
          Change password
        </button>
      </div>
    </form>
  );
}

export default function AccountPage(): ReactNode {
  const me = useMe();
  // A form that was there before its script would put the password in the URL.
  if (!me) return <Title>Your account</Title>;
  return (
    <>
      <Title>Your account</Title>
      <header className="page-head">
        <h1>{me.name}</h1>
        <p className="muted">{ROLES[me.role]}</p>
      </header>
      <div className="account">
        <Tokens />
        <Password />
      </div>
    </>
  );
}
