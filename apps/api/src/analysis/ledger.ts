import type { PixelsByDisease } from '#grading';
import {
  type Box,
  coversDay,
  type ExclusionReason,
  type Flag,
  MAX_DROPLETS,
  middleOf,
  type Perspective,
  type ScoredSite,
  scaleAt,
} from '#grading';
import type { Lesion } from '#inference';
import { groupBy } from '#statistics';
import { rowsOf } from '../db/bulk.ts';
import type { Transaction } from '../db/database.ts';
import { type LeafSide, Prisma } from '../generated/prisma/client.ts';
import type { Trial } from '../services/editing.ts';
import {
  applyRulings,
  type DayRead,
  markOtherSides,
  markUninoculated,
  type Ruling,
} from './rulings.ts';

export const UNDATED = 'Undated';

/** A replicate, with its names. */
export interface Unit {
  id: number;
  inoculationId: number;
  cultivar: string;
  block: string;
  isolate: string | null;
  mock: boolean;
  date: string | null;
  /** Its batch's name within the experiment: one that was given, or the date, or "Undated". */
  trial: string;
  planned: boolean;
  leavesExpected: number | null;
}

/** A leaf on one day, as results take it. */
export interface Reading {
  /** The observation's. Where the reading is `assumed`, that of the leaf's last. */
  id: number;
  unit: Unit;
  leafId: number;
  imageId: number | null;
  dpi: number | null;
  side: LeafSide | null;
  severity: number | null;
  grade: number | null;
  /** Null where the severity is a person's. */
  modelVersion: string | null;
  reviewed: boolean;
  leafPixels: number | null;
  /** Of its largest lesions, in order. */
  lesionPixels: number[] | null;
  /** Absent unless the experiment measures diseases separately. */
  pixelsByDisease?: PixelsByDisease | null;
  /** At the leaf's middle. */
  pixelsPerMm: number | null;
  /** Measured with calipers. */
  diameterMm: number | null;
  scoredSites: ScoredSite[] | null;
  uncertainty: number | null;
  flags: Flag[];
  /** Why it does not count. */
  exclusion?: { reason: ExclusionReason; note: string | null; byPerson: boolean };
  /** It was thrown out as fully blighted, so its severity is 100. */
  thrownOut?: boolean;
  /** A thrown-out leaf on a day without an observation of it. */
  assumed?: boolean;
  /** Its replicate was also photographed that day from the protocol's side, which is what counts. */
  otherSide?: boolean;
  provenance?: Provenance;
}

/** Where a reading came from, whatever has been ruled since. Only tables of rows ask for it. */
export interface Provenance {
  leafName: string | null;
  importId: number | null;
  photo: string | null;
  position: number | null;
  takenAt: string | null;
  reviewedBy: string | null;
  person: { severity: number | null; grade: number | null; author: string | null } | null;
  model: {
    severity: number;
    grade: number;
    sha256: string;
    diagnosis: string | null;
    confidence: number | null;
    uncertainty: number | null;
    flags: Flag[] | null;
  } | null;
  lesionPixels: number | null;
  pixelsByDisease: Record<string, number> | null;
  lesionCount: number | null;
  lesions: Lesion[] | null;
}

export type Detail = 'provenance' | 'lesions';

/** What an experiment has, with people's rulings applied. Every number and row comes from here. */
export interface Ledger {
  experiment: Trial;
  units: Unit[];
  readings: Reading[];
  rulings: Ruling[];
  /** The leaves of a replicate that are excluded or thrown out on a day, seen or not. */
  leavesOut(replicateId: number, dpi: number | null): number[];
}

/** The day on which controls are judged: the protocol's, unless the plan leaves it out. */
export function controlDayOf({ protocol, plan }: Trial): number | null {
  const usual = protocol.assay.dpi;
  return !plan || (usual !== null && plan.days.includes(usual))
    ? usual
    : (plan.days.at(-1) ?? null);
}

/** The embedded database answers one query at a time, so others get a turn between pages. */
const PAGE = 2500;

type Stored = Omit<Reading, 'unit'> & {
  replicateId: number;
  absent: boolean;
  perspective: Perspective | null;
  box: Box | null;
};

const provenanceOf = (detail: Detail) => Prisma.sql`, json_build_object(
  'leafName', l.name, 'importId', o."importId", 'photo', i.path, 'position', o.position, 'takenAt', i."takenAt",
  'reviewedBy', o."reviewedBy", 'lesionPixels', m."lesionPixels", 'pixelsByDisease', m."pixelsByDisease",
  'lesionCount', jsonb_array_length(m.lesions), 'lesions', CASE WHEN ${detail === 'lesions'} THEN m.lesions END,
  'person', CASE WHEN g.source = 'PERSON'
    THEN json_build_object('severity', g."severityPercent", 'grade', g.grade, 'author', g.author) END,
  'model', (SELECT json_build_object('severity', "severityPercent", 'grade', grade, 'sha256', "modelSha256",
      'diagnosis', diagnosis, 'confidence', confidence, 'uncertainty', uncertainty, 'flags', flags)
    FROM "Grade" WHERE id = o."modelGradeId")) AS provenance`;

function pageOfReadings(
  db: Transaction,
  { id: experimentId, diseases }: Trial,
  only: Prisma.Sql,
  after: number,
  detail: Detail | undefined,
): Promise<Stored[]> {
  return rowsOf(
    db,
    Prisma.sql`
    SELECT o.id, l."replicateId", o."leafId", o."imageId", o.dpi, i.side, i."pixelsPerMm", i.perspective,
           CASE WHEN i.perspective IS NOT NULL THEN m.box END AS box,
           o.removed OR i."withdrawnAt" IS NOT NULL AS absent, o."reviewedBy" IS NOT NULL AS reviewed,
           o.sites AS "scoredSites", g."severityPercent" AS severity, g.grade, g."lesionDiameterMm" AS "diameterMm",
           left(g."modelSha256", 12) AS "modelVersion", g.uncertainty, COALESCE(g.flags, '{}') AS flags, m."leafPixels",
           jsonb_path_query_array(m.lesions, ${`$[0 to ${MAX_DROPLETS - 1}].pixels`}::jsonpath) AS "lesionPixels"
           ${diseases.length ? Prisma.sql`, m."pixelsByDisease"` : Prisma.empty}
           ${detail ? provenanceOf(detail) : Prisma.empty}
    FROM (SELECT * FROM "Observation" WHERE "experimentId" = ${experimentId} AND id > ${after} ${only} ORDER BY id LIMIT ${PAGE}) o
    JOIN "Leaf" l ON l.id = o."leafId"
    LEFT JOIN "Grade" g ON g.id = o."currentGradeId"
    LEFT JOIN "Grade" m ON m.id = o."measuredGradeId"
    LEFT JOIN "Image" i ON i.id = o."imageId"
    ORDER BY o.id`,
  );
}

const among = (replicateIds?: number[]) =>
  replicateIds ? Prisma.sql`AND r.id = ANY(${replicateIds}::int[])` : Prisma.empty;

export function unitsOf(
  db: Transaction,
  experimentId: number,
  replicateIds?: number[],
): Promise<Unit[]> {
  return rowsOf(
    db,
    Prisma.sql`
    SELECT r.id, r."inoculationId", c.name AS cultivar, r.block, s.name AS isolate, COALESCE(s.mock, false) AS mock,
           n.date, COALESCE(n."batchName", to_char(n.date, 'YYYY-MM-DD'), ${UNDATED}) AS trial, r.planned, r."leavesExpected"
    FROM "Inoculation" n JOIN "Replicate" r ON r."inoculationId" = n.id JOIN "Cultivar" c ON c.id = r."cultivarId"
    LEFT JOIN "Isolate" s ON s.id = n."isolateId"
    WHERE n."experimentId" = ${experimentId} ${among(replicateIds)} ORDER BY n.id, r.position, r.id`,
  );
}

/** Asked of the whole experiment, so that a ledger of some replicates agrees with the full one. */
function daysRead(db: Transaction, experimentId: number): Promise<DayRead[]> {
  return rowsOf(
    db,
    Prisma.sql`
    SELECT DISTINCT r."inoculationId", o.dpi FROM "Observation" o JOIN "Leaf" l ON l.id = o."leafId"
    JOIN "Replicate" r ON r.id = l."replicateId" LEFT JOIN "Image" i ON i.id = o."imageId"
    WHERE o."experimentId" = ${experimentId} AND NOT o.removed AND i."withdrawnAt" IS NULL AND o.dpi IS NOT NULL ORDER BY o.dpi`,
  );
}

/** The whole experiment, or only some replicates. The caller has checked that it may be seen. */
export async function ledgerOf(
  db: Transaction,
  experiment: Trial,
  replicateIds?: number[],
  detail?: Detail,
): Promise<Ledger> {
  const chosen = among(replicateIds);
  const only = replicateIds
    ? Prisma.sql`AND "leafId" IN (SELECT id FROM "Leaf" WHERE "replicateId" = ANY(${replicateIds}::int[]))`
    : Prisma.empty;
  const pageAfter = (id = 0) => pageOfReadings(db, experiment, only, id, detail);
  const pages = [await pageAfter()];
  while (pages.at(-1)?.length === PAGE) pages.push(await pageAfter(pages.at(-1)?.at(-1)?.id));
  // After the readings, so that a replicate which is made meanwhile is not missed.
  const units = await unitsOf(db, experiment.id, replicateIds);
  const rulings = await rowsOf<Ruling>(
    db,
    Prisma.sql`
    SELECT e."leafId", r.id AS "replicateId", e.reason, e.note, e."fromDpi", e."toDpi"
    FROM "Exclusion" e JOIN "Leaf" l ON l.id = e."leafId" JOIN "Replicate" r ON r.id = l."replicateId"
    JOIN "Inoculation" n ON n.id = r."inoculationId" WHERE n."experimentId" = ${experiment.id} ${chosen} ORDER BY e.id`,
  );

  const unitOf = new Map(units.map((unit) => [unit.id, unit]));
  const present = pages.flat().filter(({ absent }) => !absent);
  const stored = present.map(
    (row): Reading =>
      Object.assign(row, {
        unit: unitOf.get(row.replicateId) as Unit,
        pixelsPerMm: row.box ? scaleAt(row, middleOf(row.box)) : row.pixelsPerMm,
      }),
  );
  markOtherSides(experiment, stored);
  const thrownOut = rulings.some(({ reason }) => reason === 'fully-blighted');
  const days = thrownOut ? await daysRead(db, experiment.id) : [];
  const readings = applyRulings(stored, rulings, days, experiment.protocol.gradeLimits.length - 1);
  if (experiment.protocol.unit === 'leaflet') markUninoculated(readings);
  const known = new Set(rulings.length ? stored.map(({ leafId }) => leafId) : []);
  const rulingsIn = groupBy(
    rulings.filter(({ leafId }) => known.has(leafId)),
    ({ replicateId }) => replicateId,
  );
  return {
    experiment,
    units,
    readings,
    rulings,
    leavesOut: (replicateId, dpi) => [
      ...new Set(
        rulingsIn
          .get(replicateId)
          ?.filter((ruling) => coversDay(ruling, dpi))
          .map(({ leafId }) => leafId),
      ),
    ],
  };
}
