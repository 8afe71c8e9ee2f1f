import type { Db } from '../../apps/api/src/db/database.ts';

const CULTIVARS = 2000;
/** Of three replicates with six leaves each. */
const CULTIVARS_EACH = 107;

/**
 * Experiment 1 must hold one graded photo of six leaves, which every replicate gets a copy of, with
 * severities of its own. Experiment 2 has all cultivars, in 36,000 leaves, and the rest 1,926 each.
 */
export async function seedProgramme(db: Db, leaves: number): Promise<void> {
  const experiments = 1 + Math.ceil((leaves - 18 * CULTIVARS) / (18 * CULTIVARS_EACH));
  const steps = [
    `INSERT INTO "Cultivar" (name, key) SELECT 'Clone ' || n, 'clone' || n FROM generate_series(1, ${CULTIVARS}) n`,
    `INSERT INTO "Experiment" (name, key, "protocolId", "modelSha256")
     SELECT 'Screen ' || n, 'screen' || n, "protocolId", "modelSha256" FROM "Experiment", generate_series(1, ${experiments}) n ORDER BY n`,
    `INSERT INTO "Inoculation" ("experimentId", date) SELECT id, DATE '2017-01-01' + 7 * id FROM "Experiment" WHERE id > 1 ORDER BY id`,
    `INSERT INTO "Entry" ("experimentId", "cultivarId", role)
     SELECT e.id, c.id, CASE c.key WHEN 'clone1' THEN 'SUSCEPTIBLE'::"CheckRole" END FROM "Experiment" e, "Cultivar" c
     WHERE e.id > 1 AND c.key LIKE 'clone%' AND (e.id = 2 OR c.key = 'clone1' OR (c.id + 37 * e.id) % ${CULTIVARS} < ${CULTIVARS_EACH - 1})`,
    `INSERT INTO "Replicate" ("inoculationId", "cultivarId", block)
     SELECT n.id, "cultivarId", block::text FROM "Entry" JOIN "Inoculation" n USING ("experimentId"), generate_series(1, 3) block
     WHERE "experimentId" > 1 ORDER BY 1, 2, 3`,
    `INSERT INTO "Image" (id, "experimentId", sha256, path, "replicateIds", "placedBy", dpi, width, height, state)
     SELECT r.id, n."experimentId", i.sha256, 'IMG_' || r.id || '.jpg', ARRAY[r.id], 'NAME', 5, i.width, i.height, 'GRADED'
     FROM "Replicate" r JOIN "Inoculation" n ON n.id = r."inoculationId", "Image" i WHERE r.id > 1 ORDER BY r.id`,
    // Leaf, observation and grade share an id, from which each finds the others.
    `INSERT INTO "Leaf" (id, "replicateId") SELECT 6 * (id - 1) + n, id FROM "Replicate", generate_series(1, 6) n WHERE id > 1 ORDER BY 1`,
    `WITH leaves AS (
       SELECT l.id, r.id AS "imageId", n."experimentId", (l.id - 1) % 6 + 1 AS position,
         100 * sin(0.65 + 0.2 * (sin(r."cultivarId") + sin(r."cultivarId" * 2.7)) + 0.04 * sin(r.id * 12.9898) + 0.15 * sin(l.id * 78.233)) ^ 2 AS severity
       FROM "Leaf" l JOIN "Replicate" r ON r.id = l."replicateId" JOIN "Inoculation" n ON n.id = r."inoculationId" WHERE l.id > 6 ORDER BY l.id),
     observations AS (
       INSERT INTO "Observation" (id, "experimentId", "leafId", "imageId", position, dpi, "currentGradeId", "measuredGradeId", "modelGradeId")
       SELECT id, "experimentId", id, "imageId", position, 5, id, id, id FROM leaves)
     INSERT INTO "Grade" (id, "observationId", source, "modelSha256", "severityPercent", grade, box, "leafPixels", "lesionPixels", lesions, shape, uncertainty, diagnosis, confidence, flags)
     SELECT l.id, l.id, 'MODEL', "modelSha256", severity, width_bucket(severity, ARRAY[0.1, 10, 25, 50, 67]::float[]), box, "leafPixels",
       "leafPixels" * severity / 100, lesions, shape, uncertainty, diagnosis, confidence, flags
     FROM leaves l JOIN "Grade" g ON g.id = l.position ORDER BY l.id`,
    // Only where pages show them, since masks would be most of the seeding.
    `INSERT INTO "Mask" ("gradeId", "window", width, height, cells)
     SELECT o.id, m."window", m.width, m.height, m.cells FROM "Observation" o JOIN "Mask" m ON m."gradeId" = o.position
     WHERE o."experimentId" IN (2, 3)`,
    ...['Image', 'Leaf', 'Observation', 'Grade'].map(
      (table) => `SELECT setval('"${table}_id_seq"', max(id))::text FROM "${table}"`,
    ),
  ];
  for (const step of steps) {
    await db.$executeRawUnsafe(step);
    await db.$executeRawUnsafe('ANALYZE');
  }
  await db.$executeRawUnsafe('VACUUM');
}
