import { UserError } from '#grading';
import type { Prisma } from '../generated/prisma/client.ts';

/** Each may do all that those before it may. */
export const ROLES = ['VIEWER', 'EDITOR', 'ADMIN'] as const;
export type Role = (typeof ROLES)[number];

export interface User {
  /** Null for the server's own token. */
  id: string | null;
  name: string;
  role: Role;
  /** Set by a read-only token, which sees what its owner sees. */
  readOnly: boolean;
  /** Set by a personal token. */
  byToken?: boolean;
}

/** Whoever has the data folder's `admin-token`. */
export const SERVER_USER: User = { id: null, name: 'Admin', role: 'ADMIN', readOnly: false };

export const NOT_DELETED = { deletedAt: null } as const;
/** Those that can be restored. */
export const DELETED = { NOT: NOT_DELETED, staging: false } as const;

/** The experiments that someone may see, deleted or not. */
export function permitted(user: User): Prisma.ExperimentWhereInput {
  if (user.role === 'ADMIN') return {};
  const open = [{ restricted: false }, { members: { some: { userId: user.id ?? '' } } }];
  // Callers spread this among their own conditions, where an `OR` of theirs would replace a bare one.
  return { AND: [{ OR: open }] };
}

/** Every read of an experiment's data goes through this. What it hides does not seem to exist. */
export function visible({ user }: { user: User }): Prisma.ExperimentWhereInput {
  return { ...NOT_DELETED, ...permitted(user) };
}

export function mayEdit({ role, readOnly }: User): boolean {
  return role !== 'VIEWER' && !readOnly;
}

/** Every change goes through this. */
export function requireRole({ user }: { user: User }, role: 'EDITOR' | 'ADMIN'): void {
  if (user.readOnly) throw new UserError('This token is read-only.', 'FORBIDDEN');
  if (ROLES.indexOf(user.role) < ROLES.indexOf(role))
    throw new UserError(`Only an ${role.toLowerCase()} may do this.`, 'FORBIDDEN');
}

/** A token that could make a token, an invitation or a password would outlive being revoked. */
function refuseToken(): never {
  throw new UserError('A token cannot do this. Sign in to the dashboard.', 'FORBIDDEN');
}

/** For managing people. */
export function requireAccountAdmin(context: { user: User }): void {
  if (context.user.byToken) refuseToken();
  requireRole(context, 'ADMIN');
}

/** For one's own password and tokens. */
export function signedInId({ user }: { user: User }): string {
  return (!user.byToken && user.id) || refuseToken();
}
