import type { Shape } from '#inference';
import { groupBy, sum } from '#statistics';
import type { Replicate } from '../../generated/prisma/client.ts';
import type { Trial } from '../editing.ts';
import { type Fellow, sideOf } from './fellows.ts';
import { follow, RETAKE_BELOW, SAME_LEAF_BELOW } from './follow.ts';
import type { Place } from './place.ts';

const MAX_COMPARED = 8;
/** Where a photo shows part of a replicate, its leaves may be new ones, and must look more alike. */
const PART_BELOW = 3 * RETAKE_BELOW;

export interface Sighting extends Pick<Place, 'dpi' | 'side'> {
  shapes: Shape[];
  pixelsPerMm: number | null;
}

/** For each leaf of one replicate in a photo, the leaf of its other photos that it is, if any. */
export function identify(
  experiment: Trial,
  replicate: Replicate,
  sighting: Sighting,
  fellows: Fellow[],
  retaken: Fellow | null,
): (number | null)[] {
  const { shapes, pixelsPerMm, dpi } = sighting;
  const flipped = (fellow: Fellow) =>
    sideOf(experiment, fellow.side) !== sideOf(experiment, sighting.side);
  const addsUp = (fellow: Fellow) => fellow !== retaken && fellow.dpi === dpi && !flipped(fellow);
  const daysApart = (fellow: Fellow) => Math.abs((fellow.dpi ?? 0) - (dpi ?? 0));
  const taken = new Set(
    fellows.filter(addsUp).flatMap(({ leaves }) => leaves.map(({ leafId }) => leafId)),
  );
  const others = fellows
    .filter(
      (fellow) =>
        !addsUp(fellow) && (fellow === retaken || (fellow.dpi === null) === (dpi === null)),
    )
    .sort((a, b) => daysApart(a) - daysApart(b))
    .slice(0, MAX_COMPARED);

  const ids = shapes.map((): number | null => null);
  function offerOf(fellow: Fellow) {
    const open = [...shapes.entries()].filter(([at]) => ids[at] === null);
    const own = fellow.leaves.filter(({ replicateId }) => replicateId === replicate.id);
    const free = own.filter(({ leafId }) => !taken.has(leafId));
    const whole = Math.max(own.length, shapes.length) > (replicate.leavesExpected ?? 0) / 2;
    const pairs = follow(
      { ...fellow, shapes: free.map(({ shape }) => shape) },
      { pixelsPerMm, shapes: open.map(([, shape]) => shape) },
      flipped(fellow),
    ).filter(({ unlikeness, inPlace }) =>
      whole ? inPlace || unlikeness < SAME_LEAF_BELOW : unlikeness < PART_BELOW,
    );
    return {
      fellow,
      merit: sum(pairs.map(({ unlikeness }) => 1 / (1 + unlikeness))),
      links: pairs.map(
        ({ before, after }) => [open[after]?.[0] ?? 0, free[before]?.leafId ?? 0] as const,
      ),
    };
  }

  // The nearest day is asked first, and of its photos the one that fits best.
  for (const sameDay of groupBy(others, daysApart).values()) {
    for (const left = new Set(sameDay); left.size > 0; ) {
      const best = [...left].map(offerOf).reduce((a, b) => (b.merit > a.merit ? b : a));
      left.delete(best.fellow);
      for (const [at, leafId] of best.links) {
        ids[at] = leafId;
        taken.add(leafId);
      }
    }
  }
  return ids;
}
