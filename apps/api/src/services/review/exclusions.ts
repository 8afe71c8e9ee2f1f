import {
  coversDay,
  type DaySpan,
  EXCLUSION_REASONS,
  type ExclusionReason,
  spanText,
  UserError,
} from '#grading';
import type { Observation } from '../../generated/prisma/client.ts';
import type { Context } from '../context.ts';
import { checkedDay, optionalNote } from '../names.ts';
import { editingLeaf, type Seen } from './editing-leaf.ts';

export interface Excluding extends Partial<DaySpan> {
  reason: ExclusionReason;
  note?: string | null;
}

export function excludeLeaf(
  context: Context,
  seen: Seen,
  { reason, fromDpi = null, toDpi = null, ...rest }: Excluding,
): Promise<Observation> {
  return editingLeaf(context, seen, async ({ db, journal }, { id, leafId }) => {
    const note = optionalNote(rest.note);
    if (reason === 'other' && !note)
      throw new UserError('Say in the note why the leaf is left out.');
    if (checkedDay(fromDpi ?? 0) > checkedDay(toDpi ?? fromDpi ?? 0))
      throw new UserError('The last day is before the first.');
    if (reason === 'fully-blighted' && toDpi !== null)
      throw new UserError('A leaf that is thrown out has no last day.');
    const span = { fromDpi, toDpi };
    const made = await db.exclusion.create({
      data: { leafId, observationId: id, reason, note, ...span },
    });
    journal.created('Exclusion', made.id);
    const effect = reason === 'fully-blighted' ? 'Counts as 100%' : 'Excluded';
    return `${effect} ${spanText(span)}: ${[EXCLUSION_REASONS[reason], note].filter(Boolean).join(', ')}`;
  });
}

/** Lifts each exclusion that covers this day, for all its days. */
export function includeLeaf(context: Context, seen: Seen): Promise<Observation> {
  return editingLeaf(context, seen, async ({ db, journal }, { id, leafId, dpi }) => {
    const all = await db.exclusion.findMany({ where: { leafId } });
    const lifted = all.filter(
      (exclusion) => exclusion.observationId === id || coversDay(exclusion, dpi),
    );
    if (lifted.length === 0)
      throw new UserError('Nobody has excluded this leaf. Accept it to make it count.');
    const ids = lifted.map((exclusion) => exclusion.id);
    await journal.watch('Exclusion', ids);
    await db.exclusion.deleteMany({ where: { id: { in: ids } } });
    return `Included again; it was out ${lifted.map(spanText).join(' and ')}`;
  });
}
