import { readFileSync } from 'node:fs';
import { getNamedType, printSchema } from 'graphql';
import { expect, test } from 'vitest';
import { schema } from '../apps/api/src/graphql/schema.ts';
import { schemaDrift } from '../scripts/schema-drift.ts';

test('the migrations give the Prisma schema', async () => {
  expect(await schemaDrift()).toBe('');
});

test('schema.graphql is the schema that is served', () => {
  expect(readFileSync('apps/api/schema.graphql', 'utf8').trim()).toBe(printSchema(schema));
});

const types = Object.values(schema.getTypeMap()).filter(({ name }) => !name.startsWith('__'));
const fields = types.flatMap((type) =>
  Object.values(type.getFields?.() ?? {}).map((field) => ({
    ...field,
    name: `${type.name}.${field.name}`,
  })),
);

test('every type, field and input field has a description', () => {
  expect(
    [...types, ...fields].filter(({ description }) => !description).map(({ name }) => name),
  ).toEqual([]);
});

test('the description of every measurement gives its unit or its range', () => {
  const UNIT =
    /percent|pixels|\bmm|(milli|micro)litre|points|days|\bunit\b|scale|degrees of freedom|[01] to (1|100)\b/i;
  const measurements = fields.filter(({ type }) => getNamedType(type).name === 'Float');
  expect(measurements.length).toBeGreaterThan(50);
  expect(
    measurements.filter(({ description }) => !UNIT.test(description)).map(({ name }) => name),
  ).toEqual([]);
});
