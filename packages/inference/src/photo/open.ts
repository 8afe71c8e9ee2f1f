import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import type { Metadata, Sharp } from 'sharp';
import { UserError } from '#grading';
import { longSide, type Picture, type Size } from '../grid/grid.ts';
import { type Capture, captureOf } from './capture.ts';
import { decodeHeic } from './heic.ts';
import { MAX_FILE_BYTES, MAX_PIXELS, MIN_SIDE } from './limits.ts';
import { sharp, stretched, toPicture } from './sharp.ts';

/** A file's path, or its bytes. A path lets a large scan stream from the disk. */
export type PhotoSource = string | Uint8Array;

/** Width and height are the upright photo's. */
export interface Photo extends Size, Capture {
  /** The upright photo in sRGB, shrunk if its long side exceeds `side`. */
  picture(side: number): Promise<Picture>;
}

const FORMATS = ['jpeg', 'png', 'webp', 'tiff', 'heif'];
const NOT_A_PHOTO = 'This is not a JPEG, PNG, WebP, HEIC or TIFF image, whatever its name says.';
export const GREYSCALE = 'The photo is greyscale. Lesions are told by colour: use a colour photo.';

export function badPhoto(message: string): UserError {
  return new UserError(message, 'BAD_PHOTO');
}

function unreadable(error: unknown): never {
  const detail = (error instanceof Error ? error.message : String(error)).trim().split('\n')[0]!;
  if (detail.includes('unsupported image format')) throw badPhoto(NOT_A_PHOTO);
  throw badPhoto(`The file is cut off or damaged. Copy it from the camera again. (${detail})`);
}

async function checkFile(source: PhotoSource): Promise<void> {
  const bytes = typeof source === 'string' ? (await stat(source)).size : source.length;
  if (bytes === 0) throw badPhoto('The file is empty.');
  if (bytes > MAX_FILE_BYTES) throw badPhoto(`The file is over ${MAX_FILE_BYTES / 1e9} GB.`);
}

/** A TIFF's directory comes last, so sharp does not recognise one that is cut off. */
async function startsAsTiff(source: PhotoSource): Promise<boolean> {
  const start =
    typeof source === 'string' ? await buffer(createReadStream(source, { end: 3 })) : source;
  return ['49492a00', '4d4d002a'].includes(Buffer.from(start.subarray(0, 4)).toString('hex'));
}

function checkHeader({ format, width, height, channels }: Metadata): void {
  if (!FORMATS.includes(format)) throw badPhoto(NOT_A_PHOTO);
  if (width * height > MAX_PIXELS) {
    const megapixels = Math.round((width * height) / 1e6);
    throw badPhoto(
      `The photo has ${megapixels} megapixels; the limit is 200. Scan at a lower dpi.`,
    );
  }
  if (Math.min(width, height) < MIN_SIDE) {
    throw badPhoto(`The photo is only ${width} × ${height} pixels, too small to measure.`);
  }
  if (channels < 3) throw badPhoto(GREYSCALE);
}

async function uprightImage(source: PhotoSource, metadata: Metadata): Promise<() => Sharp> {
  if (metadata.compression !== 'hevc') {
    return () => sharp(source, { limitInputPixels: false, autoOrient: true });
  }
  const bytes = typeof source === 'string' ? await readFile(source) : source;
  return decodeHeic(bytes, metadata.icc).catch(unreadable);
}

/** Reads the header and refuses what cannot be measured. Pixels are decoded only on demand. */
export async function openPhoto(source: PhotoSource): Promise<Photo> {
  await checkFile(source);
  // `unlimited` lifts libheif's cap on tiles, which phones exceed; no pixel is decoded here.
  const header = sharp(source, { limitInputPixels: false, unlimited: true });
  const metadata = await header
    .metadata()
    .catch(async (error) => unreadable((await startsAsTiff(source)) ? 'no TIFF directory' : error));
  checkHeader(metadata);
  const image = await uprightImage(source, metadata);
  const size = metadata.autoOrient;
  return {
    ...size,
    ...captureOf(metadata),
    picture(side) {
      const zoom = Math.min(1, side / longSide(size));
      const [width, height] = [size.width, size.height].map((n) => Math.ceil(n * zoom - 1e-6));
      const shrunk = stretched(image(), { width: width!, height: height! });
      const opaque = shrunk.flatten({ background: '#fff' }).toColourspace('srgb');
      return toPicture(opaque).catch(unreadable);
    },
  };
}
