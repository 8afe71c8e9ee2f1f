import type { ApolloServer } from '@apollo/server';
import { expressMiddleware } from '@as-integrations/express5';
import express, { type Express } from 'express';
import { brapiRoutes } from '../brapi/routes.ts';
import { installedPath } from '../installation.ts';
import type { Context, Resources } from '../services/context.ts';
import { dataRoutes } from './data.ts';
import { fileRoutes } from './files.ts';
import { browserPolicy, errorReply } from './guards.ts';
import { contextOf, type Gate, identify } from './identify.ts';
import { modelRoutes } from './models.ts';
import { onlyOwnNames, onlyOwnPages } from './origins.ts';
import { planRoutes } from './plan.ts';
import { limitRate, REQUESTS_A_MINUTE } from './rate.ts';
import { signInRoutes } from './sign-in.ts';

/** Nothing below these answers a stranger. */
const PRIVATE = ['/graphql', '/files', '/brapi'];
/** Not files: a gallery or an import asks for thousands. */
const RATED = ['/graphql', '/brapi'];

export function createApp(
  resources: Resources,
  apollo: ApolloServer<Context>,
  gate: Gate,
  { host, rateLimit = REQUESTS_A_MINUTE }: { host: string; rateLimit?: number },
): Express {
  const dashboard = installedPath('apps/web/out');
  const app = express().disable('x-powered-by');
  const { publicUrl } = resources;
  // A proxy on this machine is believed about who is guessing passwords.
  if (publicUrl) app.set('trust proxy', 'loopback');
  app.use(onlyOwnNames(host, publicUrl), browserPolicy);

  app.get('/healthz', async (_, response) => {
    await resources.db.$queryRaw`SELECT 1`;
    response.json({ status: 'ok' });
  });
  app.get('/graphql', (request, response, next) =>
    request.query.query ? next() : response.redirect('/explorer/'),
  );
  app.use(['/auth', ...PRIVATE], onlyOwnPages(publicUrl));
  app.use('/auth', signInRoutes(resources, gate));
  app.use(PRIVATE, identify(resources, gate));
  app.use(RATED, limitRate(rateLimit));
  app.use(
    '/graphql',
    express.json({ limit: '1mb' }),
    (request, _, next) => {
      // Express 5 leaves the body undefined where there is none, and Apollo takes that for a fault.
      request.body ??= {};
      next();
    },
    expressMiddleware(apollo, { context: async ({ res }) => contextOf(res) }),
  );
  app.use('/files', fileRoutes(), planRoutes(), dataRoutes(), modelRoutes());
  app.use('/brapi/v2', brapiRoutes());
  app.use(
    '/_next/static',
    express.static(`${dashboard}/_next/static`, { immutable: true, maxAge: '1y' }),
  );
  app.use(express.static(dashboard));
  app.use((_, response) => response.status(404).sendFile('404.html', { root: dashboard }));
  return app.use(errorReply);
}
