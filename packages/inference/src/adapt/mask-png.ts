import { type LeafMask, UserError } from '#grading';
import type { Size } from '../grid/grid.ts';
import { sharp } from '../photo/sharp.ts';
import { MAX_DISEASES } from './classes.ts';

const FORMAT = 'It must be grey: 0 background, 1 healthy, 2 and up lesion.';

function unreadable(): never {
  throw new UserError('Its mask is damaged, or is not a PNG.');
}

/** A mask as `grade --masks` writes it. Editors often save grey as RGB, which is read too. */
export async function readMaskPng(path: string, photo: Size): Promise<LeafMask> {
  const image = sharp(path, { limitInputPixels: false, ignoreIcc: true });
  const { format, width, height, depth } = await image.metadata().catch(unreadable);
  if (format !== 'png') unreadable();
  if (width !== photo.width || height !== photo.height) {
    throw new UserError(
      `Its mask is ${width} × ${height} pixels, but the upright photo is ${photo.width} × ${photo.height}.`,
    );
  }
  if (depth !== 'uchar') throw new UserError('Its mask has 16 bits a pixel. Save it with 8.');
  const colours = await image
    .removeAlpha()
    .toColourspace('srgb')
    .raw()
    .toBuffer()
    .catch(unreadable);
  const cells = new Uint8Array(width * height);
  for (let at = 0; at < cells.length; at++) {
    const value = colours[3 * at]!;
    if (value !== colours[3 * at + 1] || value !== colours[3 * at + 2]) {
      throw new UserError(`Its mask is in colour. ${FORMAT}`);
    }
    if (value > 1 + MAX_DISEASES) throw new UserError(`Its mask has the value ${value}. ${FORMAT}`);
    cells[at] = value;
  }
  return { window: { x: 0, y: 0, width, height }, width, height, cells };
}
