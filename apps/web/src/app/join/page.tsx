'use client';

import { useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import { type ReactNode, useSyncExternalStore } from 'react';
import { startAt, useAuth } from '../../account/auth.ts';
import { NewPassword } from '../../account/new-password.tsx';
import { ROLES, type Role } from '../../account/role.tsx';
import { post, SIGN_IN } from '../../api/client.ts';
import { onForm } from '../../ui/controls.tsx';
import { Field } from '../../ui/field.tsx';
import { Loaded, Problem, Title } from '../../ui/states.tsx';

interface Offer {
  role: Role;
  setUp: boolean;
}

function watchHash(changed: () => void): () => void {
  addEventListener('hashchange', changed);
  return () => removeEventListener('hashchange', changed);
}

function Join({ code, role, setUp }: Offer & { code: string }): ReactNode {
  const join = useAuth('join', () => startAt('/'));
  const submit = onForm((field) =>
    join.mutate({ code, name: field('name'), email: field('email'), password: field('password') }),
  );
  return (
    <form className="card entrance" onSubmit={submit}>
      <h1>{setUp ? 'Set up leafgrade' : 'You are invited'}</h1>
      <p className="muted">
        {setUp ? 'You will be the first admin, and can then invite your lab.' : ROLES[role]}
      </p>
      <Field
        label="Your name, as history will show it"
        name="name"
        autoComplete="name"
        required
        maxLength={80}
        autoFocus
      />
      <Field label="Email" name="email" type="email" autoComplete="username" required />
      <NewPassword label="Password" />
      <Problem error={join.error} />
      <button type="submit" className="primary" disabled={join.isPending || join.isSuccess}>
        Create my account
      </button>
    </form>
  );
}

export default function JoinPage(): ReactNode {
  const code = useSyncExternalStore(
    watchHash,
    () => location.hash.slice(1),
    () => null,
  );
  const offer = useQuery({
    queryKey: ['invitation', code],
    queryFn: () => post<Offer>('/auth/invitation', { code }),
    enabled: code !== null,
    staleTime: Infinity,
  });
  return (
    <>
      <Title>Join</Title>
      {offer.error ? (
        <section className="card entrance">
          <h1>This link does not work</h1>
          <p role="alert">{offer.error.message}</p>
          <p className="muted">
            If you have an account already, <Link href={SIGN_IN}>sign in</Link>.
          </p>
        </section>
      ) : (
        <Loaded query={offer}>{(data) => <Join code={code ?? ''} {...data} />}</Loaded>
      )}
    </>
  );
}
