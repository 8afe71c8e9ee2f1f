import Link from 'next/link';
import type { ReactNode } from 'react';
import { SIGN_IN } from '../api/client.ts';
import { words } from '../ui/format.ts';
import { Problem } from '../ui/states.tsx';
import { startAt, useAuth } from './auth.ts';
import { ForAdmins, useMe } from './role.tsx';

const MENU = 'user-menu';
const close = () => document.getElementById(MENU)?.hidePopover();

export function UserMenu(): ReactNode {
  const me = useMe();
  const signOut = useAuth('sign-out', () => startAt(SIGN_IN));
  if (!me) return null;
  return (
    <>
      <button type="button" className="user" popoverTarget={MENU}>
        <span>{me.name}</span>
      </button>
      <nav id={MENU} className="user-menu" popover="auto" aria-label="Your account">
        <p className="muted">{words(me.role)}</p>
        <Link href="/account/" onClick={close}>
          Password and tokens
        </Link>
        <ForAdmins>
          <Link href="/people/" onClick={close}>
            People
          </Link>
        </ForAdmins>
        <button type="button" onClick={() => signOut.mutate({})}>
          Sign out
        </button>
        <Problem error={signOut.error} />
      </nav>
    </>
  );
}
