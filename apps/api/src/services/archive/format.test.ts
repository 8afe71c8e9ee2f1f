import { expect, test } from 'vitest';
import { Prisma } from '../../generated/prisma/client.ts';
import { ManifestSchema, rowSchemas } from './format.ts';

/** What means nothing in another installation, or is worked out again there. */
const LEFT_BEHIND = {
  Cultivar: ['key', 'sameAsId'],
  Isolate: ['key', 'mock'],
  Replicate: ['mergedFromId'],
  Change: ['patches'],
  Experiment: ['key', 'protocolId', 'deletedAt', 'staging', 'revision'],
};

test('each column of the database is in an archive, or is left out on purpose', () => {
  const schemas = { ...rowSchemas(() => 1), Experiment: ManifestSchema.shape.experiment };
  const forgotten = Object.entries(schemas).flatMap(([table, { shape }]) =>
    Object.keys(Prisma[`${table}ScalarFieldEnum`])
      .filter(
        (column) =>
          !(
            column in shape ||
            ['id', 'experimentId', ...(LEFT_BEHIND[table] ?? [])].includes(column)
          ),
      )
      .map((column) => `${table}.${column}`),
  );
  expect(forgotten).toEqual([]);
});
