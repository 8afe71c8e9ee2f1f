import { existsSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { basename, join, posix, resolve, sep } from 'node:path';
import { glob } from 'tinyglobby';
import { compareNames, hasPhotoExtension, isOtherPicture, isSystemFile, UserError } from '#grading';

export interface Input {
  file: string;
  /** Its path below the folder that was given, with forward slashes. */
  image: string;
  /** What its overlay and mask are called, without an extension. */
  name: string;
}

export interface Inputs {
  photos: Input[];
  /** Pictures in formats that are not read. */
  passedOver: string[];
}

/** Names that differ only in case or Unicode form are one file on macOS and Windows. */
const fileKey = (name: string) => name.normalize().toLowerCase();

function repeated(keys: string[]): boolean[] {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return keys.map((key) => counts.get(key) !== 1);
}

/** Photos of one name from different arguments take as many parent folders as tell them apart. */
function distinctImages(found: { file: string; image: string }[]): string[] {
  const parts = found.map(({ file }) => file.split(sep).filter((part) => /[^:]$/.test(part)));
  let images = found.map(({ image }) => image);
  for (;;) {
    const twins = repeated(images);
    const longer = images.map((image, index) =>
      twins[index] ? parts[index]!.slice(-1 - image.split('/').length).join('/') : image,
    );
    if (longer.every((image, index) => image === images[index])) return images;
    images = longer;
  }
}

export function outputNames(images: string[]): string[] {
  const stems = images.map((image) => image.slice(0, image.length - posix.extname(image).length));
  const clashes = repeated(stems.map(fileKey));
  const taken = new Set<string>();
  return images.map((image, index) => {
    const wanted = clashes[index] ? image : stems[index]!;
    let name = wanted;
    for (let copy = 2; taken.has(fileKey(name)); copy++) name = `${wanted} (${copy})`;
    taken.add(fileKey(name));
    return name;
  });
}

/** Overlays and masks of an earlier run are pictures of leaves too, and must not be graded. */
function earlierOutput(folder: string, out: string): (path: string) => boolean {
  const known = new Map<string, boolean>([[out, true]]);
  return (path) =>
    [...path.matchAll(/(?<=^|\/)(overlays|masks)\//g)].some(({ index }) => {
      const parent = resolve(folder, path.slice(0, index));
      if (!known.has(parent)) known.set(parent, existsSync(join(parent, 'leaves.csv')));
      return known.get(parent);
    });
}

export async function findInputs(paths: string[], out: string): Promise<Inputs> {
  const found = new Map<string, { file: string; image: string }>();
  const passedOver: string[] = [];
  for (const path of paths) {
    const entry = await stat(path).catch(() => {
      throw new UserError(`There is no file or folder "${path}".`);
    });
    if (!entry.isDirectory()) {
      const key = await realpath(path);
      if (!found.has(key)) found.set(key, { file: resolve(path), image: basename(path) });
      continue;
    }
    const [folder, isOutput] = [await realpath(path), earlierOutput(path, resolve(out))];
    const below = (await glob('**', { cwd: folder })).sort(compareNames);
    for (const image of below.filter((name) => !isSystemFile(name) && !isOutput(name))) {
      const key = join(folder, image);
      if (isOtherPicture(image)) passedOver.push(image);
      if (hasPhotoExtension(image) && !found.has(key))
        found.set(key, { file: resolve(path, image), image });
    }
  }
  const files = [...found.values()];
  const images = distinctImages(files);
  const names = outputNames(images);
  const photos = files.map(({ file }, index) => ({
    file,
    image: images[index]!,
    name: names[index]!,
  }));
  return { photos, passedOver };
}
