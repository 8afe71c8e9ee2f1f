import type { ErrorRequestHandler, RequestHandler } from 'express';
import { type ErrorCode, UserError } from '#grading';
import { INTERNAL_ERROR } from '../graphql/apollo.ts';
import { RateLimited } from '../services/allowance.ts';

export const browserPolicy: RequestHandler = (_, response, next) => {
  response.set({
    // Next.js starts each page with inline scripts.
    'Content-Security-Policy':
      "default-src 'self' 'unsafe-inline' data: blob:; object-src 'none'; base-uri 'none'; frame-ancestors 'none'",
    'Cross-Origin-Resource-Policy': 'same-origin',
    'Referrer-Policy': 'same-origin',
    'X-Content-Type-Options': 'nosniff',
  });
  next();
};

const STATUS: Record<ErrorCode, number> = {
  BAD_INPUT: 400,
  BAD_PHOTO: 422,
  NOT_FOUND: 404,
  CONFLICT: 409,
  TOO_LARGE: 413,
  TOO_DEEP: 400,
  TOO_COSTLY: 400,
  RATE_LIMITED: 429,
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  LOCKED: 423,
  UNAVAILABLE: 503,
};

/** Errors outside GraphQL take GraphQL's shape, so that a client handles one. */
export const errorReply: ErrorRequestHandler = (error, request, response, next) => {
  if (response.headersSent) return next(error);
  const reply = (status: number, code: string, message: string) => {
    if (status === STATUS.UNAUTHENTICATED) response.set('WWW-Authenticate', 'Bearer');
    response.status(status).json({ errors: [{ message, extensions: { code } }] });
  };
  if (error instanceof RateLimited) response.set('Retry-After', String(error.retryAfterSeconds));
  if (error instanceof UserError) return reply(STATUS[error.code], error.code, error.message);
  if (error.status >= 400 && error.status < 500)
    return reply(error.status, 'BAD_REQUEST', error.message);
  if (error.code === 'ENOSPC')
    return reply(507, 'DISK_FULL', "The server's disk is full. Free some space and send it again.");
  if (!request.readableAborted) console.error(error);
  reply(500, 'INTERNAL_SERVER_ERROR', INTERNAL_ERROR);
};
