import { hashPassword } from 'better-auth/crypto';
import { UserError } from '#grading';
import type { Db, Transaction } from '../../db/database.ts';
import type { Invitation, Person } from '../../generated/prisma/client.ts';
import { type Role, requireAccountAdmin } from '../access.ts';
import type { Context } from '../context.ts';
import { daysFromNow } from '../dates.ts';
import { Journal } from '../journal.ts';
import { notFound, optionalNote } from '../names.ts';
import { checkPassword } from './passwords.ts';
import {
  addPerson,
  checkedIdentity,
  hasAdmin,
  type Identity,
  lockPeople,
  userOf,
} from './people.ts';
import { derivedSecret, digestOf, isSameSecret, newSecret } from './secrets.ts';

const VALID_DAYS = 7;

const unexpired = () => ({ expiresAt: { gt: new Date() } });
const setUpCode = (secret: string) => derivedSecret(secret, 'set-up');
/** A browser does not send what follows the #, so the code is in no proxy's log. */
const linkTo = (base: string, code: string) => `${base}/join/#${code}`;
const invitationText = ({ role, note }: Invitation) =>
  `${note ?? 'someone'} as ${role.toLowerCase()}`;

/** The link that makes the first admin. It is the same at each start, and dead once there is one. */
export async function setUpLink(db: Db, secret: string, base: string): Promise<string | null> {
  return (await hasAdmin(db)) ? null : linkTo(base, setUpCode(secret));
}

export async function invite(context: Context, role: Role, note?: string | null): Promise<string> {
  requireAccountAdmin(context);
  const { user, publicUrl = '' } = context;
  const code = newSecret();
  await context.db.$transaction(async (db) => {
    const invitation = await db.invitation.create({
      data: {
        role,
        digest: digestOf(code),
        note: optionalNote(note),
        authorId: user.id,
        expiresAt: daysFromNow(VALID_DAYS),
      },
    });
    await new Journal(db, user, null).record(`Invited ${invitationText(invitation)}`);
  });
  return linkTo(publicUrl, code);
}

export function openInvitations(context: Context): Promise<Invitation[]> {
  requireAccountAdmin(context);
  return context.db.invitation.findMany({ where: unexpired(), orderBy: { id: 'desc' } });
}

export async function withdrawInvitation(context: Context, id: number): Promise<Invitation> {
  requireAccountAdmin(context);
  return context.db.$transaction(async (db) => {
    await lockPeople(db);
    const invitation =
      (await db.invitation.findUnique({ where: { id } })) ?? notFound('invitation');
    await db.invitation.delete({ where: { id } });
    await new Journal(db, context.user, null).record(
      `Withdrew the invitation of ${invitationText(invitation)}`,
    );
    return invitation;
  });
}

export interface Offer {
  role: Role;
  /** It is the link that makes the first admin. */
  setUp: boolean;
}

/** What a link's code is good for. */
export async function offerOf(db: Transaction, secret: string, code: string): Promise<Offer> {
  if (isSameSecret(code, setUpCode(secret)) && !(await hasAdmin(db)))
    return { role: 'ADMIN', setUp: true };
  const found = await db.invitation.findFirst({
    where: { digest: digestOf(code), ...unexpired() },
  });
  if (found) return { role: found.role, setUp: false };
  throw new UserError(
    'This link has been used, was withdrawn or has expired. Ask an admin for another.',
    'NOT_FOUND',
  );
}

/** The only way to an account. A refusal leaves the link as it was. */
export async function acceptInvitation(
  client: Db,
  secret: string,
  { code, password, ...typed }: Identity & { code: string; password: string },
): Promise<Person> {
  // Hashing is slow, and a stranger must not be able to ask for it.
  await offerOf(client, secret, code);
  const identity = checkedIdentity(typed);
  checkPassword(password, identity);
  const hashed = await hashPassword(password);
  return client.$transaction(async (db) => {
    await lockPeople(db);
    const { role } = await offerOf(db, secret, code);
    await db.invitation.deleteMany({ where: { digest: digestOf(code) } });
    const person = await addPerson(db, identity, role, hashed);
    await new Journal(db, userOf(person), null).record(`Joined as ${role.toLowerCase()}`);
    return person;
  });
}
