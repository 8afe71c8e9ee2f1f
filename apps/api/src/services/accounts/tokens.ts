import { UserError } from '#grading';
import type { Db } from '../../db/database.ts';
import type { ApiToken } from '../../generated/prisma/client.ts';
import { signedInId, type User } from '../access.ts';
import type { Context } from '../context.ts';
import { daysFromNow, formatDate } from '../dates.ts';
import { Journal } from '../journal.ts';
import { cleanText, notFound, wholeNumber } from '../names.ts';
import { userOf } from './people.ts';
import { digestOf, newSecret } from './secrets.ts';

// Not better-auth's API keys, which write to the database on every use: each write waits for the
// disk, and throws away the analyses that are remembered.

export const TOKEN_DAYS = { usual: 90, most: 365 };
const NOTE_USE_EVERY_MS = 3_600_000;

export interface TokenRequest {
  name: string;
  readOnly: boolean;
  days: number;
}

/** Returns the token itself, of which only a digest is kept. */
export async function createToken(context: Context, request: TokenRequest): Promise<string> {
  const ownerId = signedInId(context);
  const name = cleanText(request.name, "token's name", 80);
  const expiresAt = daysFromNow(wholeNumber(request.days, 'number of days', 1, TOKEN_DAYS.most));
  const [token, { readOnly }] = [`lg_${newSecret()}`, request];
  await context.db.$transaction(async (db) => {
    await db.apiToken.create({
      data: { ownerId, name, readOnly, expiresAt, digest: digestOf(token) },
    });
    await new Journal(db, context.user, null).record(
      `Made the ${readOnly ? 'read-only ' : ''}token ${name}`,
    );
  });
  return token;
}

export function ownTokens(context: Context): Promise<ApiToken[]> {
  const where = { ownerId: signedInId(context) };
  return context.db.apiToken.findMany({ where, orderBy: { id: 'desc' } });
}

export async function revokeToken(context: Context, id: number): Promise<ApiToken> {
  const where = { id, ownerId: signedInId(context) };
  return context.db.$transaction(async (db) => {
    const token = (await db.apiToken.findFirst({ where })) ?? notFound('token');
    await db.apiToken.deleteMany({ where });
    await new Journal(db, context.user, null).record(`Revoked the token ${token.name}`);
    return token;
  });
}

/** A token has its owner's role as that is now. */
export async function userOfToken(db: Db, token: string): Promise<User> {
  const found = await db.apiToken.findFirst({
    where: { digest: digestOf(token), owner: { disabled: false } },
    include: { owner: true },
  });
  if (!found) throw new UserError('This token is not valid.', 'UNAUTHENTICATED');
  const { id, owner, readOnly, expiresAt, lastUsedAt } = found;
  const now = new Date();
  if (expiresAt <= now)
    throw new UserError(`This token expired on ${formatDate(expiresAt)}.`, 'UNAUTHENTICATED');
  if (now.getTime() - (lastUsedAt?.getTime() ?? 0) > NOTE_USE_EVERY_MS)
    await db.apiToken.updateMany({ where: { id }, data: { lastUsedAt: now } });
  return { ...userOf(owner), readOnly, byToken: true };
}
