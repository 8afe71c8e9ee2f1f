import { join } from 'node:path';
import { openDatabase } from '../../apps/api/src/db/database.ts';

/** Fills an experiment with simulated scores: 3 replicates of 6 leaves, and one check. */
export async function seedScores(
  data: string,
  experimentId: number,
  cultivars: number,
): Promise<void> {
  const { db, close } = await openDatabase(join(data, 'postgres'), process.env.DATABASE_URL);
  const { id } = await db.inoculation.create({ data: { experimentId } });
  await db.$transaction([
    db.$executeRaw`SELECT setseed(0.5)`,
    db.$executeRaw`
      INSERT INTO "Cultivar" (name, key) SELECT 'Clone ' || n, 'clone' || n
      FROM generate_series(1, ${cultivars}::int) n ON CONFLICT DO NOTHING`,
    db.$executeRaw`
      INSERT INTO "Entry" ("experimentId", "cultivarId", role)
      SELECT ${experimentId}, id, CASE key WHEN 'clone1' THEN 'SUSCEPTIBLE'::"CheckRole" END
      FROM "Cultivar" WHERE key LIKE 'clone%' ORDER BY id LIMIT ${cultivars}`,
    db.$executeRaw`
      INSERT INTO "Replicate" ("inoculationId", "cultivarId", block)
      SELECT ${id}, "cultivarId", block::text FROM "Entry", generate_series(1, 3) block
      WHERE "experimentId" = ${experimentId}`,
    db.$executeRaw`
      INSERT INTO "Leaf" ("replicateId")
      SELECT id FROM "Replicate", generate_series(1, 6) WHERE "inoculationId" = ${id}`,
    db.$executeRaw`
      INSERT INTO "Observation" ("experimentId", "leafId", dpi)
      SELECT ${experimentId}, l.id, 5 FROM "Leaf" l JOIN "Replicate" r ON r.id = l."replicateId"
      WHERE "inoculationId" = ${id} ORDER BY l.id`,
    db.$executeRaw`
      INSERT INTO "Grade" ("observationId", source, "severityPercent", grade)
      SELECT id, 'PERSON', severity, width_bucket(severity, ARRAY[0.1, 10, 25, 50, 67]::float[]) FROM (
        SELECT o.id, 100 * sin(0.65 + 0.2 * (sin(r."cultivarId") + sin(r."cultivarId" * 2.7))
                               + 0.06 * sin(r.id * 12.9898) + 0.3 * (random() - 0.5)) ^ 2 AS severity
        FROM "Observation" o JOIN "Leaf" l ON l.id = o."leafId" JOIN "Replicate" r ON r.id = l."replicateId"
        WHERE "experimentId" = ${experimentId}) simulated`,
    db.$executeRaw`
      UPDATE "Observation" o SET "currentGradeId" = g.id FROM "Grade" g
      WHERE g."observationId" = o.id AND "experimentId" = ${experimentId}`,
  ]);
  await close();
}
