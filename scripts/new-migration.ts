import { mkdirSync, writeFileSync } from 'node:fs';
import { schemaDrift } from './schema-drift.ts';

const name = process.argv[2];
if (!name || !/^[a-z0-9_]+$/.test(name))
  throw new Error('Usage: npm run migration -- snake_case_name');

const sql = await schemaDrift();
if (sql) {
  const folder = `prisma/migrations/${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}_${name}`;
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/migration.sql`, sql);
  console.log(`Wrote ${folder}/migration.sql`);
} else {
  console.log('The migrations already give this schema.');
}
