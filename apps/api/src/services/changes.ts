import { UserError } from '#grading';
import type { Change } from '../generated/prisma/client.ts';
import { requireRole, visible } from './access.ts';
import type { Context } from './context.ts';
import { editing } from './editing.ts';
import { type Patch, undoPatches } from './journal.ts';
import { notFound } from './names.ts';
import { tidyEntries } from './replicates.ts';

const patchesOf = ({ patches }: Pick<Change, 'patches'>) => patches as unknown as Patch[];

export function isRevertible(change: Pick<Change, 'patches' | 'revertedBy'>): boolean {
  return !change.revertedBy && patchesOf(change).length > 0;
}

export async function revertChange(context: Context, id: number): Promise<Change> {
  requireRole(context, 'EDITOR');
  const found = await context.db.change.findFirst({ where: { id, experiment: visible(context) } });
  return editing(context, found?.experimentId ?? notFound('change'), async (edit) => {
    const { db, user, journal, experiment } = edit;
    const change = await db.change.findUniqueOrThrow({ where: { id } });
    if (!isRevertible(change))
      throw new UserError(
        change.revertedBy
          ? `${change.revertedBy} has reverted this already.`
          : 'This change cannot be reverted.',
        'CONFLICT',
      );
    const patches = patchesOf(change);
    await undoPatches(db, patches);
    const ids = patches.filter(({ table }) => table === 'Observation').map((patch) => patch.id);
    await db.observation.updateMany({
      where: { id: { in: ids } },
      data: { version: { increment: 1 } },
    });
    if (patches.some(({ table }) => table === 'Image')) await tidyEntries(db, experiment.id);
    await journal.record(`Reverted: ${change.summary}`, change);
    return db.change.update({ where: { id }, data: { revertedBy: user.name } });
  });
}
