import { createReadStream, existsSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { basename, join, posix, resolve, sep } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { compareNames, hasPhotoExtension, isOtherPicture, UserError } from '#grading';
import { type FoundFile, nameOf, walk } from './walk.ts';

export interface Input extends FoundFile {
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
function distinctImages(found: FoundFile[]): string[] {
  const parts = found.map(({ file }) =>
    nameOf(file)
      .split(sep)
      .filter((part) => /[^:]$/.test(part)),
  );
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

const PHOTO_TYPES = /^image\/(jpeg|png|webp|tiff|hei[cf])$/;

export async function holdsPhoto(file: Buffer): Promise<boolean> {
  const { fileTypeFromBuffer } = await import('file-type');
  const start = await buffer(createReadStream(file, { end: 4100 })).catch(() => Buffer.alloc(0));
  return PHOTO_TYPES.test((await fileTypeFromBuffer(start))?.mime ?? '');
}

export async function findInputs(paths: string[], out?: string): Promise<Inputs> {
  // By real path, so that a photo that two arguments reach is graded once.
  const found = new Map<string, FoundFile>();
  const add = async (photo: FoundFile) => {
    const key = await realpath(photo.file, 'hex').catch(() => photo.file.toString('hex'));
    if (!found.has(key)) found.set(key, photo);
  };
  const passedOver: string[] = [];
  for (const path of paths) {
    const entry = await stat(path).catch(() => {
      throw new UserError(`There is no file or folder "${path}".`);
    });
    const file = Buffer.from(resolve(path));
    if (!entry.isDirectory()) {
      await add({ file, image: basename(path) });
      continue;
    }
    const isOutput = earlierOutput(path, out ? resolve(out) : '');
    const below = (await walk(file, new Set())).filter(({ image }) => !isOutput(image));
    for (const photo of below.sort((a, b) => compareNames(a.image, b.image))) {
      if (isOtherPicture(photo.image)) passedOver.push(photo.image);
      else if (hasPhotoExtension(photo.image) || (await holdsPhoto(photo.file))) await add(photo);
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
