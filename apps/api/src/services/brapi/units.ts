import { UserError } from '#grading';
import { groupBy } from '#statistics';
import { requireRole, visible } from '../access.ts';
import type { Context } from '../context.ts';
import { daysBetween, parseDate, today } from '../dates.ts';
import { editableTrial } from '../editing.ts';
import { MAX_DPI } from '../names.ts';
import { noSuchUnit, type UnitRef, unitId } from './ids.ts';
import type { Sheet, SheetReplicate } from './sheet.ts';

const TIME_STAMP = /^(\d{4}-\d\d-\d\d)(?:[T ]((?:[01]\d|2[0-3]):[0-5]\d)(:[0-5]\d)?[\d.:+Z-]*)?$/;

/** What a client has posted, by experiment, if the caller may change all of them. */
export async function byExperiment<Item extends { unit: UnitRef }>(
  context: Context,
  items: Item[],
): Promise<Map<number, Item[]>> {
  requireRole(context, 'EDITOR');
  const rows = await context.db.replicate.findMany({
    where: {
      id: { in: items.map(({ unit }) => unit.replicateId) },
      inoculation: { experiment: visible(context) },
    },
    include: { inoculation: true },
  });
  const homes = new Map(rows.map(({ id, inoculation }) => [id, inoculation.experimentId]));
  const groups = groupBy(
    items,
    ({ unit }) => homes.get(unit.replicateId) ?? noSuchUnit(unitId(unit)),
  );
  for (const id of groups.keys()) await editableTrial(context, id);
  return groups;
}

export function replicateIn({ replicates }: Sheet, unit: UnitRef): SheetReplicate {
  const replicate = replicates.find(({ id }) => id === unit.replicateId);
  const hasLeaf =
    unit.leaf === null || replicate?.leaves.some(({ number }) => number === unit.leaf);
  return replicate && hasLeaf ? replicate : noSuchUnit(unitId(unit));
}

/** The client's own clock, without its zone: a day is a day at the bench. */
export function clockOf(timeStamp: string): { date: string; time: string } {
  const [, date, time = '12:00', seconds = ':00'] = TIME_STAMP.exec(timeStamp) ?? [];
  if (!date)
    throw new UserError(`"${timeStamp}" is not a time stamp such as 2027-03-31T14:05:00+01:00.`);
  parseDate(date);
  return { date, time: time + seconds };
}

export function daysRead({ leaves }: SheetReplicate): (number | null)[] {
  return [...new Set(leaves.flatMap(({ cells }) => cells.map(({ dpi }) => dpi)))];
}

/** Counted from the inoculation. With no date for that, the one day on which the replicate was read. */
export function dayOf(
  replicate: SheetReplicate,
  timeStamp: string | null | undefined,
): number | null {
  const { cultivar, date: inoculated } = replicate;
  const date = timeStamp ? clockOf(timeStamp).date : today();
  if (!inoculated) {
    const [only = null, ...more] = daysRead(replicate);
    if (more.length === 0) return only;
    throw new UserError(
      `${cultivar} was read on several days and has no inoculation date. Give the day as additionalInfo.dpi.`,
    );
  }
  const dpi = daysBetween(parseDate(inoculated), parseDate(date));
  if (dpi >= 0 && dpi <= MAX_DPI) return dpi;
  throw new UserError(`${date} does not fit the inoculation of ${cultivar} on ${inoculated}.`);
}
