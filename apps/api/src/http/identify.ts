import { hash, timingSafeEqual } from 'node:crypto';
import type { RequestHandler, Response } from 'express';
import { UserError } from '#grading';
import type { User } from '../services/access.ts';
import type { Context, Resources } from '../services/context.ts';

const OWNER: User = { id: null, name: 'Admin', role: 'ADMIN', readOnly: false };

const digest = (token: string) => hash('sha256', token, 'buffer');

/** Finds out who asks. Without a token, that is whoever can reach the port. */
export function identify(resources: Resources, adminToken: string): RequestHandler {
  return (request, response, next) => {
    const token = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
    if (token && !timingSafeEqual(digest(token), digest(adminToken)))
      throw new UserError('This token is not valid.', 'UNAUTHENTICATED');
    response.locals.context = { ...resources, user: OWNER } satisfies Context;
    next();
  };
}

export function contextOf(response: Response): Context {
  return response.locals.context;
}
