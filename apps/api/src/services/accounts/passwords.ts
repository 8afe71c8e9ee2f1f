import { randomBytes } from 'node:crypto';
import { hashPassword } from 'better-auth/crypto';
import { nameKey, PASSWORD_LENGTH, UserError } from '#grading';
import { requireAccountAdmin } from '../access.ts';
import type { Context } from '../context.ts';
import { Journal } from '../journal.ts';
import { notFound } from '../names.ts';

const LEAST_DIFFERENT = 5;

/** 80 bits, in groups that can be read aloud. */
const randomPassword = () =>
  Array.from({ length: 5 }, () => randomBytes(2).toString('hex')).join('-');

export function checkPassword(password: string, owner: { name: string; email: string }): void {
  const { least, most } = PASSWORD_LENGTH;
  if (password.length < least || password.length > most)
    throw new UserError(`A password must have ${least} to ${most} characters.`);
  const isOwn = [owner.name, owner.email].map(nameKey).includes(nameKey(password));
  if (isOwn || new Set(password).size < LEAST_DIFFERENT)
    throw new UserError('This password is too easy to guess. Try a few unrelated words.');
}

/** Gives a person a random password, and signs them out everywhere. `who` is a name or an email. */
export async function resetPassword(
  context: Context,
  who: string,
): Promise<{ email: string; password: string }> {
  requireAccountAdmin(context);
  const password = randomPassword();
  const hashed = await hashPassword(password);
  return context.db.$transaction(async (db) => {
    const { id, name, email } =
      (await db.person.findUnique({ where: { email: who.trim().toLowerCase() } })) ??
      (await db.person.findUnique({ where: { key: nameKey(who) } })) ??
      notFound(`person as "${who}"`);
    await db.account.updateMany({ where: { userId: id }, data: { password: hashed } });
    await db.session.deleteMany({ where: { userId: id } });
    await new Journal(db, context.user, null).record(`Reset the password of ${name}`);
    return { email, password };
  });
}
