import { isUtf8 } from 'node:buffer';
import { readdir, realpath, stat } from 'node:fs/promises';
import { sep } from 'node:path';
import { isSystemFile, UserError } from '#grading';

export interface FoundFile {
  /** In bytes, because a name from an old camera or archive need not be valid UTF-8. */
  file: Buffer;
  /** Its path below the folder, with forward slashes. */
  image: string;
}

export function nameOf(bytes: Buffer): string {
  return bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1');
}

/** Every file below a folder, through links but never twice, without what systems leave there. */
export async function walk(folder: Buffer, seen: Set<string>, below = ''): Promise<FoundFile[]> {
  const real = await realpath(folder, 'hex');
  if (seen.has(real)) return [];
  seen.add(real);
  const names = await readdir(folder, 'buffer').catch((error: Error) => {
    throw new UserError(`Cannot read the folder "${nameOf(folder)}": ${error.message}`);
  });
  const found: FoundFile[][] = [];
  for (const name of names) {
    const [file, image] = [Buffer.concat([folder, Buffer.from(sep), name]), below + nameOf(name)];
    // A broken link is listed, so that it is reported if it is named as a photo.
    const entry = await stat(file).catch(() => null);
    if (isSystemFile(entry?.isDirectory() ? `${image}/` : image)) continue;
    if (entry?.isDirectory()) found.push(await walk(file, seen, `${image}/`));
    else if (entry?.isFile() ?? true) found.push([{ file, image }]);
  }
  return found.flat();
}
