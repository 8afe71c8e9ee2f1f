import { resolve } from 'node:path';
import { UserError } from '#grading';
import { printable } from '../grade/progress.ts';
import { type Client, connect } from '../server/connect.ts';
import { experimentNamed } from '../server/experiments.ts';
import { importArchive } from './archive.ts';
import type { ImportFlags } from './command.ts';
import { type Kinds, sortPaths, tablesIn } from './kinds.ts';
import { findPhotos, importPhotos, previewPhotos } from './photos.ts';
import { checkTables, importTables } from './tables.ts';

/** Null where there is none of that name. */
async function findExperiment(
  client: Client,
  { experiment: name = '', protocol }: ImportFlags,
): Promise<string | null> {
  const found = await experimentNamed(client, name);
  if (found && protocol && found.protocol.name !== protocol.trim().toLowerCase())
    throw new UserError(`"${name}" follows ${found.protocol.name}, not ${protocol}.`);
  return found?.id ?? null;
}

async function createExperiment(client: Client, flags: ImportFlags): Promise<string> {
  const mutation =
    'mutation ($name: String!, $protocol: String) { made: createExperiment(name: $name, protocol: $protocol) { id } }';
  return client
    .ask<{ made: { id: string } }>(mutation, { name: flags.experiment, protocol: flags.protocol })
    .then(
      ({ made }) => made.id,
      // Another import may have made it just now.
      async (error) => (await findExperiment(client, flags)) ?? Promise.reject(error),
    );
}

/** A folder's tables are taken only if it has no photos: beside photos they are often results. */
async function findSources(kinds: Kinds, flags: ImportFlags) {
  const photos = kinds.photos.length ? await findPhotos(kinds.photos, flags) : [];
  const inFolders = flags.watch ? [] : await tablesIn(kinds.photos);
  const tables = [...new Set([...kinds.tables, ...(photos.length ? [] : inFolders)])];
  const named = [...tables, flags.photoSheet ?? ''].map((path) => resolve(path));
  for (const table of inFolders.filter((path) => !named.includes(resolve(path))))
    console.error(printable(`Passed over ${table}. To import its scores, name it.`));
  if (photos.length + tables.length === 0 && !flags.watch)
    throw new UserError('There are no JPEG, PNG, WebP, HEIC or TIFF photos there, and no tables.');
  return { photos, tables };
}

async function connected(
  flags: ImportFlags,
  use: (client: Client) => Promise<void>,
): Promise<void> {
  const client = await connect(flags);
  await use(client).finally(() => client.close());
}

export async function importPaths(paths: string[], flags: ImportFlags): Promise<void> {
  const kinds = await sortPaths(paths);
  const [archive] = kinds.archives;
  if (archive && paths.length > 1)
    throw new UserError('An archive becomes an experiment of its own. Import it alone.');
  if (archive) return connected(flags, (client) => importArchive(client, archive, flags));
  if (flags.experiment === undefined)
    throw new UserError('Give the experiment, with --experiment.');
  const { photos, tables } = await findSources(kinds, flags);
  await connected(flags, async (client) => {
    const known = await findExperiment(client, flags);
    await checkTables(client, known, tables, flags);
    if (!known)
      console.error(
        printable(
          `"${flags.experiment}" ${flags.preview ? 'would be' : 'is'} a new experiment, which everyone with an account can see.`,
        ),
      );
    if (flags.preview) return previewPhotos(client, known, photos);
    const id = known ?? (await createExperiment(client, flags));
    await importTables(client, id, tables, flags);
    if (flags.watch)
      return (await import('./watch.ts')).watchFolders(client, id, kinds.photos, flags);
    if (photos.length && !(await importPhotos(client, id, photos))) process.exitCode = 1;
  });
}
