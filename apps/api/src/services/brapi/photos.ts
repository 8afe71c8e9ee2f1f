import { UserError } from '#grading';
import type { PostedPhoto } from '../../generated/prisma/client.ts';
import type { Bytes } from '../../storage/file-store.ts';
import { requireRole, visible } from '../access.ts';
import type { Context } from '../context.ts';
import { editableTrial, trialById } from '../editing.ts';
import { setImageWithdrawn } from '../images.ts';
import type { Hints } from '../intake/hints.ts';
import { addImage } from '../intake/uploads.ts';
import { cleanText, notFound } from '../names.ts';
import { parseUnitId } from './ids.ts';
import { readSheet, type SheetReplicate } from './sheet.ts';
import { byExperiment, clockOf, daysRead, replicateIn } from './units.ts';

export interface PhotoDetails {
  observationUnitDbId: string;
  imageFileName?: string | null;
  imageTimeStamp?: string | null;
}

const detailsOf = ({ details }: PostedPhoto) => details as unknown as PhotoDetails;

function checkDetails({ imageFileName, imageTimeStamp }: PhotoDetails): void {
  if (imageFileName) cleanText(imageFileName, 'file name');
  if (imageTimeStamp) clockOf(imageTimeStamp);
}

/** Notes photos whose bytes will follow. A photo of one leaf belongs to that leaf's replicate. */
export async function announcePhotos(
  context: Context,
  photos: PhotoDetails[],
): Promise<PostedPhoto[]> {
  const { db } = context;
  const items = photos.map((details) => ({
    details,
    unit: parseUnitId(details.observationUnitDbId),
  }));
  for (const [id, own] of await byExperiment(context, items)) {
    const ids = own.map(({ unit }) => unit.replicateId);
    const sheet = await readSheet(db, await trialById(context, id), ids);
    for (const { unit } of own) replicateIn(sheet, unit);
  }
  photos.forEach(checkDetails);
  return db.postedPhoto.createManyAndReturn({
    data: items.map(({ details, unit }) => ({
      replicateId: unit.replicateId,
      details: { ...details },
    })),
  });
}

async function photoToChange(context: Context, id: number) {
  requireRole(context, 'EDITOR');
  const { replicate, ...photo } =
    (await context.db.postedPhoto.findFirst({
      where: { id, replicate: { inoculation: { experiment: visible(context) } } },
      include: { replicate: { include: { inoculation: true } } },
    })) ?? notFound('image');
  const { inoculation } = replicate;
  return { photo, inoculation, experiment: await editableTrial(context, inoculation.experimentId) };
}

export async function describePhoto(
  context: Context,
  id: number,
  given: Partial<PhotoDetails>,
): Promise<PostedPhoto> {
  const { photo } = await photoToChange(context, id);
  const details = { ...detailsOf(photo), ...given };
  if (parseUnitId(details.observationUnitDbId).replicateId !== photo.replicateId)
    throw new UserError('To move a photo to another replicate, open it in the dashboard.');
  checkDetails(details);
  return context.db.postedPhoto.update({ where: { id }, data: { details } });
}

/** As hints, so that a label in the photo which says otherwise sends it to the inbox. */
function hintsOf(replicate: SheetReplicate, { imageTimeStamp }: PhotoDetails): Hints {
  const clock = imageTimeStamp ? clockOf(imageTimeStamp) : null;
  const [only, ...more] = replicate.date ? [] : daysRead(replicate);
  return {
    cultivar: [replicate.cultivar],
    replicate: [replicate.block],
    isolate: replicate.isolate ?? undefined,
    date: replicate.date ?? undefined,
    dpi: more.length ? undefined : (only ?? undefined),
    takenAt: clock ? `${clock.date}T${clock.time}` : undefined,
  };
}

/** Queues the photo for grading. Other bytes for the same photo take the place of the earlier. */
export async function storePhoto(context: Context, id: number, bytes: Bytes): Promise<PostedPhoto> {
  const { photo, inoculation, experiment } = await photoToChange(context, id);
  const { replicateId } = photo;
  const details = detailsOf(photo);
  const sheet = await readSheet(context.db, experiment, [replicateId]);
  const { id: imageId } = await addImage(context, {
    experimentId: experiment.id,
    path: details.imageFileName?.split(/[/\\]/).at(-1) || `photo-${id}`,
    hints: hintsOf(replicateIn(sheet, { replicateId, leaf: null }), details),
    choice: inoculation.batchName ? { replicateIds: [replicateId] } : {},
    content: { bytes },
  });
  if (photo.imageId && photo.imageId !== imageId)
    await setImageWithdrawn(context, photo.imageId, true);
  return context.db.postedPhoto.update({ where: { id }, data: { imageId } });
}
