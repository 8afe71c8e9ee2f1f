import { createHash, hash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { type Entry, openPromise, type ZipFile } from 'yauzl';
import type { z } from 'zod';
import { UserError } from '#grading';
import { checkFileSize } from '../../storage/file-store.ts';
import {
  FORMAT,
  ARCHIVE_LIMITS as LIMITS,
  MANIFEST,
  type Manifest,
  ManifestSchema,
  pagePath,
  type Renumber,
  rowSchemas,
  rowsInPage,
  TABLES,
  type TableName,
} from './format.ts';

export type ArchiveRow = Record<string, unknown>;

export function damaged(fault: string): UserError {
  return new UserError(`The archive is damaged, so nothing was imported: ${fault}.`);
}

function parsed<Value>(schema: z.ZodType<Value>, json: unknown, path: string): Value {
  const { data, error } = schema.safeParse(json);
  if (!error) return data;
  const [{ path: place, message }] = error.issues as [z.core.$ZodIssue];
  throw damaged(`in ${path}, at ${place.join('.')}: ${message}`.slice(0, 300));
}

/** The reader holds each file to the size that it declares, so those sizes can be relied on. */
async function entriesOf(zip: ZipFile): Promise<Map<string, Entry>> {
  if (zip.entryCount > LIMITS.files)
    throw new UserError(`An archive may have ${LIMITS.files} files.`, 'TOO_LARGE');
  const entries = new Map<string, Entry>();
  let unpacked = 0;
  for await (const entry of zip.eachEntry()) {
    unpacked += entry.uncompressedSize;
    if (unpacked > Math.min(LIMITS.bytes, LIMITS.expansion * zip.fileSize))
      throw new UserError(
        `The archive unpacks to over ${LIMITS.expansion} times its size, or over ${LIMITS.bytes / 1e9} GB.`,
        'TOO_LARGE',
      );
    entries.set(entry.fileName, entry);
  }
  return entries;
}

/** An archive that nobody vouches for. No name in it is ever used as a path on the disk. */
export class Archive {
  private readonly zip: ZipFile;
  private readonly entries: Map<string, Entry>;
  manifest!: Manifest;

  private constructor(zip: ZipFile, entries: Map<string, Entry>) {
    this.zip = zip;
    this.entries = entries;
  }

  static async using<Result>(file: string, use: (archive: Archive) => Promise<Result>) {
    const unreadable = (error: Error): never => {
      if (error instanceof UserError) throw error;
      throw new UserError(`The file is not a whole zip archive: ${error.message}`);
    };
    const zip = await openPromise(file, { lazyEntries: true, autoClose: false }).catch(unreadable);
    try {
      const archive = new Archive(zip, await entriesOf(zip).catch(unreadable));
      archive.manifest = await archive.readManifest();
      return await use(archive);
    } finally {
      zip.close();
    }
  }

  private async readManifest(): Promise<Manifest> {
    const json = this.entries.has(MANIFEST) ? await this.json(MANIFEST) : null;
    const format = (json as { leafgradeArchive?: unknown } | null)?.leafgradeArchive;
    if (typeof format !== 'number')
      throw new UserError(
        'This zip file is not an archive that leafgrade exported. To add photos, unpack it first.',
      );
    if (format > FORMAT)
      throw new UserError(`The archive has format ${format}, which needs a newer leafgrade.`);
    return parsed(ManifestSchema, json, MANIFEST);
  }

  async *bytes(path: string): AsyncGenerator<Buffer> {
    const entry = this.entries.get(path);
    if (!entry) throw damaged(`it lacks ${path.slice(0, 100)}`);
    checkFileSize(entry.uncompressedSize);
    try {
      yield* await this.zip.openReadStreamPromise(entry);
    } catch (error) {
      throw damaged(`${path} cannot be unpacked (${(error as Error).message})`);
    }
  }

  private async json(path: string): Promise<unknown> {
    if ((this.entries.get(path)?.uncompressedSize ?? 0) > LIMITS.jsonBytes)
      throw new UserError(`${path} is over ${LIMITS.jsonBytes / 2 ** 20} MB.`, 'TOO_LARGE');
    const bytes = await buffer(this.bytes(path));
    if (path !== MANIFEST) this.compare(path, hash('sha256', bytes));
    try {
      return JSON.parse(bytes.toString());
    } catch {
      throw damaged(`${path} is not JSON`);
    }
  }

  private compare(path: string, sha256: string): void {
    if (this.manifest.files[path] !== sha256) throw damaged(`${path} fails its checksum`);
  }

  count(table: TableName): number {
    return this.manifest.rows[table] ?? 0;
  }

  /** Each page's rows, with the place of the first, from 0. */
  async *pages(table: TableName, renumber: Renumber): AsyncGenerator<[ArchiveRow[], number]> {
    const [schema, size] = [rowSchemas(renumber)[table], rowsInPage(table)];
    for (let first = 0; first < this.count(table); first += size) {
      const path = pagePath(table, first / size);
      const json = await this.json(path);
      if (!Array.isArray(json) || json.length !== Math.min(size, this.count(table) - first))
        throw damaged(`${path} has other rows than the manifest counts`);
      yield [parsed(schema.array(), json, path), first];
    }
  }

  /**
   * Reads everything once, and returns the path of each photo and model by its SHA-256. Each must
   * be in the archive: naming one that this server has must not be a way to get at it.
   */
  async verify(): Promise<Record<'photos' | 'models', Map<string, string>>> {
    const [photos, models] = [new Set<unknown>(), new Set<unknown>()];
    models.add(this.manifest.experiment.modelSha256);
    const inside: Renumber = (table, id) => (id >= 1 && id <= this.count(table) ? id : undefined);
    for (const table of TABLES) {
      for await (const [rows] of this.pages(table, inside)) {
        for (const row of rows) {
          if (table === 'Image') photos.add(row.sha256);
          if (row.modelSha256) models.add(row.modelSha256);
        }
      }
    }
    const paths = new Map(Object.entries(this.manifest.files).map(([path, sum]) => [sum, path]));
    const found = async (wanted: Set<unknown>) => {
      const located = new Map<string, string>();
      for (const sha256 of [...wanted].map(String)) {
        const path = paths.get(sha256);
        if (!path) throw damaged(`it lacks the photo or model ${sha256}`);
        const sum = createHash('sha256');
        for await (const chunk of this.bytes(path)) sum.update(chunk);
        this.compare(path, sum.digest('hex'));
        located.set(sha256, path);
      }
      return located;
    };
    return { photos: await found(photos), models: await found(models) };
  }
}
