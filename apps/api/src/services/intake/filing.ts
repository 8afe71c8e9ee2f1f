import { counted, UserError } from '#grading';
import type { Shape } from '#inference';
import { enqueue, withIds } from '../../jobs/enqueue.ts';
import type { Work } from '../editing.ts';
import { inOrder } from '../grades.ts';
import { replicateText } from '../replicates.ts';
import { divideByGrid, divideByLabels } from './divide.ts';
import { type Fellow, fellowsOf, levelled, retakenFellow } from './fellows.ts';
import { identify } from './identify.ts';
import { type Arrival, arrivalOf, type Place, placeOf } from './place.ts';

/** This many times the planned leaves look more like a second replicate than like a miscount. */
const CROWDED = 1.75;

function ownersOf(
  { experiment }: Work,
  { hints, choice }: Arrival,
  place: Place,
  shapes: Shape[],
): number[] {
  const { replicates, labels } = place;
  const expected = replicates[0]?.leavesExpected ?? Infinity;
  const crowded =
    shapes.length >= Math.max(expected + 2, CROWDED * expected) &&
    experiment.protocol.unit === 'leaf';
  if (labels.length === 1 && crowded && !choice.adds)
    throw new UserError(
      `It has one label that can be read, but ${shapes.length} leaves where ${expected} are planned. If another label is hidden, take it again or name both replicates.`,
    );
  if (replicates.length === 1 || shapes.length === 0) return shapes.map(() => 0);
  const layout = choice.layout ?? hints.layout;
  const several = `It shows ${replicates.length} replicates`;
  if (!labels.length && !layout)
    throw new UserError(`${several}. Say whether they lie in rows, columns or a grid.`);
  const { owners, clear } = labels.length
    ? divideByLabels(shapes, labels)
    : divideByGrid(shapes, layout ?? '', replicates.length);
  if (place.placedBy === 'PERSON' || choice.layout || choice.adds) return owners;
  if (!clear) throw new UserError(`${several}, and it is not clear which some leaves belong to.`);
  for (const [at, replicate] of replicates.entries()) {
    const count = owners.filter((owner) => owner === at).length;
    const surplus =
      experiment.protocol.unit === 'leaf' && count > (replicate.leavesExpected ?? count);
    if (surplus || count === 0)
      throw new UserError(
        `${several}, and ${counted(count, 'leaf lies', 'leaves lie')} in the place of ${replicateText(replicate)}.`,
      );
  }
  return owners;
}

/** Of a photo and its retake, the later one counts, unless a person has chosen. */
async function keepOne({ db, journal }: Work, image: Arrival, retaken: Fellow): Promise<void> {
  const olderArrivesLater =
    image.choice.replaces !== retaken.id &&
    image.takenAt &&
    retaken.takenAt &&
    image.takenAt < retaken.takenAt;
  const [old, kept] = olderArrivesLater ? [image, retaken] : [retaken, image];
  await journal?.watch('Image', [old.id]);
  await db.image.update({
    where: { id: old.id },
    data: { withdrawnAt: new Date(), replacedById: kept.id },
  });
  // The choice is carried out once: the other photo may be restored later.
  await db.image.update({
    where: { id: image.id },
    data: { choice: { ...image.choice, replaces: undefined } },
  });
}

/**
 * Puts a photo with its replicates and its day, and returns the physical leaf for each shape in it.
 * Throws a `UserError`, before it changes the photo, where it has to wait for a person.
 */
export async function fileImage(
  work: Work,
  image: Arrival,
  seen: Shape[],
): Promise<{ leafIds: number[]; dpi: number | null }> {
  const { db, experiment } = work;
  const place = await placeOf(work, image);
  const { replicates, placedBy, dpi, side } = place;
  const owners = ownersOf(work, image, place, seen);
  const shapes = seen.map((shape) => levelled(shape, image));
  const fellows = await fellowsOf(work, image.id, place);
  const retaken = retakenFellow(work, image, place, shapes, fellows);

  const known = replicates.map((replicate, at) => {
    const own = shapes.filter((_, index) => owners[index] === at);
    return identify(
      experiment,
      replicate,
      { shapes: own, pixelsPerMm: image.pixelsPerMm, dpi, side },
      fellows,
      retaken,
    );
  });
  const followed = owners.map((owner) => known[owner]?.shift() ?? null);
  const fresh = inOrder(
    await db.leaf.createManyAndReturn({
      data: owners.flatMap((owner, index) =>
        followed[index] ? [] : { replicateId: replicates[owner]?.id ?? 0 },
      ),
      select: { id: true },
    }),
  );
  await db.image.update({
    where: { id: image.id },
    data: { state: 'GRADED', replicateIds: replicates.map(({ id }) => id), placedBy, dpi, side },
  });
  if (retaken) await keepOne(work, image, retaken);
  return { dpi, leafIds: followed.map((id) => id ?? fresh.shift() ?? 0) };
}

/** Files a graded photo again, after its hints or its choice changed. Corrections go along. */
export async function refileImage(work: Work, imageId: number): Promise<void> {
  const { db, journal } = work;
  const image = arrivalOf(await db.image.findUniqueOrThrow({ where: { id: imageId } }));
  const observations = await db.observation.findMany({
    where: { imageId, removed: false },
    include: { measuredGrade: { select: { shape: true } }, exclusions: true },
    orderBy: { position: 'asc' },
  });
  const shapes = observations.map(({ measuredGrade }) => measuredGrade?.shape as unknown as Shape);
  const { leafIds, dpi } = await fileImage(work, image, shapes);
  await journal?.watch(
    'Observation',
    observations.map(({ id }) => id),
  );
  for (const [at, { id, exclusions, dpi: was }] of observations.entries()) {
    const leafId = leafIds[at];
    await db.observation.update({
      where: { id },
      data: { leafId, dpi, version: { increment: 1 } },
    });
    const moved = (day: number | null) =>
      day === null || dpi === null || was === null ? null : day + dpi - was;
    for (const exclusion of exclusions) {
      await journal?.watch('Exclusion', [exclusion.id]);
      await db.exclusion.update({
        where: { id: exclusion.id },
        data: { leafId, fromDpi: moved(exclusion.fromDpi), toDpi: moved(exclusion.toDpi) },
      });
    }
  }
}

/** Sends photos that wait in the inbox through grading again, where they find their place anew. */
export async function retryInbox({ db, experiment }: Work, only?: number): Promise<void> {
  const images = await db.image.updateManyAndReturn({
    where: { experimentId: experiment.id, id: only, state: 'INBOX', withdrawnAt: null },
    data: { state: 'QUEUED', message: null },
    select: { id: true },
  });
  await enqueue(db, { experimentId: experiment.id }, withIds(images.map(({ id }) => id)));
}
