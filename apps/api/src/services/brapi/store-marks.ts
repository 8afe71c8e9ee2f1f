import { gradeOf } from '#grading';
import { groupBy } from '#statistics';
import type { Grade, Prisma } from '../../generated/prisma/client.ts';
import type { Edit } from '../editing.ts';
import { inOrder } from '../grades.ts';
import { severityFor } from '../review/scores.ts';
import type { Measure } from './ids.ts';
import type { SheetReplicate } from './sheet.ts';

/** One value for a leaf on a day. Null takes an earlier one back. */
export interface Mark {
  replicate: SheetReplicate;
  leaf: number;
  dpi: number | null;
  measure: Measure;
  value: number | null;
}

type Values = Pick<Grade, 'severityPercent' | 'grade' | 'lesionDiameterMm'>;

const WITH_GRADES = { currentGrade: true, measuredGrade: true } as const;
type Graded = Prisma.ObservationGetPayload<{ include: typeof WITH_GRADES }>;

const valuesOf = (grade: Values | null): Values => ({
  severityPercent: grade?.severityPercent ?? null,
  grade: grade?.grade ?? null,
  lesionDiameterMm: grade?.lesionDiameterMm ?? null,
});
const isSame = (a: Values | null, b: Values | null) =>
  JSON.stringify(valuesOf(a)) === JSON.stringify(valuesOf(b));

function marked(
  { currentGrade, measuredGrade }: Graded,
  marks: Mark[],
  limits: readonly number[],
): Values {
  const values = valuesOf(currentGrade);
  // A severity says more than a grade, so it has the last word.
  const rank = ({ measure }: Mark) => Number(measure === 'severity');
  for (const { measure, value } of marks.toSorted((a, b) => rank(a) - rank(b))) {
    if (measure === 'lesion-diameter') {
      values.lesionDiameterMm = value;
      continue;
    }
    const score = measure === 'grade' ? { grade: value } : { severityPercent: value };
    const severity =
      value === null
        ? valuesOf(measuredGrade).severityPercent
        : severityFor(score, limits, values.severityPercent);
    values.severityPercent = severity;
    values.grade = severity === null ? null : gradeOf(severity, limits);
  }
  return values;
}

/** A leaf's number is its row's place, so the rows before it are made too. */
async function leafIdsFor({ db }: Edit, marks: Mark[]): Promise<(mark: Mark) => number> {
  const data = [...groupBy(marks, ({ replicate }) => replicate)].flatMap(([replicate, own]) => {
    const lacking = Math.max(...own.map(({ leaf }) => leaf)) - replicate.leafIds.length;
    return Array.from({ length: lacking }, () => ({ replicateId: replicate.id }));
  });
  const made = groupBy(await db.leaf.createManyAndReturn({ data }), (row) => row.replicateId);
  return ({ replicate, leaf }) =>
    [...replicate.leafIds, ...inOrder(made.get(replicate.id) ?? [])][leaf - 1] ?? 0;
}

/** Each observation with its marks. New ones start as removed, so that a revert removes them. */
async function observationsFor(edit: Edit, marks: Mark[]): Promise<[Graded, Mark[]][]> {
  const { db, experiment } = edit;
  const leafIdOf = await leafIdsFor(edit, marks);
  const cells = [...groupBy(marks, (mark) => `${leafIdOf(mark)} ${mark.dpi}`).values()].map(
    (own) => {
      const [first] = own as [Mark];
      const reading = first.replicate.leaves
        .find(({ number }) => number === first.leaf)
        ?.cells.find(({ dpi }) => dpi === first.dpi)?.reading;
      return {
        own,
        leafId: leafIdOf(first),
        dpi: first.dpi,
        id: reading?.assumed ? undefined : reading?.id,
      };
    },
  );
  const unread = cells.filter(({ id }) => !id);
  const made = await db.observation.createManyAndReturn({
    data: unread.map(({ leafId, dpi }) => ({
      experimentId: experiment.id,
      leafId,
      dpi,
      removed: true,
    })),
    select: { id: true },
  });
  for (const [at, id] of inOrder(made).entries()) Object.assign(unread[at] ?? {}, { id });
  const marksOf = new Map(cells.map(({ id = 0, own }) => [id, own]));
  const rows = await db.observation.findMany({
    where: { id: { in: [...marksOf.keys()] } },
    include: WITH_GRADES,
  });
  return rows.map((row) => [row, marksOf.get(row.id) ?? []]);
}

/** Gives each marked leaf one new grade, in a fixed number of queries. Returns the leaves that changed. */
export async function storeMarks(edit: Edit, marks: Mark[]): Promise<number[]> {
  const { db, user, journal, experiment } = edit;
  const changes = (await observationsFor(edit, marks)).flatMap(([observation, own]) => {
    const { currentGrade, measuredGrade } = observation;
    const values = marked(observation, own, experiment.protocol.gradeLimits);
    if (currentGrade?.source === 'PERSON' && isSame(values, currentGrade)) return [];
    const takenBack = own.every(({ value }) => value === null) && isSame(values, measuredGrade);
    return takenBack && !currentGrade ? [] : { observation, values, takenBack };
  });
  const idsOf = (takenBack: boolean) =>
    changes
      .filter((change) => change.takenBack === takenBack)
      .map(({ observation }) => observation.id);
  await journal.watch('Observation', [...idsOf(true), ...idsOf(false)]);
  const grades = await db.grade.createManyAndReturn({
    data: changes.flatMap(({ observation, values, takenBack }) =>
      takenBack
        ? []
        : {
            ...values,
            observationId: observation.id,
            source: 'PERSON' as const,
            author: user.name,
          },
    ),
    select: { id: true },
  });
  await db.$executeRaw`
    UPDATE "Observation" o SET "currentGradeId" = g.id, "reviewedBy" = g.author, removed = false, version = version + 1
    FROM "Grade" g WHERE g."observationId" = o.id AND g.id = ANY(${inOrder(grades)}::int[])`;
  await db.$executeRaw`
    UPDATE "Observation" SET "currentGradeId" = COALESCE("measuredGradeId", "currentGradeId"), removed = "imageId" IS NULL,
      "reviewedBy" = CASE WHEN "measuredGradeId" = "modelGradeId" THEN NULL ELSE "reviewedBy" END, version = version + 1
    WHERE id = ANY(${idsOf(true)}::int[])`;
  return [...new Set(changes.map(({ observation }) => observation.leafId))];
}
