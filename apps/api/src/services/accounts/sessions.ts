import { prismaAdapter } from 'better-auth/adapters/prisma';
import { isAPIError } from 'better-auth/api';
import { betterAuth } from 'better-auth/minimal';
import { PASSWORD_LENGTH, UserError } from '#grading';
import type { Db } from '../../db/database.ts';
import { ROLES, signedInId, type User } from '../access.ts';
import { Journal } from '../journal.ts';
import { Guesses } from './guesses.ts';
import { checkPassword } from './passwords.ts';
import { userOf } from './people.ts';
import { derivedSecret, digestOf } from './secrets.ts';

const IDLE_SECONDS = 14 * 86_400;

/** None of better-auth's own routes is served, so nothing exists that is not called here. */
function createAuth(db: Db, secret: string) {
  return betterAuth({
    database: prismaAdapter(db, { provider: 'postgresql' }),
    secret: derivedSecret(secret, 'sessions'),
    // Required, but only for redirects, and there are none.
    baseURL: 'http://localhost',
    telemetry: { enabled: false },
    logger: { level: 'error' },
    emailAndPassword: {
      enabled: true,
      disableSignUp: true,
      minPasswordLength: PASSWORD_LENGTH.least,
      maxPasswordLength: PASSWORD_LENGTH.most,
    },
    session: { expiresIn: IDLE_SECONDS },
    user: {
      modelName: 'person',
      additionalFields: {
        key: { type: 'string', input: false },
        role: { type: [...ROLES], input: false },
        disabled: { type: 'boolean', input: false },
      },
    },
    advanced: {
      // Browsers do not keep the cookies of two ports apart.
      cookiePrefix: `leafgrade-${digestOf(derivedSecret(secret, 'cookie')).slice(0, 8)}`,
      // One server may be reached both ways, so `Secure` is added for each request over https.
      useSecureCookies: false,
      defaultCookieAttributes: { sameSite: 'strict' },
    },
  });
}

/** The browser that asks. */
export interface Visitor {
  address: string;
  headers: Headers;
  /** Takes the cookies that are to be set. */
  keep(reply: Headers): void;
}

const refuseWith = (refusal: UserError) => (error: unknown) => {
  throw isAPIError(error) && error.statusCode < 500 ? refusal : error;
};

/** Signing in with a password, and staying so by a cookie. */
export class Sessions {
  private readonly db: Db;
  private readonly api: ReturnType<typeof createAuth>['api'];
  private readonly guesses = new Guesses();

  constructor(db: Db, secret: string) {
    this.db = db;
    this.api = createAuth(db, secret).api;
  }

  /** Guesses count against one password, so that a reset lifts the block. */
  private async guessedAt(email: string): Promise<string> {
    const account = await this.db.account.findFirst({ where: { user: { email } } });
    return digestOf(`${email} ${account?.password}`);
  }

  async signIn(visitor: Visitor, typedEmail: string, password: string): Promise<void> {
    const email = typedEmail.trim().toLowerCase();
    const { headers, response } = await this.guesses.attempt(
      await this.guessedAt(email),
      visitor.address,
      () =>
        this.api
          .signInEmail({ body: { email, password }, returnHeaders: true })
          .catch(refuseWith(new UserError('The email or password is wrong.', 'UNAUTHENTICATED'))),
    );
    if (response.user.disabled) {
      await this.db.session.deleteMany({ where: { userId: response.user.id } });
      throw new UserError('This account is disabled. Ask an admin.', 'FORBIDDEN');
    }
    visitor.keep(headers);
  }

  async signOut({ headers, keep }: Visitor): Promise<void> {
    keep((await this.api.signOut({ headers, returnHeaders: true })).headers);
  }

  /** With `prolong`, the session's two weeks start again, at most once a day. */
  async userOf({ headers, keep }: Visitor, prolong: boolean): Promise<User | null> {
    const query = { disableRefresh: !prolong };
    const found = await this.api.getSession({ headers, query, returnHeaders: true });
    keep(found.headers);
    const person = found.response?.user;
    return person && !person.disabled ? userOf(person) : null;
  }

  /** Signs the person out everywhere else. */
  async changePassword(
    { address, headers, keep }: Visitor,
    user: User,
    currentPassword: string,
    newPassword: string,
  ): Promise<void> {
    const person = await this.db.person.findUniqueOrThrow({ where: { id: signedInId({ user }) } });
    checkPassword(newPassword, person);
    const body = { currentPassword, newPassword, revokeOtherSessions: true };
    const changed = await this.guesses.attempt(await this.guessedAt(person.email), address, () =>
      this.api
        .changePassword({ body, headers, returnHeaders: true })
        .catch(refuseWith(new UserError('The current password is wrong.'))),
    );
    keep(changed.headers);
    await new Journal(this.db, user, null).record('Changed their password');
  }
}
