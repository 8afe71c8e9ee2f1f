import { UserError } from '#grading';
import type { Observation, Prisma } from '../../generated/prisma/client.ts';
import { requireRole, visible } from '../access.ts';
import type { Context } from '../context.ts';
import { type Edit, editing } from '../editing.ts';
import { notFound } from '../names.ts';
import { replicateText, WITH_NAMES } from '../replicates.ts';

/** A leaf as someone last saw it. */
export interface Seen {
  id: number;
  version: number;
}

const DETAILS = {
  currentGrade: true,
  measuredGrade: { include: { mask: true } },
  image: true,
  leaf: { include: { replicate: { include: WITH_NAMES } } },
} as const;

export type LeafToEdit = Prisma.ObservationGetPayload<{ include: typeof DETAILS }>;

export async function leafToEdit(context: Context, id: number): Promise<LeafToEdit> {
  requireRole(context, 'EDITOR');
  return (
    (await context.db.observation.findFirst({
      where: { id, experiment: visible(context) },
      include: DETAILS,
    })) ?? notFound('leaf')
  );
}

export function leafText({
  leaf,
  position,
  dpi,
}: Pick<LeafToEdit, 'leaf' | 'position' | 'dpi'>): string {
  return [
    replicateText(leaf.replicate),
    dpi !== null && `day ${dpi}`,
    position && `leaf ${position}`,
  ]
    .filter(Boolean)
    .join(', ');
}

export const percentText = (severity: number | null | undefined): string =>
  severity == null ? 'none' : `${severity.toFixed(1)}%`;

/** Takes a leaf for this edit, unless it has changed since its editor saw it. */
export async function claim({ db, journal }: Edit, { id, version }: Seen): Promise<LeafToEdit> {
  await journal.watch('Observation', [id]);
  const { count } = await db.observation.updateMany({
    where: { id, version, removed: false },
    data: { version: version + 1 },
  });
  const leaf = await db.observation.findUniqueOrThrow({ where: { id }, include: DETAILS });
  if (count) return leaf;
  const last = await db.change.findFirst({
    where: { leafIds: { has: leaf.leafId } },
    orderBy: { id: 'desc' },
  });
  const what = last ? ` The last change was by ${last.author}: ${last.summary}.` : '';
  throw new UserError(
    `This leaf has changed since you opened it, so nothing was saved.${what}`,
    'CONFLICT',
  );
}

/** Changes one leaf. `step` returns what it did, for the history. */
export async function editingLeaf(
  context: Context,
  seen: Seen,
  step: (edit: Edit, leaf: LeafToEdit) => Promise<string>,
): Promise<Observation> {
  const { experimentId } = await leafToEdit(context, seen.id);
  return editing(context, experimentId, async (edit) => {
    const leaf = await claim(edit, seen);
    const done = await step(edit, leaf);
    const after = await edit.db.observation.findUniqueOrThrow({ where: { id: seen.id } });
    const leafIds = [...new Set([leaf.leafId, after.leafId])];
    await edit.journal.record(`${done} (${leafText(leaf)})`, { imageId: leaf.imageId, leafIds });
    return after;
  });
}
