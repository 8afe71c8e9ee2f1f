import { ApolloServer } from '@apollo/server';
import { unwrapResolverError } from '@apollo/server/errors';
import {
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from '@apollo/server/plugin/disabled';
import { GraphQLError, type GraphQLFormattedError } from 'graphql';
import { UserError } from '#grading';
import type { Context } from '../services/context.ts';
import { LIMITS, limitCost, shapeRules } from './limits.ts';
import { schema } from './schema.ts';

export const INTERNAL_ERROR = "Something went wrong on the server. The server's log has the cause.";

function formatError(formatted: GraphQLFormattedError, wrapped: unknown): GraphQLFormattedError {
  const error = (wrapped instanceof GraphQLError && wrapped.originalError) || wrapped;
  if (error instanceof UserError) return { ...formatted, extensions: { code: error.code } };
  if (unwrapResolverError(wrapped) instanceof GraphQLError) return formatted;
  console.error(error);
  return { ...formatted, message: INTERNAL_ERROR };
}

export async function startApollo(): Promise<ApolloServer<Context>> {
  const apollo = new ApolloServer<Context>({
    schema,
    formatError,
    introspection: true,
    includeStacktraceInErrorResponses: false,
    stopOnTerminationSignals: false,
    validationRules: shapeRules,
    parseOptions: { maxTokens: LIMITS.tokens },
    plugins: [
      limitCost,
      // Apollo's own landing page loads from a CDN, and its reports go to Apollo.
      ApolloServerPluginLandingPageDisabled(),
      ApolloServerPluginUsageReportingDisabled(),
      ApolloServerPluginSchemaReportingDisabled(),
    ],
  });
  await apollo.start();
  return apollo;
}
