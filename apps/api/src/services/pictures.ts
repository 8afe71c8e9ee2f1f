import { type Box, UserError } from '#grading';
import type { Image } from '../generated/prisma/client.ts';
import { visible } from './access.ts';
import type { Context } from './context.ts';
import { maskOf } from './grades.ts';
import { imageById } from './images.ts';
import { notFound } from './names.ts';

export const LEAF_PICTURE_SIDES = { small: 320, large: 960 } as const;

const boxOf = (mask: { window: unknown }) => mask.window as Box;

export function checkWindow(
  { x, y, width, height }: Box,
  photo: Pick<Image, 'width' | 'height'>,
): void {
  const inside =
    x >= 0 && y >= 0 && x + width <= (photo.width ?? 0) && y + height <= (photo.height ?? 0);
  if (!inside || ![x, y, width, height].every(Number.isInteger) || Math.min(width, height) < 8)
    throw new UserError('The window must lie inside the photo, and be 8 pixels or more each way.');
}

export async function windowPicture(
  context: Context,
  imageId: number,
  window: Box,
): Promise<Uint8Array> {
  const image = await imageById(context, imageId);
  checkWindow(window, image);
  const task = {
    photo: await context.files.pathOf(image.sha256),
    windows: [window],
    side: LEAF_PICTURE_SIDES.large,
  };
  return (await context.pool.run('windows', task))[0] as Uint8Array;
}

export async function photoPreview(context: Context, imageId: number): Promise<Uint8Array> {
  const { files, pictures, pool } = context;
  const { sha256 } = await imageById(context, imageId);
  const name = `${sha256}/preview.jpg`;
  return pictures.get(
    name,
    name,
    async () => new Map([[name, await pool.run('preview', { photo: await files.pathOf(sha256) })]]),
  );
}

async function maskInPhoto(context: Context, gradeId: number) {
  const mask = await context.db.mask.findFirst({
    where: { gradeId, grade: { observation: { experiment: visible(context) } } },
    include: { grade: { include: { observation: { include: { image: true } } } } },
  });
  const image = mask?.grade.observation.image;
  return mask && image ? { mask, image } : notFound('picture');
}

/** The part of the photo that a grade's mask lies over. */
export async function leafPicture(
  context: Context,
  gradeId: number,
  size: keyof typeof LEAF_PICTURE_SIDES,
): Promise<Uint8Array> {
  const { db, files, pictures, pool } = context;
  const { mask, image } = await maskInPhoto(context, gradeId);
  const side = LEAF_PICTURE_SIDES[size];
  const nameOf = ({ x, y, width, height }: Box) =>
    `${image.sha256}/${x}-${y}-${width}-${height}-${side}.jpg`;
  // Decoding the photo is most of the work, so all its leaves are cut out at once.
  return pictures.get(nameOf(boxOf(mask)), `${image.id}/${side}`, async () => {
    const masks = await db.mask.findMany({
      where: { grade: { observation: { imageId: image.id } } },
      select: { window: true },
    });
    const windows = [...new Map(masks.map((own) => [nameOf(boxOf(own)), boxOf(own)])).values()];
    const jpegs = await pool.run('windows', {
      photo: await files.pathOf(image.sha256),
      windows,
      side,
    });
    return new Map(windows.map((window, index) => [nameOf(window), jpegs[index] as Uint8Array]));
  });
}

export async function heatMap(context: Context, gradeId: number): Promise<Uint8Array> {
  const { mask, image } = await maskInPhoto(context, gradeId);
  const { modelSha256, diagnosis } = mask.grade;
  if (!modelSha256 || !diagnosis) notFound('diagnosis');
  return context.pool.run('heatMap', {
    photo: await context.files.pathOf(image.sha256),
    model: { path: await context.files.pathOf(modelSha256), device: 'cpu' },
    mask: maskOf(mask),
  });
}
