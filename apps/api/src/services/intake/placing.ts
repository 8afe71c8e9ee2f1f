import { UserError } from '#grading';
import type { Image, LeafSide } from '../../generated/prisma/client.ts';
import type { Context } from '../context.ts';
import type { Edit } from '../editing.ts';
import { editingImage, IN_USE, restoreImage } from '../images.ts';
import { checkedDay } from '../names.ts';
import { replicatesById, replicateText, tidyEntries } from '../replicates.ts';
import { parseLayout } from './divide.ts';
import { refileImage, retryInbox } from './filing.ts';
import type { Choice } from './hints.ts';
import { blockOf } from './naming.ts';
import { arrivalOf, placeOf, replicatesNamed } from './place.ts';
import type { Question } from './question.ts';

export interface Placing {
  replicates?:
    | { cultivar: string; replicate: string; isolate?: string | null; date?: string | null }[]
    | null;
  layout?: string | null;
  dpi?: number | null;
  side?: LeafSide | null;
  /** For a photo whose replicate has another of that day: whether it adds leaves or is a retake. */
  relation?: 'adds' | 'replaces' | null;
}

export async function placeText(
  { db }: Pick<Edit, 'db'>,
  { replicateIds, dpi, side }: Image,
): Promise<string> {
  const names = (await replicatesById(db, replicateIds)).map(replicateText).join('; ');
  return [names, dpi === null ? 'no day' : `day ${dpi}`, side && `${side.toLowerCase()} side`]
    .filter(Boolean)
    .join(', ');
}

/** Moves a photo to where its hints and choice now say. One that is not filed yet is tried again. */
export async function settle(
  edit: Edit,
  image: Image,
  data: Partial<Pick<Image, 'path'>> & { hints?: object; choice: object },
): Promise<void> {
  const { db, journal } = edit;
  const { id: imageId, path, state } = image;
  if (state === 'GRADED') await journal.watch('Image', [imageId]);
  await db.image.update({ where: { id: imageId }, data });
  if (state !== 'GRADED') {
    await retryInbox(edit, imageId);
    return journal.record(`Gave ${path} its place`, { imageId });
  }
  await refileImage(edit, imageId);
  await tidyEntries(db, image.experimentId);
  const moved = await db.image.findUniqueOrThrow({
    where: { id: imageId },
    include: { observations: true },
  });
  await journal.record(
    `Moved ${path} from ${await placeText(edit, image)} to ${await placeText(edit, moved)}`,
    {
      imageId,
      leafIds: moved.observations.map(({ leafId }) => leafId),
    },
  );
}

async function photoToReplace(edit: Edit, image: Image, choice: Choice): Promise<number> {
  const { replicates, dpi, side } = await placeOf(edit, { ...arrivalOf(image), choice });
  const fellows = await edit.db.image.findMany({
    where: {
      id: { not: image.id },
      ...IN_USE,
      state: 'GRADED',
      dpi,
      side,
      replicateIds: { hasSome: replicates.map(({ id }) => id) },
    },
  });
  const retake = fellows.find(
    ({ id }) => id === (image.replacedById ?? (image.question as Question | null)?.rivalId),
  );
  const [only, ...more] = retake ? [retake] : fellows;
  if (!only)
    throw new UserError('Its replicate has no other photo of that day and side to replace.');
  if (more.length)
    throw new UserError(
      'Its replicate has several photos of that day. Remove the one that it replaces, and let it add leaves.',
    );
  return only.id;
}

/** What a person says of a photo's place. What is left out stays as it was. */
export function placeImage(context: Context, id: number, placing: Placing): Promise<Image> {
  return editingImage(context, id, async (edit, image) => {
    const { replicates, layout, dpi, side, relation } = placing;
    if (image.state === 'FAILED') throw new UserError('This photo could not be read.');
    const choice = { ...arrivalOf(image).choice };
    if (replicates?.length) {
      const units = replicates.map(({ replicate, ...unit }) => ({
        ...unit,
        block: blockOf(replicate),
      }));
      choice.replicateIds = (await replicatesNamed(edit, units, [])).map(
        (replicate) => replicate.id,
      );
    }
    if (layout && parseLayout(layout, 1)) choice.layout = layout;
    if (dpi != null) choice.dpi = checkedDay(dpi);
    if (side) choice.side = side;
    if (relation) choice.adds = relation === 'adds';
    if (relation === 'replaces') choice.replaces = await photoToReplace(edit, image, choice);
    if (image.withdrawnAt) {
      if (relation !== 'replaces') throw new UserError('This photo was removed. Restore it first.');
      await edit.journal.watch('Image', [id]);
      await restoreImage(edit, image);
    }
    // Refused at once, rather than back in the inbox a moment later.
    if (image.state === 'INBOX') await placeOf(edit, { ...arrivalOf(image), choice });
    await settle(edit, image, { choice });
  });
}
