import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { hasPhotoExtension, isOtherPicture, isSystemFile } from '#grading';
import { holdsPhoto } from '../grade/inputs.ts';

const TABLE_NAME = /^(?!~\$).*\.(csv|tsv|xlsx)$/i;

export type Kinds = Record<'photos' | 'tables' | 'archives', string[]>;

async function kindOf(path: string): Promise<keyof Kinds> {
  const isFile = (await stat(path).catch(() => null))?.isFile();
  if (!isFile || hasPhotoExtension(path) || isOtherPicture(path)) return 'photos';
  if (/\.zip$/i.test(path)) return 'archives';
  return (await holdsPhoto(Buffer.from(path))) ? 'photos' : 'tables';
}

/** Folders count as photos. */
export async function sortPaths(paths: string[]): Promise<Kinds> {
  const kinds: Kinds = { photos: [], tables: [], archives: [] };
  for (const path of paths) kinds[await kindOf(path)].push(path);
  return kinds;
}

/** The tables that lie directly in these folders. */
export async function tablesIn(folders: string[]): Promise<string[]> {
  const found = folders.map(async (folder) =>
    (await readdir(folder).catch(() => []))
      .filter((name) => TABLE_NAME.test(name) && !isSystemFile(name))
      .sort()
      .map((name) => join(folder, name)),
  );
  return (await Promise.all(found)).flat();
}
