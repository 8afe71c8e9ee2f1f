import { gradeOf } from '#grading';
import { groupBy } from '#statistics';
import { chunksOf, insertRows, reserveIds } from '../../db/bulk.ts';
import type { Db } from '../../db/database.ts';
import type { ScoreImport } from '../../generated/prisma/client.ts';
import type { Context } from '../context.ts';
import { cultivarsFor } from '../cultivars.ts';
import { parseDate } from '../dates.ts';
import { type Edit, editing, takeTurn } from '../editing.ts';
import { isolateFor } from '../replicates.ts';
import type { LeafPlace } from './match.ts';
import type { ReplicatePlan } from './plan.ts';
import { isBlank, type Score } from './read.ts';

const BATCH = 2000;

async function addInoculation(
  { db, experiment }: Edit,
  { batch, date, isolate }: ReplicatePlan,
): Promise<number> {
  const data = {
    experimentId: experiment.id,
    batchName: batch === date ? null : batch,
    date: date ? parseDate(date) : null,
    isolateId: isolate ? (await isolateFor(db, isolate)).id : null,
  };
  const found = await db.inoculation.findFirst({ where: data });
  return (found ?? (await db.inoculation.create({ data }))).id;
}

async function addReplicates(edit: Edit, fresh: ReplicatePlan[]): Promise<void> {
  const { db } = edit;
  const homeless = fresh.filter(({ inoculationId }) => inoculationId === null);
  for (const same of groupBy(homeless, ({ batch, isolate }) => `${batch}\0${isolate}`).values()) {
    const inoculationId = await addInoculation(edit, same[0] as ReplicatePlan);
    for (const replicate of same) replicate.inoculationId = inoculationId;
  }
  const names = [...new Set(fresh.map(({ cultivar }) => cultivar))];
  const cultivars = new Map((await cultivarsFor(db, names)).map(({ id }, at) => [names[at], id]));
  const ids = await reserveIds(db, 'Replicate', fresh.length);
  await insertRows(db, {
    Replicate: fresh.map((replicate, at) => {
      const { inoculationId, cultivar, block } = replicate;
      replicate.replicateId = ids[at] ?? null;
      return { id: ids[at], inoculationId, cultivarId: cultivars.get(cultivar), block };
    }),
  });
}

interface Addition {
  score: Score;
  leaf: LeafPlace;
  replicateId: number | null;
}

async function addScores(
  { db, experiment }: Edit,
  { id: importId, author, fileName }: ScoreImport,
  additions: Addition[],
): Promise<void> {
  const fresh = [
    ...new Map(additions.filter(({ leaf }) => !leaf.id).map((a) => [a.leaf, a])).values(),
  ];
  const leafIds = await reserveIds(db, 'Leaf', fresh.length);
  for (const [at, { leaf }] of fresh.entries()) leaf.id = leafIds[at] ?? null;
  const ids = await reserveIds(db, 'Observation', additions.length);
  const gradeIds = await reserveIds(db, 'Grade', additions.length);
  const rows = additions.map(({ score, leaf }, at) => ({
    ...score,
    leafId: leaf.id,
    observationId: ids[at],
    gradeId: isBlank(score) ? null : gradeIds[at],
  }));
  await insertRows(db, {
    Leaf: fresh.map(({ leaf, replicateId }) => ({ ...leaf, replicateId })),
    Observation: rows.map(({ observationId, leafId, dpi, gradeId }) => ({
      id: observationId,
      experimentId: experiment.id,
      leafId,
      dpi,
      currentGradeId: gradeId,
      importId,
      removed: true,
    })),
    Grade: rows
      .filter(({ gradeId }) => gradeId)
      .map(({ gradeId, observationId, severity, grade, diameterMm }) => ({
        id: gradeId,
        observationId,
        source: 'PERSON',
        author,
        severityPercent: severity,
        grade: severity === null ? grade : gradeOf(severity, experiment.protocol.gradeLimits),
        lesionDiameterMm: diameterMm,
      })),
    Exclusion: rows
      .filter(({ exclusion }) => exclusion)
      .map(({ leafId, observationId, exclusion, dpi }) => ({
        leafId,
        observationId,
        reason: exclusion,
        note: `Marked as excluded in ${fileName}`,
        fromDpi: dpi,
        toDpi: dpi,
      })),
  });
}

/** Stores the scores as removed observations, in short transactions. */
export async function stageScores(
  context: Context,
  record: ScoreImport,
  replicates: ReplicatePlan[],
): Promise<void> {
  const fresh = replicates.filter(({ replicateId }) => replicateId === null);
  for (const chunk of chunksOf(fresh, BATCH))
    await editing(context, record.experimentId, (edit) => addReplicates(edit, chunk));
  const additions = replicates.flatMap(({ added, replicateId }) =>
    added
      .toSorted(([a], [b]) => a.row - b.row || a.column - b.column)
      .map(([score, leaf]) => ({ score, leaf, replicateId })),
  );
  for (const chunk of chunksOf(additions, BATCH))
    await editing(context, record.experimentId, (edit) => addScores(edit, record, chunk));
}

/**
 * Deletes the rows of an import that was undone or never published, and what is empty without them.
 * Scores that a person has worked on since stay, as removed ones, for the history refers to them.
 */
export async function clearImport(
  client: Db,
  { id, experimentId }: Pick<ScoreImport, 'id' | 'experimentId'>,
): Promise<void> {
  for (let left = true; left; ) {
    left = await client.$transaction(async (db) => {
      await takeTurn(db, experimentId);
      const gone = await db.$queryRaw<{ leafId: number }[]>`
        WITH chosen AS (
          SELECT id FROM "Observation" o WHERE "importId" = ${id} AND removed AND version = 1
            AND NOT EXISTS (SELECT FROM "ValidationScore" WHERE "observationId" = o.id) LIMIT ${BATCH}),
        exclusions AS (DELETE FROM "Exclusion" WHERE "observationId" = ANY(ARRAY(SELECT id FROM chosen))),
        grades AS (DELETE FROM "Grade" WHERE "observationId" = ANY(ARRAY(SELECT id FROM chosen)))
        DELETE FROM "Observation" WHERE id = ANY(ARRAY(SELECT id FROM chosen)) RETURNING "leafId"`;
      // BrAPI numbers a leaf by its place in its replicate, which must not shift.
      await db.$executeRaw`
        DELETE FROM "Leaf" l WHERE id = ANY(${gone.map(({ leafId }) => leafId)}::int[])
          AND NOT EXISTS (SELECT FROM "Observation" WHERE "leafId" = l.id)
          AND NOT EXISTS (SELECT FROM "Exclusion" WHERE "leafId" = l.id)
          AND NOT EXISTS (SELECT FROM "Leaf" later JOIN "Observation" o ON o."leafId" = later.id
            WHERE later."replicateId" = l."replicateId" AND later.id > l.id AND o."importId" IS DISTINCT FROM ${id})`;
      return gone.length === BATCH;
    });
  }
  await client.$transaction(async (db) => {
    await takeTurn(db, experimentId);
    await db.$executeRaw`
      DELETE FROM "Replicate" r USING "Inoculation" n
      WHERE n.id = r."inoculationId" AND n."experimentId" = ${experimentId} AND r."labelCode" IS NULL
        AND NOT EXISTS (SELECT FROM "Leaf" WHERE "replicateId" = r.id)
        AND r.id NOT IN (
          SELECT unnest("replicateIds") FROM "Image" WHERE "experimentId" = ${experimentId}
          UNION SELECT jsonb_array_elements(choice->'replicateIds')::int FROM "Image" WHERE "experimentId" = ${experimentId})`;
    await db.inoculation.deleteMany({
      where: { experimentId, plannedBatch: null, replicates: { none: {} } },
    });
    await db.scoreImport.deleteMany({ where: { id, state: 'STAGING' } });
  });
}
