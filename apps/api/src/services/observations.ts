import { nameKey, type Site } from '#grading';
import { groupBy } from '#statistics';
import { type Shares, sharesOf } from '../analysis/diseases.ts';
import { ledgerOf, type Reading } from '../analysis/ledger.ts';
import { sitesOf } from '../analysis/sites.ts';
import type { Observation, Prisma } from '../generated/prisma/client.ts';
import { visible } from './access.ts';
import type { Context } from './context.ts';
import { cultivarCalled } from './cultivars.ts';
import { trialWhere } from './editing.ts';
import { IN_USE } from './images.ts';

export interface ObservationFilter {
  experimentIds?: number[] | null;
  inoculationIds?: number[] | null;
  imageId?: number | null;
  cultivar?: string | null;
  replicate?: string | null;
  isolate?: string | null;
  dpi?: number | null;
  grade?: number | null;
  flagged?: boolean | null;
  corrected?: boolean | null;
}

/** Leaves that are neither removed nor in a withdrawn photo. */
export const PRESENT = {
  removed: false,
  OR: [{ imageId: null }, { image: IN_USE }],
} satisfies Prisma.ObservationWhereInput;

export function observationsWhere(
  context: Context,
  filter: ObservationFilter,
): Prisma.ObservationWhereInput {
  const {
    experimentIds,
    inoculationIds,
    imageId,
    cultivar,
    replicate,
    isolate,
    dpi,
    grade,
    flagged,
  } = filter;
  const conditions: (Prisma.ObservationWhereInput | false)[] = [
    { experiment: visible(context) },
    imageId == null ? PRESENT : { imageId, removed: false },
    experimentIds != null && { experimentId: { in: experimentIds } },
    inoculationIds != null && { leaf: { replicate: { inoculationId: { in: inoculationIds } } } },
    cultivar != null && { leaf: { replicate: { cultivar: cultivarCalled(cultivar) } } },
    replicate != null && { leaf: { replicate: { block: replicate } } },
    isolate != null && {
      leaf: { replicate: { inoculation: { isolate: { key: nameKey(isolate) } } } },
    },
    dpi != null && { dpi },
    grade != null && { currentGrade: { grade } },
    flagged != null && { modelGrade: { flags: { isEmpty: !flagged } } },
    filter.corrected != null && { currentGrade: { source: filter.corrected ? 'PERSON' : 'MODEL' } },
  ];
  return { AND: conditions.filter((condition) => condition !== false) };
}

/** For each experiment, the days that have leaves, in order. Null is a day that was not given. */
export async function daysOf(
  { db }: Context,
  ids: readonly number[],
): Promise<(number | null)[][]> {
  // Prisma's form of this joins the photos of all experiments.
  const days = await db.$queryRaw<{ experimentId: number; dpi: number | null }[]>`
    SELECT DISTINCT "experimentId", dpi FROM "Observation" o
    WHERE "experimentId" = ANY(${ids}::int[]) AND NOT removed AND NOT EXISTS (
      SELECT FROM "Image" i
      WHERE i.id = o."imageId" AND i."experimentId" = ANY(${ids}::int[]) AND "withdrawnAt" IS NOT NULL)
    ORDER BY dpi`;
  return ids.map((id) => days.filter((day) => day.experimentId === id).map(({ dpi }) => dpi));
}

export type Neighbours = Record<'previous' | 'next' | 'nextFlagged', number | null>;

export async function neighboursOf(
  { db }: Context,
  observations: readonly Pick<Observation, 'id'>[],
): Promise<Neighbours[]> {
  return db.$queryRaw<Neighbours[]>`
    WITH present AS NOT MATERIALIZED (
      SELECT o.id, o."experimentId", o."modelGradeId" FROM "Observation" o LEFT JOIN "Image" i ON i.id = o."imageId"
      WHERE NOT o.removed AND i."withdrawnAt" IS NULL)
    SELECT
      (SELECT id FROM present p WHERE p."experimentId" = o."experimentId" AND p.id < o.id ORDER BY id DESC LIMIT 1) AS previous,
      (SELECT id FROM present p WHERE p."experimentId" = o."experimentId" AND p.id > o.id ORDER BY id LIMIT 1) AS next,
      (SELECT p.id FROM present p JOIN "Grade" g ON g.id = p."modelGradeId"
       WHERE p."experimentId" = o."experimentId" AND p.id > o.id AND g.flags <> '{}' ORDER BY p.id LIMIT 1) AS "nextFlagged"
    FROM unnest(${observations.map(({ id }) => id)}::int[]) WITH ORDINALITY asked(id, place)
    JOIN "Observation" o USING (id) ORDER BY place`;
}

export type Standing = Pick<Reading, 'exclusion' | 'thrownOut'> & {
  sites?: Site[];
  shares?: Shares;
};

/** How results take each observation. The caller has checked that they may be seen. */
export async function standingsOf(
  { db }: Context,
  observations: readonly Observation[],
): Promise<Standing[]> {
  const standings = new Map<number, Standing>();
  for (const [id, own] of groupBy(observations, ({ experimentId }) => experimentId)) {
    const leaves = await db.leaf.findMany({
      where: { id: { in: own.map(({ leafId }) => leafId) } },
      distinct: 'replicateId',
    });
    const ledger = await ledgerOf(
      db,
      await trialWhere(db, { id }),
      leaves.map(({ replicateId }) => replicateId),
    );
    const sites = sitesOf(ledger);
    for (const reading of ledger.readings) {
      if (!reading.assumed)
        standings.set(reading.id, {
          ...reading,
          sites: sites.get(reading),
          shares: sharesOf(reading),
        });
    }
  }
  return observations.map(({ id }) => standings.get(id) ?? {});
}
