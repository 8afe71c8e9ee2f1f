import { type Box, middleOf, scaleAt, UserError } from '#grading';
import { type Image, type ImageState, Prisma } from '../generated/prisma/client.ts';
import { requireRole, visible } from './access.ts';
import type { Context } from './context.ts';
import { type Edit, editing } from './editing.ts';
import { notFound } from './names.ts';
import { tidyEntries } from './replicates.ts';

export const IN_USE = { withdrawnAt: null } as const;
const MIN_RULER_PIXELS = 20;

/** Pixels a millimetre at a leaf's box. */
export function scaleOfLeaf(
  image: Pick<Image, 'pixelsPerMm' | 'perspective'> | null,
  box: unknown,
): number | null {
  return box ? scaleAt(image as Parameters<typeof scaleAt>[0], middleOf(box as Box)) : null;
}

export async function imageById(context: Context, id: number): Promise<Image> {
  return (
    (await context.db.image.findFirst({ where: { id, experiment: visible(context) } })) ??
    notFound('photo')
  );
}

/** Changes a photo under its experiment's lock, and returns it as it is afterwards. */
export async function editingImage(
  context: Context,
  id: number,
  step: (edit: Edit, image: Image) => Promise<unknown>,
): Promise<Image> {
  requireRole(context, 'EDITOR');
  const { experimentId } = await imageById(context, id);
  const image = await editing(context, experimentId, async (edit) => {
    const read = () => edit.db.image.findUniqueOrThrow({ where: { id } });
    await step(edit, await read());
    return read();
  });
  context.queue.wake();
  return image;
}

export async function restoreImage(
  { db }: Edit,
  { id, experimentId, sha256 }: Image,
): Promise<void> {
  const twin = await db.image.findFirst({
    where: { experimentId, sha256, ...IN_USE, id: { not: id }, state: { not: 'FAILED' } },
  });
  if (twin)
    throw new UserError(
      `This photo is here again as ${twin.path}. Remove that one first.`,
      'CONFLICT',
    );
  await db.image.update({ where: { id }, data: { ...IN_USE, replacedById: null } });
}

/** A withdrawn photo and its leaves are kept, but count nowhere. */
export function setImageWithdrawn(
  context: Context,
  id: number,
  withdrawn: boolean,
): Promise<Image> {
  return editingImage(context, id, async (edit, image) => {
    if (withdrawn) await edit.db.image.update({ where: { id }, data: { withdrawnAt: new Date() } });
    else await restoreImage(edit, image);
    await tidyEntries(edit.db, image.experimentId);
    await edit.journal.record(`${withdrawn ? 'Removed' : 'Restored'} the photo ${image.path}`, {
      imageId: id,
    });
  });
}

export interface RulerLine {
  pixels: number;
  millimetres: number;
  /** Also the day's other photos of this size, unless a label or scanner scaled them. */
  alsoSimilar: boolean;
}

export function setScale(context: Context, id: number, line: RulerLine): Promise<Image> {
  return editingImage(context, id, async ({ db, journal }, image) => {
    if (!(line.millimetres > 0)) throw new UserError('The length must be above 0 mm.');
    if (!(line.pixels >= MIN_RULER_PIXELS))
      throw new UserError('The line is too short to give a scale. Draw a longer one.');
    const { experimentId, width, height, dpi, path } = image;
    const similar = {
      experimentId,
      width,
      height,
      dpi,
      OR: [{ scaleSource: null }, { scaleSource: 'ruler' as const }],
    };
    const where = line.alsoSimilar ? { OR: [{ id }, similar] } : { id };
    const ids = (await db.image.findMany({ where, select: { id: true } })).map((row) => row.id);
    const pixelsPerMm = line.pixels / line.millimetres;
    await journal.watch('Image', ids);
    await db.image.updateMany({
      where,
      data: { pixelsPerMm, scaleSource: 'ruler', perspective: Prisma.DbNull },
    });
    const others = ids.length > 1 ? ` and ${ids.length - 1} more` : '';
    await journal.record(
      `Scale of ${path}${others} from ${image.pixelsPerMm?.toFixed(2) ?? 'none'} to ${pixelsPerMm.toFixed(2)} px/mm`,
      { imageId: id },
    );
  });
}

export type Progress = Record<'queued' | 'graded' | 'inbox' | 'failed', number>;

export async function progressOf(
  { db }: Pick<Context, 'db'>,
  ids: readonly number[],
): Promise<Progress[]> {
  // A photo that is being graded again keeps its state, and has a job.
  const counts = await db.$queryRaw<{ id: number; state: ImageState; count: number }[]>`
    SELECT "experimentId" AS id, CASE WHEN j."imageId" IS NULL THEN state::text ELSE 'QUEUED' END AS state, count(*)::int
    FROM "Image" i LEFT JOIN "Job" j ON j."imageId" = i.id
    WHERE "experimentId" = ANY(${ids}::int[]) AND "withdrawnAt" IS NULL GROUP BY 1, 2`;
  return ids.map((id) => {
    const count = (state: ImageState) =>
      counts.find((row) => row.id === id && row.state === state)?.count ?? 0;
    return {
      queued: count('QUEUED'),
      graded: count('GRADED'),
      inbox: count('INBOX'),
      failed: count('FAILED'),
    };
  });
}
