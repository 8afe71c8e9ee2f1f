import { readdirSync, readFileSync } from 'node:fs';
import {
  getIntrospectionQuery,
  getNullableType,
  isEnumType,
  isInputObjectType,
  isListType,
  Kind,
  parse,
  typeFromAST,
} from 'graphql';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startApollo } from '../apps/api/src/graphql/apollo.ts';
import { costOf, LIMITS } from '../apps/api/src/graphql/limits.ts';
import { schema } from '../apps/api/src/graphql/schema.ts';

let apollo;
beforeAll(async () => {
  apollo = await startApollo();
});
afterAll(() => apollo.stop());

const cost = (query, variables) => costOf(schema, parse(query), variables);
const repeated = (count, text) => Array.from({ length: count }, (_, at) => text(at)).join(' ');

test('cost is what pages multiply, whether given, in a variable or left out', () => {
  expect(cost('{ experiments { totalCount nodes { name } } }')).toBe(100);
  expect(cost('{ experiments(last: 3) { nodes { entries(first: 7) { nodes { role } } } } }')).toBe(
    24,
  );
  const analyses =
    'query ($n: Int) { experiments(first: $n) { nodes { ...A } } } fragment A on Experiment { analysis { headline } }';
  expect([2, -2, 9999].map((n) => cost(analyses, { n }))).toEqual([2004, 1002, 5_010_000]);
  expect(cost('{ analysis(experimentIds: [1, 2, 3]) { headline } }')).toBe(3001);
});

test.each([
  [
    'TOO_DEEP',
    `{ observation(id: 1) { ${'image { experiment { exclusions { nodes { observation { '.repeat(3)} id ${'} } } } } '.repeat(3)} } }`,
  ],
  ['TOO_COSTLY', '{ experiments(first: 5000) { nodes { monitor { done } } } }'],
  ['TOO_COSTLY', `{ observation(id: 1) { ${'course { '.repeat(7)} id ${'} '.repeat(7)} } }`],
  ['TOO_LARGE', `{ ${repeated(16, (at) => `a${at}: me { id }`)} }`],
  ['BAD_INPUT', 'query ($id: ID!) { experiment(id: $id) { id } }'],
  ['GRAPHQL_PARSE_FAILED', `{ ${repeated(5000, () => '__typename')} }`],
  ['GRAPHQL_PARSE_FAILED', '{ me {'],
  ['GRAPHQL_VALIDATION_FAILED', '{ nothing }'],
])('%s, before anything runs (%#)', async (code, query) => {
  const { http, body } = await apollo.executeOperation({ query });
  expect([http.status, body.singleResult.errors[0].extensions.code]).toEqual([400, code]);
});

test('introspection is within the limits', async () => {
  const { body } = await apollo.executeOperation({ query: getIntrospectionQuery() });
  expect(body.singleResult.data.__schema.types.length).toBeGreaterThan(100);
});

function sampleOf(given) {
  const type = getNullableType(given);
  if (isListType(type)) return Array(50).fill(sampleOf(type.ofType));
  if (isEnumType(type)) return type.getValues()[0].name;
  if (!isInputObjectType(type)) return { Int: 500, Float: 1, Boolean: true }[type.name] ?? '1';
  return Object.fromEntries(
    Object.values(type.getFields()).map((field) => [field.name, sampleOf(field.type)]),
  );
}

test("the dashboard's queries are within the cost, with pages of 500 and 50 experiments", () => {
  const definitions = readdirSync('apps/web/src', { recursive: true })
    .filter((path) => /\.tsx?$/.test(path))
    .flatMap((path) => [
      ...readFileSync(`apps/web/src/${path}`, 'utf8').matchAll(/graphql\(\s*`([^`]+)`/g),
    ])
    .flatMap(([, text]) => parse(text).definitions);
  const fragments = definitions.filter(({ kind }) => kind === Kind.FRAGMENT_DEFINITION);
  const queries = definitions.filter(({ operation }) => operation === 'query');
  expect(queries.length).toBeGreaterThan(30);
  for (const query of queries) {
    const variables = Object.fromEntries(
      query.variableDefinitions.map(({ variable, type }) => [
        variable.name.value,
        sampleOf(typeFromAST(schema, type)),
      ]),
    );
    const document = { kind: Kind.DOCUMENT, definitions: [query, ...fragments] };
    expect
      .soft(costOf(schema, document, variables), query.name.value)
      .toBeLessThanOrEqual(LIMITS.cost);
  }
});
