import {
  type Box,
  gradeOf,
  type LeafMask,
  type Protocol,
  packCells,
  severityPercent,
  unpackCells,
} from '#grading';
import type { MeasuredLeaf, MeasuredMask } from '#inference';
import type { Transaction } from '../db/database.ts';
import type { Mask, Prisma } from '../generated/prisma/client.ts';

/** A mask with its measures, and with what only a model gives where it is a model's. */
export type Measurement = MeasuredMask &
  Partial<Pick<MeasuredLeaf, 'uncertainty' | 'diagnosis' | 'flags'>>;

export type Source =
  { source: 'MODEL'; modelSha256: string } | { source: 'PERSON'; author: string; painted: boolean };

export function maskOf({ window, width, height, cells, diseases }: Mask): LeafMask {
  return { window: window as unknown as Box, width, height, diseases, cells: unpackCells(cells) };
}

function gradeRow(
  leaf: Measurement,
  protocol: Protocol,
): Omit<Prisma.GradeCreateManyInput, 'observationId' | 'source'> {
  const { leafPixels, lesionPixels, uncertainty, flags } = leaf;
  const severity = severityPercent(lesionPixels, leafPixels);
  return {
    severityPercent: severity,
    grade: gradeOf(severity, protocol.gradeLimits),
    leafPixels,
    lesionPixels,
    uncertainty,
    flags,
    box: { ...leaf.box },
    shape: { ...leaf.shape },
    pixelsByDisease: leaf.pixelsByDisease,
    lesions: leaf.lesions.map((lesion) => ({ ...lesion })),
    diagnosis: leaf.diagnosis?.name,
    confidence: leaf.diagnosis?.confidence,
  };
}

/** The ids of rows just made, in the order of their making. */
export function inOrder(rows: { id: number }[]): number[] {
  return rows.map(({ id }) => id).sort((a, b) => a - b);
}

/**
 * Adds a grade and its mask to each observation, and makes it the current one. A model's grade does
 * not displace what a person has corrected or accepted.
 */
export async function addGrades(
  db: Transaction,
  protocol: Protocol,
  source: Source,
  leaves: [observationId: number, leaf: Measurement][],
): Promise<void> {
  const ids = inOrder(
    await db.grade.createManyAndReturn({
      data: leaves.map(([observationId, leaf]) => ({
        ...gradeRow(leaf, protocol),
        ...source,
        observationId,
      })),
      select: { id: true },
    }),
  );
  await db.mask.createMany({
    data: leaves.map(([, { mask }], index) => ({
      ...mask,
      gradeId: ids[index] as number,
      window: { ...mask.window },
      cells: packCells(mask.cells),
    })),
  });
  await db.$executeRaw`
    UPDATE "Observation" o SET
      "modelGradeId" = CASE WHEN g.source = 'MODEL' THEN g.id ELSE o."modelGradeId" END,
      "currentGradeId" = CASE WHEN g.source = 'PERSON' OR o."reviewedBy" IS NULL THEN g.id ELSE o."currentGradeId" END,
      "measuredGradeId" = CASE WHEN g.source = 'PERSON' OR o."reviewedBy" IS NULL THEN g.id ELSE o."measuredGradeId" END
    FROM "Grade" g WHERE g."observationId" = o.id AND g.id = ANY(${ids}::int[])`;
}
