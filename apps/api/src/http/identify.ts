import type { Request, RequestHandler, Response } from 'express';
import { UserError } from '#grading';
import { SERVER_USER, type User } from '../services/access.ts';
import { isSameSecret } from '../services/accounts/secrets.ts';
import type { Sessions, Visitor } from '../services/accounts/sessions.ts';
import { userOfToken } from '../services/accounts/tokens.ts';
import type { Context, Resources } from '../services/context.ts';

/** The ways in. */
export interface Gate {
  adminToken: string;
  /** Signs cookies and the first admin's link. It is the same on all servers of a database. */
  secret: string;
  sessions: Sessions;
}

export function visitorOf(request: Request, response: Response): Visitor {
  // Behind a proxy, only the browser's word tells that it speaks https.
  const secure = request.headers.origin?.startsWith('https:') ? '; Secure' : '';
  return {
    address: request.ip ?? '',
    headers: new Headers({ cookie: request.headers.cookie ?? '' }),
    keep(reply) {
      for (const cookie of reply.getSetCookie()) response.append('Set-Cookie', cookie + secure);
    },
  };
}

/** Finds out who asks, by a token or else a cookie, and turns everyone else away. */
export function identify(resources: Resources, { adminToken, sessions }: Gate): RequestHandler {
  async function userOf(request: Request, response: Response): Promise<User | null> {
    const token = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
    if (token)
      return isSameSecret(token, adminToken) ? SERVER_USER : userOfToken(resources.db, token);
    // A renewed cookie needs the origin, which browsers leave out of a GET.
    return sessions.userOf(visitorOf(request, response), request.headers.origin !== undefined);
  }
  return async (request, response, next) => {
    const user = await userOf(request, response);
    if (!user)
      throw new UserError(
        'Sign in, or send an API token as "Authorization: Bearer TOKEN".',
        'UNAUTHENTICATED',
      );
    response.locals.context = { ...resources, user } satisfies Context;
    response.set('Cache-Control', 'private, no-store');
    next();
  };
}

export function contextOf(response: Response): Context {
  return response.locals.context;
}
