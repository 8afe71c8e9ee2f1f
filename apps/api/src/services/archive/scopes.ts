import { Prisma } from '../../generated/prisma/client.ts';
import type { TableName } from './format.ts';

const { sql } = Prisma;

/** The tables that have an `experimentId`. */
export const OWNED: readonly TableName[] = [
  'Entry',
  'Inoculation',
  'Image',
  'ScoreImport',
  'Observation',
  'Change',
  'Validation',
  'Snapshot',
];

export const keyColumn = (table: TableName): Prisma.Sql =>
  table === 'Mask' ? sql`"gradeId"` : sql`id`;

/** For each table, the condition that its rows of one experiment meet. */
export function scopesOf(experimentId: number): Record<TableName, Prisma.Sql> {
  const own = sql`"experimentId" = ${experimentId}`;
  const inoculated = sql`"inoculationId" IN (SELECT id FROM "Inoculation" WHERE ${own})`;
  const published = sql`${own} AND ("importId" IS NULL OR "importId" NOT IN (
    SELECT id FROM "ScoreImport" WHERE state = 'STAGING'))`;
  const observed = sql`"observationId" IN (SELECT id FROM "Observation" WHERE ${published})`;
  return {
    Cultivar: sql`id IN (SELECT "cultivarId" FROM "Entry" WHERE ${own}
      UNION SELECT "cultivarId" FROM "Replicate" WHERE ${inoculated})`,
    Isolate: sql`id IN (SELECT "isolateId" FROM "Inoculation" WHERE ${own})`,
    Entry: own,
    Inoculation: own,
    Replicate: inoculated,
    Image: own,
    ScoreImport: sql`${own} AND state <> 'STAGING'`,
    Leaf: sql`"replicateId" IN (SELECT id FROM "Replicate" WHERE ${inoculated})`,
    Observation: published,
    Grade: observed,
    Mask: sql`"gradeId" IN (SELECT id FROM "Grade" WHERE ${observed})`,
    Exclusion: observed,
    Change: own,
    Validation: own,
    ValidationScore: sql`"validationId" IN (SELECT id FROM "Validation" WHERE ${own})`,
    Snapshot: own,
    SnapshotPage: sql`"snapshotId" IN (SELECT id FROM "Snapshot" WHERE ${own})`,
  };
}
