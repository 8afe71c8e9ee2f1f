import { UserError } from '#grading';
import { type Client, connect } from '../server/connect.ts';
import { experimentNamed } from '../server/experiments.ts';
import type { ImportFlags } from './command.ts';
import { findPhotos, importPhotos, previewPhotos } from './photos.ts';

/** Null where there is none of that name. */
async function findExperiment(
  client: Client,
  { experiment: name, protocol }: ImportFlags,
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

export async function importPaths(paths: string[], flags: ImportFlags): Promise<void> {
  const photos = await findPhotos(paths, flags);
  if (photos.length === 0 && !flags.watch)
    throw new UserError('There are no JPEG, PNG, WebP, HEIC or TIFF photos there.');
  const client = await connect(flags);
  try {
    const known = await findExperiment(client, flags);
    if (flags.preview) return await previewPhotos(client, known, photos);
    const id = known ?? (await createExperiment(client, flags));
    if (flags.watch)
      return await (await import('./watch.ts')).watchFolders(client, id, paths, flags);
    if (!(await importPhotos(client, id, photos))) process.exitCode = 1;
  } finally {
    await client.close();
  }
}
