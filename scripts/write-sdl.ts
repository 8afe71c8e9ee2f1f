import { writeFileSync } from 'node:fs';
import { printSchema } from 'graphql';
import { schema } from '../apps/api/src/graphql/schema.ts';

writeFileSync('apps/api/schema.graphql', `${printSchema(schema)}\n`);
