import { ByteWriter, ParquetWriter, schemaFromColumnData } from 'hyparquet-writer';
import type { Table } from '../rows/columns.ts';

const TYPES = {
  text: 'STRING',
  date: 'STRING',
  integer: 'INT32',
  number: 'DOUBLE',
  boolean: 'BOOLEAN',
} as const;

/** A row group for each page. The dictionary is in the file's metadata. */
export async function* parquetOf({ columns, pages }: Table): AsyncGenerator<Uint8Array> {
  const bytes = new ByteWriter();
  const drained = () => {
    const chunk = new Uint8Array(bytes.getBuffer());
    // The writer goes by `offset` for positions in the file, as its own file writer relies on.
    bytes.index = 0;
    return chunk;
  };
  const typed = columns.map(({ name, type }) => ({
    name,
    type: TYPES[type],
    nullable: true,
    data: [],
  }));
  const dictionary = JSON.stringify(columns.map(({ key, ...entry }) => entry));
  const parquet = new ParquetWriter({
    writer: bytes,
    schema: schemaFromColumnData({ columnData: typed }),
    kvMetadata: [{ key: 'leafgrade.dictionary', value: dictionary }],
  });
  for await (const rows of pages) {
    if (rows.length === 0) continue;
    const columnData = columns.map(({ key, name }) => ({
      name,
      data: rows.map((row) => row[key] ?? null),
    }));
    await parquet.write({ columnData, rowGroupSize: rows.length });
    yield drained();
  }
  await parquet.finish();
  yield drained();
}
