import express, { Router } from 'express';
import { z } from 'zod';
import { acceptInvitation, offerOf } from '../services/accounts/invitations.ts';
import { hasAdmin } from '../services/accounts/people.ts';
import type { Resources } from '../services/context.ts';
import { parsedBody, text } from './body.ts';
import { contextOf, type Gate, identify, visitorOf } from './identify.ts';

const SignIn = z.object({ email: text, password: text });
const Link = z.object({ code: text });
const Joining = z.object({ code: text, name: text, email: text, password: text });
const Passwords = z.object({ current: text, password: text });

/** What comes before being signed in, and what changes the cookie. */
export function signInRoutes(resources: Resources, gate: Gate): Router {
  const [{ db }, { sessions, secret }] = [resources, gate];
  const router = Router().use(express.json({ limit: '4kb' }));

  router.get('/state', async (_, response) => {
    response.json({ hasAdmin: await hasAdmin(db) });
  });

  router.post('/sign-in', async (request, response) => {
    const { email, password } = parsedBody(SignIn, request.body);
    await sessions.signIn(visitorOf(request, response), email, password);
    response.json({});
  });

  router.post('/sign-out', async (request, response) => {
    await sessions.signOut(visitorOf(request, response));
    response.json({});
  });

  router.post('/invitation', async (request, response) => {
    response.json(await offerOf(db, secret, parsedBody(Link, request.body).code));
  });

  router.post('/join', async (request, response) => {
    const joining = parsedBody(Joining, request.body);
    const { email } = await acceptInvitation(db, secret, joining);
    await sessions.signIn(visitorOf(request, response), email, joining.password);
    response.json({});
  });

  router.post('/password', identify(resources, gate), async (request, response) => {
    const { current, password } = parsedBody(Passwords, request.body);
    const { user } = contextOf(response);
    await sessions.changePassword(visitorOf(request, response), user, current, password);
    response.json({});
  });

  return router;
}
