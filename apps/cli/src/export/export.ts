import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, extname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { UserError } from '#grading';
import { type Client, connect } from '../server/connect.ts';
import { checkDataFolder, experimentNamed } from '../server/experiments.ts';
import type { ExportFlags } from './command.ts';

/** Each file to write, and where below the experiment the server has it. */
function filesFor({ out, by, snapshot }: ExportFlags): [file: string, route: string][] {
  const extension = extname(out).toLowerCase();
  if (extension === '.zip') {
    if (by || snapshot)
      throw new UserError('An archive holds the whole experiment. Leave out --by and --snapshot.');
    return [[out, 'archive.zip']];
  }
  if (!['.csv', '.xlsx', '.parquet'].includes(extension))
    throw new UserError('--out must end in .csv, .xlsx or .parquet, or in .zip for an archive.');
  const query = new URLSearchParams(snapshot ? { snapshot } : {});
  const routeOf = (ending: string) => `tables/${by ?? 'leaf'}${ending}?${query}`;
  if (extension === '.xlsx') return [[out, routeOf(extension)]];
  return [
    [out, routeOf(extension)],
    [`${out.slice(0, -extension.length)}.dictionary.csv`, routeOf('.dictionary.csv')],
  ];
}

/** A file that was there stays until the new one is whole. */
async function download(client: Client, route: string, file: string): Promise<void> {
  const { body } = await client.send(route);
  const partial = `${file}.${process.pid}.part`;
  try {
    await mkdir(dirname(file), { recursive: true });
    await pipeline(body as unknown as AsyncIterable<Uint8Array>, createWriteStream(partial));
    await rename(partial, file);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {});
    const { syscall, code } = error as NodeJS.ErrnoException;
    throw new UserError(
      syscall
        ? `Cannot write ${file} (${code}).`
        : `The server broke off, so ${file} was not written. Its log has the cause.`,
    );
  }
}

export async function exportExperiment(flags: ExportFlags): Promise<void> {
  const files = filesFor(flags);
  checkDataFolder(flags);
  const client = await connect(flags);
  try {
    const found = await experimentNamed(client, flags.experiment);
    if (!found) throw new UserError(`There is no experiment "${flags.experiment}".`);
    const { queued, inbox } = found.progress;
    if (queued + inbox)
      console.error(
        `leafgrade: Some photos have no rows yet: ${queued} being graded, ${inbox} in the inbox.`,
      );
    for (const [file, route] of files)
      await download(client, `/files/experiments/${found.id}/${route}`, file);
    console.log(`Wrote ${files.map(([file]) => file).join(' and ')}.`);
  } finally {
    await client.close();
  }
}
