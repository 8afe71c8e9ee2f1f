import { areaInMm2, equivalentDiameter, type Trait } from '#grading';
import type { Db } from '../db/database.ts';

/** One observation's current grade, with what it belongs to. */
export interface Reading {
  id: number;
  inoculationId: number;
  replicateId: number;
  leafId: number;
  cultivar: string;
  block: string;
  dpi: number | null;
  excluded: boolean;
  severity: number;
  /** The rest is the model's, also where a person has corrected the severity. */
  leafPixels: number | null;
  largestLesionPixels: number | null;
  pixelsPerMm: number | null;
  /** Null where the severity is a person's. */
  modelVersion: string | null;
}

/** The embedded database answers one query at a time, so others get a turn between pages. */
const PAGE = 2000;

export async function readingsOf(db: Db, experimentIds: number[]): Promise<Reading[]> {
  const pages: Reading[][] = [];
  for (const experimentId of new Set(experimentIds)) {
    let last: number | null = 0;
    while (last !== null) {
      const page = await pageOfReadings(db, experimentId, last);
      pages.push(page.readings);
      last = page.last;
    }
  }
  return pages.flat();
}

/** As one JSON value, which the driver reads several times faster than separate rows. */
async function pageOfReadings(
  db: Db,
  experimentId: number,
  after: number,
): Promise<{ readings: Reading[]; last: number | null }> {
  const [page] = await db.$queryRaw<{ readings: string | null; last: number | null }[]>`
    WITH o AS MATERIALIZED (
      SELECT * FROM "Observation" WHERE "experimentId" = ${experimentId} AND id > ${after}
      ORDER BY id LIMIT ${PAGE})
    SELECT json_agg(reading)::text AS readings, (SELECT max(id) FROM o) AS last FROM (
      SELECT o.id, r."inoculationId", l."replicateId", o."leafId", c.name AS cultivar, r.block, o.dpi,
             o.exclusion IS NOT NULL AS excluded, g."severityPercent" AS severity,
             COALESCE(g."leafPixels", m."leafPixels") AS "leafPixels",
             (COALESCE(g.lesions, m.lesions) -> 0 ->> 'pixels')::int AS "largestLesionPixels",
             i."pixelsPerMm", left(g."modelSha256", 12) AS "modelVersion"
      FROM o
      JOIN "Grade" g ON g.id = o."currentGradeId"
      JOIN "Leaf" l ON l.id = o."leafId"
      JOIN "Replicate" r ON r.id = l."replicateId"
      JOIN "Cultivar" c ON c.id = r."cultivarId"
      LEFT JOIN "Image" i ON i.id = o."imageId"
      LEFT JOIN LATERAL (
        SELECT "leafPixels", lesions FROM "Grade"
        WHERE g.source = 'PERSON' AND "observationId" = o.id AND source = 'MODEL'
        ORDER BY id DESC LIMIT 1) m ON true
      WHERE i."withdrawnAt" IS NULL
      ORDER BY o.id) reading`;
  return { readings: JSON.parse(page?.readings ?? '[]'), last: page?.last ?? null };
}

/** A dead spot no wider than the droplet is a resistant response, not a spreading lesion. */
export const SPREADING_ABOVE_MM = 5;

const LESION_TRAITS: readonly Trait[] = ['lesion-diameter', 'growth-rate', 'infection-efficiency'];

export function isLesionTrait(key: string): boolean {
  return LESION_TRAITS.some((trait) => trait === key);
}

function lesionDiameterMm({
  leafPixels,
  largestLesionPixels,
  pixelsPerMm,
}: Reading): number | null {
  const area = leafPixels === null ? null : areaInMm2(largestLesionPixels ?? 0, pixelsPerMm);
  return area && equivalentDiameter(area);
}

/** Each reading's value of a trait that is taken from its largest lesion; null without a scale. */
export function lesionValues(readings: Reading[], trait: Trait): (number | null)[] {
  const diameters = readings.map(lesionDiameterMm);
  if (trait === 'growth-rate') return diameters;
  const spreads = (diameter: number | null | undefined) => (diameter ?? 0) > SPREADING_ABOVE_MM;
  if (trait === 'infection-efficiency')
    return diameters.map((d) => (d === null ? null : spreads(d) ? 100 : 0));
  // A replicate with no spreading lesion counts as 0 mm, or the most resistant would drop out.
  const unitOf = ({ replicateId, dpi }: Reading) => `${replicateId}/${dpi}`;
  const infected = new Set(readings.filter((_, index) => spreads(diameters[index])).map(unitOf));
  return readings.map((reading, index) => {
    const diameter = diameters[index] ?? null;
    if (diameter === null || spreads(diameter)) return diameter;
    return infected.has(unitOf(reading)) ? null : 0;
  });
}
