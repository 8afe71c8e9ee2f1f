import { posix } from 'node:path';
import { UserError } from '#grading';
import type { Shape } from '#inference';
import type { Image, LeafSide } from '../../generated/prisma/client.ts';
import type { Trial, Work } from '../editing.ts';
import { IN_USE } from '../images.ts';
import { differAboveCultivar } from './folder-path.ts';
import { showSameLeaves } from './follow.ts';
import type { Arrival, Place } from './place.ts';

export interface SeenLeaf {
  leafId: number;
  replicateId: number;
  shape: Shape;
  reviewed: boolean;
}

/** Another photo of a replicate, of any day. */
export interface Fellow extends Image {
  leaves: SeenLeaf[];
}

export function sideOf({ protocol }: Trial, side: LeafSide | null): LeafSide {
  return side ?? (protocol.assay.side === 'under' ? 'UNDER' : 'UPPER');
}

export async function fellowsOf(
  { db }: Work,
  imageId: number,
  { replicates }: Place,
): Promise<Fellow[]> {
  const images = await db.image.findMany({
    where: {
      id: { not: imageId },
      ...IN_USE,
      state: 'GRADED',
      replicateIds: { hasSome: replicates.map(({ id }) => id) },
    },
    orderBy: { id: 'asc' },
  });
  if (images.length === 0) return [];
  const leaves = await db.$queryRaw<(SeenLeaf & { imageId: number })[]>`
    SELECT o."imageId", o."leafId", l."replicateId", g.shape, o."reviewedBy" IS NOT NULL AS reviewed
    FROM "Observation" o JOIN "Leaf" l ON l.id = o."leafId" JOIN "Grade" g ON g.id = o."measuredGradeId"
    WHERE o."imageId" = ANY(${images.map(({ id }) => id)}::int[]) AND NOT o.removed ORDER BY o.id`;
  return images.map((image) => ({
    ...image,
    leaves: leaves.filter(({ imageId }) => imageId === image.id),
  }));
}

const ASK = 'Say whether it replaces that photo or adds leaves.';

/**
 * Photos of one replicate, day and side add up. Returns the one that this photo is a retake of, if
 * any, and throws where it is not clear that it adds leaves.
 */
export function retakenFellow(
  { experiment }: Work,
  image: Arrival,
  place: Place,
  shapes: Shape[],
  all: Fellow[],
): Fellow | null {
  const { choice, path, pixelsPerMm } = image;
  const chosen = all.find(({ id }) => id === choice.replaces);
  if (chosen || choice.adds) return chosen ?? null;
  const fellows = all.filter(
    ({ dpi, side }) =>
      dpi === place.dpi && sideOf(experiment, side) === sideOf(experiment, place.side),
  );
  const looksAlike = (fellow: Fellow) =>
    showSameLeaves(
      { ...fellow, shapes: fellow.leaves.map(({ shape }) => shape) },
      { shapes, pixelsPerMm },
    );

  if (place.placedBy === 'NAME') {
    const stranger =
      !experiment.plan && fellows.find((fellow) => differAboveCultivar(fellow.path, path));
    if (stranger)
      throw new UserError(
        `It would be averaged with ${stranger.path}, from another folder. Give its isolate, date or day if the folders stand for those, or say that it adds leaves.`,
      );
    const copy = fellows.find(
      (fellow) => posix.basename(fellow.path) === posix.basename(path) && looksAlike(fellow),
    );
    if (copy)
      throw new UserError(`It has the name of ${copy.path}, and shows the same leaves. ${ASK}`);
    return null;
  }

  const ids = place.replicates.map(({ id }) => id);
  const sameTray = ({ placedBy, replicateIds }: Fellow) =>
    placedBy === 'LABEL' &&
    replicateIds.length === ids.length &&
    replicateIds.every((id) => ids.includes(id));
  const retaken = fellows.find(looksAlike);
  if (retaken) {
    if (retaken.leaves.some(({ reviewed }) => reviewed))
      throw new UserError(
        `It shows the leaves of ${retaken.path}, which someone has reviewed. ${ASK}`,
      );
    if (place.placedBy === 'LABEL' && sameTray(retaken)) return retaken;
    throw new UserError(`It shows the leaves of ${retaken.path}. ${ASK}`);
  }
  const there = fellows.flatMap(({ leaves }) =>
    leaves.filter(({ replicateId }) => ids.includes(replicateId)),
  ).length;
  const expected = place.replicates.reduce(
    (sum, { leavesExpected }) => sum + (leavesExpected ?? Infinity),
    0,
  );
  if (there > 0 && there + shapes.length > expected)
    throw new UserError(
      `${fellows.at(-1)?.path} shows this replicate on this day already. Together they have ${there + shapes.length} leaves, where ${expected} are expected. ${ASK}`,
    );
  return null;
}
