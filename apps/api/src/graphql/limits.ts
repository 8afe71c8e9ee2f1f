import type { ApolloServerPlugin } from '@apollo/server';
import { ApolloArmor } from '@escape.tech/graphql-armor';
import {
  type DocumentNode,
  GraphQLError,
  type GraphQLSchema,
  getNamedType,
  getNullableType,
  isLeafType,
  isListType,
  type ValidationContext,
} from 'graphql';
import { type ComplexityEstimator, getComplexity } from 'graphql-query-complexity';
import { type ErrorCode, UserError } from '#grading';
import { PAGE } from './builder.ts';

export const LIMITS = { depth: 16, cost: 1_000_000, tokens: 5000, aliases: 15, directives: 50 };

/** A list with no pages is taken to be this long, unless its `count` is less. */
const LIST_LENGTH = 10;
/** Reading a whole experiment, or fitting a model to it. */
const WORK_COST = 1000;
const WORK = new Set([
  'Query.analysis',
  'Query.leafRows',
  'Query.planAdvice',
  'Experiment.analysis',
  'Experiment.monitor',
  'Analysis.curves',
  'Analysis.differences',
  'Analysis.reproduceInR',
]);

const count = (asked: number) => Math.min(Math.max(asked, 1), PAGE.maxSize);

/** The most objects that a field can return, with those inside them. */
const estimate: ComplexityEstimator = ({ type, field, args, childComplexity }) => {
  if (field.name.startsWith('__')) return 0;
  const work = WORK.has(`${type.name}.${field.name}`)
    ? WORK_COST * count(args.experimentIds?.length ?? 1)
    : 0;
  if (isLeafType(getNamedType(field.type))) return work;
  if (field.args.some(({ name }) => name === 'first')) {
    const sizes = [args.first, args.last].filter((size) => size != null);
    const page = sizes.length ? Math.max(...sizes) : PAGE.defaultSize;
    return work + count(Math.min(page, (args.names ?? args.ids)?.length ?? page)) * childComplexity;
  }
  if (field.name === 'pageInfo') return 0;
  const isList = isListType(getNullableType(field.type)) && !type.name.endsWith('Connection');
  return (
    work +
    (isList ? Math.min(count(args.count ?? LIST_LENGTH), LIST_LENGTH) : 1) * (1 + childComplexity)
  );
};

export function costOf(
  schema: GraphQLSchema,
  query: DocumentNode,
  variables?: Record<string, unknown>,
  operationName?: string,
): number {
  return getComplexity({ schema, query, variables, operationName, estimators: [estimate] });
}

function refusal(message: string, code: ErrorCode): GraphQLError {
  const originalError = new UserError(message, code);
  return new GraphQLError(message, { originalError, extensions: { http: { status: 400 } } });
}

/** Not a validation rule, since the cost depends on the variables. */
export const limitCost: ApolloServerPlugin = {
  requestDidStart: async () => ({
    async didResolveOperation({ schema, document, request }) {
      let cost: number;
      try {
        cost = costOf(schema, document, request.variables, request.operationName ?? undefined);
      } catch (error) {
        throw error instanceof GraphQLError ? refusal(error.message, 'BAD_INPUT') : error;
      }
      if (cost <= LIMITS.cost) return;
      const [found, most] = [cost, LIMITS.cost].map((number) => number.toLocaleString('en'));
      throw refusal(
        `This query could cost ${found}, and the limit is ${most}. Nested lists multiply: give a smaller \`first\`, which is ${PAGE.defaultSize} by default.`,
        'TOO_COSTLY',
      );
    },
  }),
};

const atMost = (n: number, code: ErrorCode) => ({
  n,
  propagateOnRejection: false,
  onReject: [
    (context: ValidationContext | null, { message }: GraphQLError) =>
      context?.reportError(refusal(message.replace('Syntax Error: ', ''), code)),
  ],
});

export const { validationRules: shapeRules } = new ApolloArmor({
  maxDepth: { ...atMost(LIMITS.depth, 'TOO_DEEP'), flattenFragments: true },
  maxAliases: atMost(LIMITS.aliases, 'TOO_LARGE'),
  maxDirectives: atMost(LIMITS.directives, 'TOO_LARGE'),
  // It does not see page sizes that are left out or come from variables.
  costLimit: { enabled: false },
}).protect();
