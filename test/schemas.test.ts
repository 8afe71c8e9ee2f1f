import { readFileSync } from 'node:fs';
import { printSchema } from 'graphql';
import { expect, test } from 'vitest';
import { schema } from '../apps/api/src/graphql/schema.ts';
import { schemaDrift } from '../scripts/schema-drift.ts';

test('the migrations give the Prisma schema', async () => {
  expect(await schemaDrift()).toBe('');
});

test('schema.graphql is the schema that is served', () => {
  expect(readFileSync('apps/api/schema.graphql', 'utf8').trim()).toBe(printSchema(schema));
});
