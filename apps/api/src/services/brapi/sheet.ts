import { groupBy } from '#statistics';
import { type Ledger, ledgerOf, type Reading, type Unit } from '../../analysis/ledger.ts';
import { isCounted } from '../../analysis/rulings.ts';
import { lesionValues, sitesOf } from '../../analysis/sites.ts';
import type { Transaction } from '../../db/database.ts';
import type { PostedScore } from '../../generated/prisma/client.ts';
import type { Context } from '../context.ts';
import { type Trial, trialById } from '../editing.ts';
import { type Measure, observationId } from './ids.ts';

/** A leaf on one day, read or only planned. */
export interface Cell {
  dpi: number | null;
  status: 'counted' | 'thrown out' | 'excluded' | 'missing';
  reading?: Reading;
  /** As they were read, also where the leaf is excluded. */
  values: Record<Measure, number | null>;
  graded?: { at: Date; by: string | null };
}

export interface SheetLeaf {
  /** Its place among all the leaves that its replicate has ever had, which never changes. */
  number: number;
  cells: Cell[];
}

export interface SheetReplicate extends Unit {
  cultivarId: number;
  labelCode: string | null;
  /** Every leaf's id, by its number less one. */
  leafIds: number[];
  /** Those that have readings, and as many more as the plan expects. */
  leaves: SheetLeaf[];
}

/** An experiment as a score sheet. */
export interface Sheet {
  experiment: Trial;
  replicates: SheetReplicate[];
  /** By key, oldest first. */
  posted: Map<string, PostedScore>;
}

const NO_VALUES = { severity: null, grade: null, 'lesion-diameter': null };

export const cellIdOf = (posted: Omit<PostedScore, 'id' | 'remarks'>): string =>
  observationId({ ...posted, measure: posted.measure as Measure });

async function cellsByLeaf(db: Transaction, ledger: Ledger): Promise<Map<number, Cell[]>> {
  const readings = ledger.readings.filter(({ otherSide }) => !otherSide);
  const counted = readings.filter(isCounted);
  const sizes = lesionValues(counted, sitesOf(ledger), 'lesion-diameter');
  const diameters = new Map(counted.map((reading, at) => [reading, sizes[at]]));
  const grades = await db.$queryRaw<{ id: number; at: Date; by: string | null }[]>`
    SELECT o.id, g."createdAt" AS at, g.author AS by FROM "Observation" o JOIN "Grade" g ON g.id = o."currentGradeId"
    WHERE o.id = ANY(${readings.map(({ id }) => id)}::int[])`;
  const graded = new Map(grades.map((grade) => [grade.id, grade]));
  const cellOf = (reading: Reading): Cell => {
    const { id, dpi, severity, grade, diameterMm, exclusion, thrownOut } = reading;
    return {
      dpi,
      reading,
      status: exclusion ? 'excluded' : thrownOut ? 'thrown out' : 'counted',
      values: { severity, grade, 'lesion-diameter': diameterMm ?? diameters.get(reading) ?? null },
      graded: graded.get(id),
    };
  };
  return new Map(
    [...groupBy(readings, ({ leafId }) => leafId)].map(([id, own]) => [id, own.map(cellOf)]),
  );
}

function leavesOf(
  { experiment, leavesOut }: Ledger,
  unit: Unit,
  leafIds: number[],
  read: Map<number, Cell[]>,
): SheetLeaf[] {
  const days = unit.planned ? (experiment.plan?.days ?? []) : [];
  const expected = unit.planned ? (unit.leavesExpected ?? 0) : 0;
  let unseen = expected - leafIds.filter((id) => read.has(id)).length;
  const leaves: SheetLeaf[] = [];
  for (let number = 1; number <= leafIds.length || unseen > 0; number++) {
    const id = leafIds[number - 1] ?? 0;
    const own = read.get(id) ?? [];
    if (own.length === 0 && unseen-- <= 0) continue;
    const unread = days
      .filter((day) => !own.some(({ dpi }) => dpi === day))
      .map(
        (dpi): Cell => ({
          dpi,
          status: leavesOut(unit.id, dpi).includes(id) ? 'excluded' : 'missing',
          values: NO_VALUES,
        }),
      );
    leaves.push({ number, cells: [...own, ...unread].sort((a, b) => (a.dpi ?? 0) - (b.dpi ?? 0)) });
  }
  return leaves;
}

/** The whole experiment, or only some replicates. The caller has checked that it may be seen. */
export async function readSheet(
  db: Transaction,
  experiment: Trial,
  replicateIds?: number[],
): Promise<Sheet> {
  const ledger = await ledgerOf(db, experiment, replicateIds);
  const ids = ledger.units.map(({ id }) => id);
  const rows = await db.$queryRaw<
    Pick<SheetReplicate, 'id' | 'cultivarId' | 'labelCode' | 'leafIds'>[]
  >`
    SELECT id, "cultivarId", "labelCode", ARRAY(SELECT id FROM "Leaf" WHERE "replicateId" = r.id ORDER BY id) AS "leafIds"
    FROM "Replicate" r WHERE id = ANY(${ids}::int[])`;
  const rowOf = new Map(rows.map((row) => [row.id, row]));
  const read = await cellsByLeaf(db, ledger);
  const replicates = ledger.units.flatMap((unit) => {
    const row = rowOf.get(unit.id);
    const leaves = leavesOf(ledger, unit, row?.leafIds ?? [], read);
    return row && leaves.length ? { ...unit, ...row, leaves } : [];
  });
  const posted = await db.postedScore.findMany({
    where: {
      replicate: { inoculation: { experimentId: experiment.id } },
      replicateId: replicateIds && { in: replicateIds },
    },
    orderBy: { id: 'asc' },
  });
  return { experiment, replicates, posted: new Map(posted.map((own) => [own.key, own])) };
}

/** Field Book asks for all of a list's pages at once, and they share one reading. */
export async function sheetOf(context: Context, id: number): Promise<Sheet> {
  const experiment = await trialById(context, id);
  return context.memory.recall(
    [experiment],
    ['sheet'],
    () => readSheet(context.db, experiment),
    ({ replicates }) =>
      replicates.flatMap(({ leaves }) => leaves).flatMap(({ cells }) => cells).length,
  );
}
