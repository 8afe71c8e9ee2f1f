import type { ApolloServer } from '@apollo/server';
import { expressMiddleware } from '@as-integrations/express5';
import express, { type Express } from 'express';
import { installedPath } from '../installation.ts';
import type { Context, Resources } from '../services/context.ts';
import { fileRoutes } from './files.ts';
import { browserPolicy, errorReply, isLoopback, onlyLoopbackNames } from './guards.ts';
import { contextOf, identify } from './identify.ts';
import { planRoutes } from './plan.ts';

export function createApp(
  resources: Resources,
  apollo: ApolloServer<Context>,
  host: string,
  adminToken: string,
): Express {
  const dashboard = installedPath('apps/web/out');
  const app = express().disable('x-powered-by');
  if (isLoopback(host)) app.use(onlyLoopbackNames);
  app.use(browserPolicy);

  app.get('/healthz', async (_, response) => {
    await resources.db.$queryRaw`SELECT 1`;
    response.json({ status: 'ok' });
  });
  app.get('/graphql', (request, response, next) =>
    request.query.query ? next() : response.redirect('/explorer/'),
  );
  app.use(['/graphql', '/files'], identify(resources, adminToken));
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
  app.use('/files', fileRoutes(), planRoutes());
  app.use(
    '/_next/static',
    express.static(`${dashboard}/_next/static`, { immutable: true, maxAge: '1y' }),
  );
  app.use(express.static(dashboard));
  app.use((_, response) => response.status(404).sendFile('404.html', { root: dashboard }));
  return app.use(errorReply);
}
