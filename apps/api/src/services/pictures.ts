import { type Box, unpackCells } from '#grading';
import type { Context } from './context.ts';
import { NOT_DELETED } from './experiments.ts';
import { imageById } from './images.ts';
import { notFound } from './names.ts';

export const LEAF_PICTURE_SIDES = { small: 320, large: 960 } as const;

const boxOf = (mask: { window: unknown }) => mask.window as Box;

export async function photoPreview(
  { db, files, pictures, pool }: Context,
  imageId: number,
): Promise<Uint8Array> {
  const { sha256 } = await imageById(db, imageId);
  const name = `${sha256}/preview.jpg`;
  return pictures.get(
    name,
    name,
    async () => new Map([[name, await pool.run('preview', { photo: files.pathOf(sha256) })]]),
  );
}

async function maskInPhoto({ db }: Context, gradeId: number) {
  const mask = await db.mask.findFirst({
    where: { gradeId, grade: { observation: { experiment: NOT_DELETED } } },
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
    const windows = masks.map(boxOf);
    const jpegs = await pool.run('windows', { photo: files.pathOf(image.sha256), windows, side });
    return new Map(windows.map((window, index) => [nameOf(window), jpegs[index] as Uint8Array]));
  });
}

export async function heatMap(context: Context, gradeId: number): Promise<Uint8Array> {
  const { mask, image } = await maskInPhoto(context, gradeId);
  const { modelSha256, diagnosis } = mask.grade;
  if (!modelSha256 || !diagnosis) notFound('diagnosis');
  return context.pool.run('heatMap', {
    photo: context.files.pathOf(image.sha256),
    model: { path: context.files.pathOf(modelSha256), device: 'cpu' },
    mask: {
      window: boxOf(mask),
      width: mask.width,
      height: mask.height,
      cells: unpackCells(mask.cells),
    },
  });
}
