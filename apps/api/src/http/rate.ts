import type { RequestHandler } from 'express';
import { counted } from '#grading';
import { Allowance } from '../services/allowance.ts';
import { contextOf } from './identify.ts';

export const REQUESTS_A_MINUTE = 3000;

/** A person's browsers and tokens share one allowance. The server's own token has no limit. */
export function limitRate(perMinute: number): RequestHandler {
  const allowance = new Allowance(
    perMinute,
    60,
    (seconds) =>
      `You have sent over ${perMinute} requests in a minute. Try again in ${counted(seconds, 'second')}.`,
  );
  return async (_, response, next) => {
    const { id } = contextOf(response).user;
    if (id) await allowance.spend(id);
    next();
  };
}
