'use client';

import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { startAt, useAuth } from '../../account/auth.ts';
import { send } from '../../api/client.ts';
import { onForm } from '../../ui/controls.tsx';
import { Field } from '../../ui/field.tsx';
import { Loaded, Problem, Title } from '../../ui/states.tsx';
import { useUrl } from '../../ui/url.ts';

function SignIn(): ReactNode {
  const next = useUrl().text('next');
  const signIn = useAuth('sign-in', () => startAt(next));
  return (
    <form
      className="card entrance"
      onSubmit={onForm((field) =>
        signIn.mutate({ email: field('email'), password: field('password') }),
      )}
    >
      <h1>Sign in</h1>
      <Field label="Email" name="email" type="email" autoComplete="username" required autoFocus />
      <Field
        label="Password"
        name="password"
        type="password"
        autoComplete="current-password"
        required
      />
      <Problem error={signIn.error} />
      <button type="submit" className="primary" disabled={signIn.isPending || signIn.isSuccess}>
        Sign in
      </button>
      <p className="muted">No account, or forgot your password? Ask an admin in your lab.</p>
    </form>
  );
}

export default function SignInPage(): ReactNode {
  const state = useQuery({
    queryKey: ['sign-in'],
    queryFn: () => send<{ hasAdmin: boolean }>('/auth/state', {}),
  });
  return (
    <>
      <Title>Sign in</Title>
      <Loaded query={state}>
        {({ hasAdmin }) =>
          hasAdmin ? (
            <SignIn />
          ) : (
            <section className="card entrance">
              <h1>Almost ready</h1>
              <p>
                There is no admin yet. Open the link that <code>leafgrade serve</code> printed in
                its terminal to become one.
              </p>
              <p className="muted">It prints the link at every start until then.</p>
            </section>
          )
        }
      </Loaded>
    </>
  );
}
