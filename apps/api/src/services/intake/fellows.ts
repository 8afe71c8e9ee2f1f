import { posix } from 'node:path';
import { nearnessAt, type Perspective } from '#grading';
import type { Shape } from '#inference';
import type { Image, LeafSide } from '../../generated/prisma/client.ts';
import type { Trial, Work } from '../editing.ts';
import { IN_USE } from '../images.ts';
import { differAboveCultivar } from './folder-path.ts';
import { showSameLeaves } from './follow.ts';
import type { Arrival, Place } from './place.ts';
import { Unsettled } from './question.ts';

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

/** A leaf's place and size as a camera straight above would have seen them. */
export function levelled(shape: Shape, { perspective }: Pick<Image, 'perspective'>): Shape {
  const view = perspective as Perspective | null;
  if (!view) return shape;
  const nearness = nearnessAt(view, shape);
  const [x, y] = [view.x + (shape.x - view.x) / nearness, view.y + (shape.y - view.y) / nearness];
  return { ...shape, x, y, size: shape.size / nearness ** 1.5 };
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
    leaves: leaves
      .filter(({ imageId }) => imageId === image.id)
      .map((leaf) => ({ ...leaf, shape: levelled(leaf.shape, image) })),
  }));
}

const doubt = ({ id }: Fellow, message: string) =>
  new Unsettled(message, { about: 'relation', rivalId: id });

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
      throw doubt(
        stranger,
        `It would be averaged with ${stranger.path}, from another folder. Give its isolate, date or day if the folders stand for those, or say that it adds leaves.`,
      );
    const copy = fellows.find(
      (fellow) => posix.basename(fellow.path) === posix.basename(path) && looksAlike(fellow),
    );
    if (copy) throw doubt(copy, `It has the name of ${copy.path}, and shows the same leaves.`);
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
      throw doubt(retaken, `It shows the leaves of ${retaken.path}, which someone has reviewed.`);
    if (place.placedBy === 'LABEL' && sameTray(retaken)) return retaken;
    throw doubt(retaken, `It shows the leaves of ${retaken.path}.`);
  }
  const there = fellows.flatMap(({ leaves }) =>
    leaves.filter(({ replicateId }) => ids.includes(replicateId)),
  ).length;
  const expected = place.replicates.reduce(
    (sum, { leavesExpected }) => sum + (leavesExpected ?? Infinity),
    0,
  );
  const last = fellows.at(-1);
  if (last && there > 0 && there + shapes.length > expected)
    throw doubt(
      last,
      `${last.path} shows this replicate on this day already, and its leaves look different. Together they have ${there + shapes.length} leaves, where ${expected} are expected. Is the label on the right tray?`,
    );
  return null;
}
