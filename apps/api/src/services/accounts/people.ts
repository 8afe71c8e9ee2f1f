import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { nameKey, UserError } from '#grading';
import type { Transaction } from '../../db/database.ts';
import type { Person } from '../../generated/prisma/client.ts';
import { type Role, requireAccountAdmin, SERVER_USER, type User } from '../access.ts';
import type { Context } from '../context.ts';
import { Journal } from '../journal.ts';
import { cleanText, notFound } from '../names.ts';

const MAX_NAME = 80;
const MAX_EMAIL = 254;

export function userOf({ id, name, role }: Pick<Person, 'id' | 'name' | 'role'>): User {
  return { id, name, role, readOnly: false };
}

/** Changes to people take turns, so that two at once cannot remove the last admin, or make a first. */
export async function lockPeople(db: Transaction): Promise<void> {
  await db.$executeRaw`LOCK "Person" IN SHARE ROW EXCLUSIVE MODE`;
}

export async function hasAdmin(db: Transaction): Promise<boolean> {
  return (await db.person.count({ where: { role: 'ADMIN', disabled: false } })) > 0;
}

export interface Identity {
  name: string;
  email: string;
}

export function checkedIdentity(typed: Identity): Identity {
  // Invisible characters would let one name pass for another.
  const name = cleanText(typed.name.replace(/\p{Cf}/gu, ''), 'name', MAX_NAME);
  if (nameKey(name) === nameKey(SERVER_USER.name))
    throw new UserError(
      `In history, "${SERVER_USER.name}" is the server itself. Give your own name.`,
    );
  const email = cleanText(typed.email, 'email address', MAX_EMAIL).toLowerCase();
  if (!z.email().safeParse(email).success)
    throw new UserError(`"${email}" is not an email address.`);
  return { name, email };
}

/** The caller holds `lockPeople`. */
export async function addPerson(
  db: Transaction,
  { name, email }: Identity,
  role: Role,
  hashedPassword: string,
): Promise<Person> {
  const [id, key] = [randomUUID(), nameKey(name)];
  if (await db.person.count({ where: { email } }))
    throw new UserError(`${email} has an account already.`, 'CONFLICT');
  if (await db.person.count({ where: { key } }))
    throw new UserError(
      `Someone is called ${name} already. History tells people apart by name, so add an initial.`,
      'CONFLICT',
    );
  const account = { id, accountId: id, providerId: 'credential', password: hashedPassword };
  return db.person.create({ data: { id, name, key, email, role, accounts: { create: account } } });
}

export interface PersonChange {
  role?: Role | null;
  disabled?: boolean | null;
}

/** Takes effect with the person's next request. */
export async function updatePerson(
  context: Context,
  id: string,
  change: PersonChange,
): Promise<Person> {
  requireAccountAdmin(context);
  return context.db.$transaction(async (db) => {
    await lockPeople(db);
    const before = (await db.person.findUnique({ where: { id } })) ?? notFound('person');
    const [role, disabled] = [change.role ?? before.role, change.disabled ?? before.disabled];
    const person = await db.person.update({ where: { id }, data: { role, disabled } });
    if (before.role === 'ADMIN' && !(await hasAdmin(db)))
      throw new UserError(`${before.name} is the last admin. Make another first.`, 'CONFLICT');
    // Their own link would otherwise let a former admin back in.
    if (disabled || role !== 'ADMIN') await db.invitation.deleteMany({ where: { authorId: id } });
    if (disabled) {
      await db.session.deleteMany({ where: { userId: id } });
      await db.apiToken.deleteMany({ where: { ownerId: id } });
    }
    const journal = new Journal(db, context.user, null);
    if (role !== before.role)
      await journal.record(
        `Changed ${person.name} from ${before.role.toLowerCase()} to ${role.toLowerCase()}`,
      );
    if (disabled !== before.disabled)
      await journal.record(`${disabled ? 'Disabled' : 'Enabled'} ${person.name}`);
    return person;
  });
}
