import { UserError } from '#grading';
import { daysBetween, formatDate, parseDate } from '../dates.ts';
import type { Edit } from '../editing.ts';

/** The days of photos that have theirs from the camera's clock move, and the exclusions of their leaves too. */
async function shiftDays({ db }: Edit, inoculationIds: number[], by: number): Promise<void> {
  const moved = await db.$queryRaw<{ id: number; path: string; dpi: number }[]>`
    UPDATE "Image" SET dpi = dpi + ${by}, hints = hints - 'dpi'
    WHERE "takenAt" IS NOT NULL AND dpi IS NOT NULL AND choice -> 'dpi' IS NULL
      AND "replicateIds"[1] IN (SELECT id FROM "Replicate" WHERE "inoculationId" = ANY(${inoculationIds}::int[]))
    RETURNING id, path, dpi`;
  const early = moved.find(({ dpi }) => dpi < 0);
  if (early) throw new UserError(`${early.path} was taken before the new date of inoculation.`);
  const ids = moved.map(({ id }) => id);
  await db.$executeRaw`UPDATE "Observation" SET dpi = dpi + ${by}, version = version + 1 WHERE "imageId" = ANY(${ids}::int[])`;
  await db.$executeRaw`
    UPDATE "Exclusion" SET "fromDpi" = "fromDpi" + ${by}, "toDpi" = "toDpi" + ${by}
    WHERE "observationId" IN (SELECT id FROM "Observation" WHERE "imageId" = ANY(${ids}::int[]))`;
  const [clash] = await db.$queryRaw<{ moved: string; fixed: string; dpi: number }[]>`
    SELECT a.path AS moved, b.path AS fixed, a.dpi FROM "Image" a
    JOIN "Image" b ON b."replicateIds" && a."replicateIds" AND b.dpi = a.dpi AND b.side IS NOT DISTINCT FROM a.side
    WHERE a.id = ANY(${ids}::int[]) AND b.id <> ALL(${ids}::int[]) AND a."withdrawnAt" IS NULL AND b."withdrawnAt" IS NULL LIMIT 1`;
  if (clash)
    throw new UserError(
      `The new date would put ${clash.moved} on day ${clash.dpi}, which was given by hand to ${clash.fixed}, of the same replicate. Change the day on that photo's page first.`,
    );
}

/** Gives each planned batch its date. */
export async function redate(edit: Edit, dates: string[]): Promise<void> {
  const { db, experiment } = edit;
  const planned = await db.inoculation.findMany({
    where: { experimentId: experiment.id, plannedBatch: { not: null } },
  });
  const shifts = new Map<number, number[]>();
  for (const { id, plannedBatch, date } of planned) {
    const wanted = dates[(plannedBatch ?? 0) - 1];
    if (!wanted || !date || wanted === formatDate(date)) continue;
    await db.inoculation.update({ where: { id }, data: { date: parseDate(wanted) } });
    const by = daysBetween(parseDate(wanted), date);
    shifts.set(by, [...(shifts.get(by) ?? []), id]);
  }
  for (const [by, ids] of shifts) await shiftDays(edit, ids, by);
}
