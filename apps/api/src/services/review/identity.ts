import { UserError } from '#grading';
import type { Observation } from '../../generated/prisma/client.ts';
import type { Context } from '../context.ts';
import type { Edit } from '../editing.ts';
import { notFound } from '../names.ts';
import { editingLeaf, leafText, leafToEdit, type Seen } from './editing-leaf.ts';

/** The replicate's one leaf that this day lacks, if there is just one. Otherwise a new leaf. */
export async function leafFor(
  { db }: Edit,
  replicateId: number,
  dpi: number | null,
): Promise<number> {
  const present = { removed: false, image: { withdrawnAt: null } };
  const missing = await db.leaf.findMany({
    where: {
      replicateId,
      exclusions: { none: {} },
      observations: { some: present, none: { ...present, dpi } },
    },
  });
  return (
    missing.length === 1 && missing[0]
      ? missing[0]
      : await db.leaf.create({ data: { replicateId } })
  ).id;
}

/** The exclusions that were made on an observation go with it. */
async function giveTo({ db, journal }: Edit, observationId: number, leafId: number): Promise<void> {
  const exclusions = await db.exclusion.findMany({ where: { observationId } });
  await journal.watch('Observation', [observationId]);
  await journal.watch(
    'Exclusion',
    exclusions.map(({ id }) => id),
  );
  await db.observation.update({ where: { id: observationId }, data: { leafId } });
  await db.exclusion.updateMany({ where: { observationId }, data: { leafId } });
}

/** Says that a leaf is the one in another day's photo. Whichever was taken for that one swaps with it. */
export async function linkLeaf(
  context: Context,
  seen: Seen,
  sameAsId: number,
): Promise<Observation> {
  const other = await leafToEdit(context, sameAsId);
  return editingLeaf(context, seen, async (edit, { id, leafId, leaf, dpi, image }) => {
    if (other.imageId === image?.id || other.leaf.replicateId !== leaf.replicateId)
      throw new UserError('Choose a leaf of the same replicate, in another photo.');
    const rivals = await edit.db.observation.findMany({
      where: { leafId: other.leafId, dpi, image: { side: image?.side }, id: { not: id } },
    });
    for (const rival of rivals) await giveTo(edit, rival.id, leafId);
    await giveTo(edit, id, other.leafId);
    return `Taken for the leaf of ${leafText(other)}`;
  });
}

/** For a leaf that was given to the wrong one of its photo's replicates. */
export function moveLeaf(context: Context, seen: Seen, replicateId: number): Promise<Observation> {
  return editingLeaf(context, seen, async (edit, { id, dpi, image }) => {
    if (!image?.replicateIds.includes(replicateId)) notFound('replicate in this photo');
    await giveTo(edit, id, await leafFor(edit, replicateId, dpi));
    return 'Moved to another replicate of its photo';
  });
}
