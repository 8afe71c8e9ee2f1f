import type { ReactNode } from 'react';
import { graphql, type ResultOf, useData } from '../api/client.ts';
import { words } from '../ui/format.ts';

const MeQuery = graphql(`query Me { me { id name role } }`);

export type Me = ResultOf<typeof MeQuery>['me'];
export type Role = Me['role'];

export const ROLES: Record<Role, string> = {
  VIEWER: 'A viewer sees results and exports data.',
  EDITOR: 'An editor plans trials, uploads photos and corrects leaves.',
  ADMIN: 'An admin sees and edits every experiment, and manages people.',
};

export const ROLE_OPTIONS = Object.keys(ROLES).map((role) => [role, words(role)] as const);

/** Undefined until the server has answered. */
export function useMe(): Me | undefined {
  return useData(MeQuery, {}).data?.me;
}

interface Guarded {
  children: ReactNode;
  /** What the others see. */
  otherwise?: ReactNode;
}

// These only spare people controls that would fail. The server decides what is allowed.
function For({ roles, children, otherwise }: Guarded & { roles: Role[] }): ReactNode {
  const me = useMe();
  return me && (roles.includes(me.role) ? children : otherwise);
}

export function ForEditors(props: Guarded): ReactNode {
  return <For roles={['EDITOR', 'ADMIN']} {...props} />;
}

export function ForAdmins(props: Guarded): ReactNode {
  return <For roles={['ADMIN']} {...props} />;
}
