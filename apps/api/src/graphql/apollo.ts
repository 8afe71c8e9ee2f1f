import { ApolloServer, type ApolloServerPlugin } from '@apollo/server';
import { unwrapResolverError } from '@apollo/server/errors';
import {
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from '@apollo/server/plugin/disabled';
import { ApolloArmor } from '@escape.tech/graphql-armor';
import { GraphQLError, type GraphQLFormattedError } from 'graphql';
import { UserError } from '#grading';
import type { Context } from '../services/context.ts';
import { schema } from './schema.ts';

export const INTERNAL_ERROR = "Something went wrong on the server. The server's log has the cause.";

function formatError(formatted: GraphQLFormattedError, wrapped: unknown): GraphQLFormattedError {
  const error = unwrapResolverError(wrapped);
  if (error instanceof UserError) return { ...formatted, extensions: { code: error.code } };
  if (error instanceof GraphQLError) return formatted;
  console.error(error);
  return { ...formatted, message: INTERNAL_ERROR };
}

export async function startApollo(): Promise<ApolloServer<Context>> {
  const armor = new ApolloArmor({
    maxDepth: { n: 16 },
    maxTokens: { n: 5000 },
    costLimit: { maxCost: 20_000_000 },
    blockFieldSuggestion: { enabled: false },
  }).protect();
  const apollo = new ApolloServer<Context>({
    schema,
    formatError,
    introspection: true,
    includeStacktraceInErrorResponses: false,
    stopOnTerminationSignals: false,
    validationRules: armor.validationRules,
    plugins: [
      // Armor's types are those of Apollo's CommonJS build.
      ...(armor.plugins as unknown as ApolloServerPlugin<Context>[]),
      // Apollo's own landing page loads from a CDN, and its reports go to Apollo.
      ApolloServerPluginLandingPageDisabled(),
      ApolloServerPluginUsageReportingDisabled(),
      ApolloServerPluginSchemaReportingDisabled(),
    ],
  });
  await apollo.start();
  return apollo;
}
