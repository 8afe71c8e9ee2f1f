import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { PGlite } from '@electric-sql/pglite';
import { bindMigrationAwareSqlAdapterFactory, ColumnTypeEnum } from '@prisma/driver-adapter-utils';
import type { SchemaEngine } from '@prisma/schema-engine-wasm';
import * as bindings from '@prisma/schema-engine-wasm/schema_engine_bg';
import { readMigrations } from '../apps/api/src/db/migrate.ts';

// `prisma migrate` needs a native engine that is a download, so this drives its WebAssembly build.
// That is an internal API: upgrade it together with Prisma.

type Factory = Parameters<typeof bindMigrationAwareSqlAdapterFactory>[0];
type Adapter = Awaited<ReturnType<Factory['connect']>>;

const {
  Boolean: Bool,
  Character,
  Int32,
  Int64,
  Text,
  TextArray,
  Int32Array: Ints,
  Int64Array,
} = ColumnTypeEnum;
/** By the OIDs that Postgres's catalogue uses. The rest are read as text. */
const COLUMN_TYPES: Record<number, (typeof ColumnTypeEnum)[keyof typeof ColumnTypeEnum]> = {
  16: Bool,
  18: Character,
  20: Int64,
  21: Int32,
  23: Int32,
  26: Int64,
  1002: TextArray,
  1003: TextArray,
  1009: TextArray,
  1005: Ints,
  1007: Ints,
  1028: Int64Array,
};

async function loadEngine(): Promise<typeof SchemaEngine> {
  Object.assign(globalThis, { PRISMA_WASM_PANIC_REGISTRY: { set_message: console.error } });
  const glue = createRequire(import.meta.url).resolve(
    '@prisma/schema-engine-wasm/schema_engine_bg',
  );
  const module = new WebAssembly.Module(readFileSync(glue.replace(/js$/, 'wasm')));
  const { exports } = new WebAssembly.Instance(module, { './schema_engine_bg.js': bindings });
  const loaded = bindings as unknown as {
    __wbg_set_wasm(wasm: unknown): void;
    SchemaEngine: typeof SchemaEngine;
  };
  loaded.__wbg_set_wasm(exports);
  (exports.__wbindgen_start as () => void)();
  return loaded.SchemaEngine;
}

/** Enough of a driver adapter for the engine to read the catalogue. */
function readOnlyFactory(database: PGlite): Factory {
  const readOnly = () => Promise.reject(new Error('Comparing schemas only reads'));
  const name = { provider: 'postgres', adapterName: 'pglite' } as const;
  const adapter: Adapter = {
    ...name,
    async queryRaw({ sql, args }) {
      const { fields, rows } = await database.query<unknown[]>(sql, args, { rowMode: 'array' });
      const columnTypes = fields.map(({ dataTypeID }) => COLUMN_TYPES[dataTypeID] ?? Text);
      return { columnNames: fields.map((field) => field.name), columnTypes, rows };
    },
    executeRaw: readOnly,
    executeScript: readOnly,
    startTransaction: readOnly,
    async dispose() {},
  };
  return { ...name, connect: async () => adapter, connectToShadowDb: readOnly };
}

/** The SQL that takes the committed migrations to the Prisma schema; empty when they agree. */
export async function schemaDrift(): Promise<string> {
  const database = await PGlite.create();
  for (const { sql } of await readMigrations('prisma/migrations')) await database.exec(sql);
  const files = readdirSync('prisma/schema').map((path) => ({
    path,
    content: readFileSync(`prisma/schema/${path}`, 'utf8'),
  }));
  const factory = bindMigrationAwareSqlAdapterFactory(readOnlyFactory(database));
  const engine = await (await loadEngine()).new(
    { datamodels: files.map(({ path, content }) => [path, content]) },
    () => {},
    factory,
  );
  const { exitCode, stdout } = await engine.diff({
    from: { tag: 'schemaDatasource', files, configDir: '.' },
    to: { tag: 'schemaDatamodel', files },
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  await database.close();
  return exitCode === 0 ? '' : (stdout ?? '');
}
