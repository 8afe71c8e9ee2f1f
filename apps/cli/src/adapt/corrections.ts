import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, posix, resolve } from 'node:path';
import * as z from 'zod/mini';
import { compareNames, hasPhotoExtension, LESION, UserError } from '#grading';
import type { Example } from '#inference';
import { walk } from '../grade/walk.ts';

const classesSchema = z.union([z.array(z.string()), z.record(z.string(), z.string())]);
const CLASSES_FORMAT = 'Write ["rust", "miner"] or {"2": "rust", "3": "miner"}.';

/** The names of mask values 2 and up, from the folder's `classes.json` if it has one. */
export async function readClasses(folder: string): Promise<string[] | undefined> {
  const path = join(folder, 'classes.json');
  if (!existsSync(path)) return undefined;
  const refuse = (reason: string) => new UserError(`${path} ${reason}. ${CLASSES_FORMAT}`);
  const given = await readFile(path, 'utf8')
    .then((text) => classesSchema.parse(JSON.parse(text.trim())))
    .catch(() => Promise.reject(refuse('cannot be read as names')));
  if (Array.isArray(given)) return given[0] === 'background' ? given.slice(LESION) : given;
  const { 0: _background, 1: _healthy, ...lesions } = given;
  return Object.keys(lesions).map((_, index) => {
    const name = lesions[LESION + index];
    if (name === undefined) throw refuse(`has no name for the value ${LESION + index}`);
    return name;
  });
}

/** Each photo below the folder with the PNG of the same name, and the files that have no partner. */
export async function findCorrections(
  folder: string,
): Promise<{ examples: Example[]; unpaired: string[] }> {
  if (!existsSync(folder)) throw new UserError(`There is no folder "${folder}".`);
  const files = (await walk(Buffer.from(resolve(folder)), new Set()))
    .filter(({ image }) => hasPhotoExtension(image))
    .sort((a, b) => compareNames(a.image, b.image))
    .map(({ file, image }) => ({
      path: file.toString(),
      image,
      stem: image.slice(0, -posix.extname(image).length),
      isMask: /\.png$/i.test(image),
    }));
  const masks = new Map(files.filter(({ isMask }) => isMask).map((mask) => [mask.stem, mask]));
  const unpaired = new Set(files);
  const examples: Example[] = [];
  for (const photo of files) {
    // `grade --masks` keeps the photo's extension where two names would collide.
    const mask = masks.get(photo.image) ?? (photo.isMask ? undefined : masks.get(photo.stem));
    if (!mask) continue;
    examples.push({ photo: photo.path, mask: mask.path, name: photo.image });
    unpaired.delete(photo);
    unpaired.delete(mask);
  }
  if (!examples.length) {
    throw new UserError(`"${folder}" has no photo NAME.jpg with a mask NAME.png beside it.`);
  }
  return { examples, unpaired: [...unpaired].map(({ image }) => image) };
}
