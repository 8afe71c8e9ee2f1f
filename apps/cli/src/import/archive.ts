import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import type { Restored } from '#api';
import { counted, UserError } from '#grading';
import { printable } from '../grade/progress.ts';
import type { Client } from '../server/connect.ts';
import type { ImportFlags } from './command.ts';

export async function importArchive(
  client: Client,
  file: string,
  flags: ImportFlags,
): Promise<void> {
  const handle = await open(file).catch((error: NodeJS.ErrnoException) => {
    throw new UserError(`Cannot read ${file} (${error.code}).`);
  });
  const query = new URLSearchParams({
    name: flags.experiment ?? '',
    preview: `${!!flags.preview}`,
  });
  // To follow a redirect, fetch would keep a copy of the whole body.
  const init = { method: 'PUT', duplex: 'half', redirect: 'error', window: null };
  const body = createReadStream('', { fd: handle });
  const response = await client.send(`/files/archives?${query}`, {
    ...init,
    body,
  } as unknown as RequestInit);
  const { id, name, photos, snapshots } = (await response.json()) as Restored;
  const holds = `${counted(photos, 'photo')} and ${counted(snapshots, 'snapshot')}`;
  console.log(printable(`${id ? 'Imported' : 'Would import'} "${name}", with ${holds}.`));
}
