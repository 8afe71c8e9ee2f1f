import pLimit from 'p-limit';
import { DEFAULT_PROTOCOL } from '#grading';
import type { Experiment } from '../generated/prisma/client.ts';
import { requireRole, visible } from './access.ts';
import type { Context } from './context.ts';
import { cultivarsFor } from './cultivars.ts';
import { EXAMPLE_CULTIVARS, exampleTrays } from './example-plan.ts';
import { createExperiment } from './experiments.ts';
import { addImage } from './intake/uploads.ts';

const NAME = 'Example trial (generated)';

/** Draws the trays and uploads them like any photos. Run again, it adds only what is missing. */
export async function createExampleTrial(context: Context): Promise<Experiment> {
  requireRole(context, 'EDITOR');
  const { db, pool } = context;
  const experiment =
    (await db.experiment.findFirst({ where: { generated: true, ...visible(context) } })) ??
    (await createExperiment(context, { name: NAME, protocol: DEFAULT_PROTOCOL, generated: true }));
  const experimentId = experiment.id;
  const stored = await db.image.findMany({ where: { experimentId }, select: { path: true } });
  const missing = exampleTrays().filter(({ path }) => !stored.some((image) => image.path === path));
  const checks = missing.length ? EXAMPLE_CULTIVARS.filter(({ role }) => role) : [];
  const cultivars = await cultivarsFor(
    db,
    checks.map(({ name }) => name),
  );
  await db.entry.createMany({
    data: cultivars.map(({ id }, at) => ({ experimentId, cultivarId: id, role: checks[at]?.role })),
    skipDuplicates: true,
  });
  await pLimit(pool.size).map(missing, async ({ path, tray }) => {
    const bytes = [await pool.run('drawTray', tray)];
    await addImage(context, { experimentId, path, hints: {}, content: { bytes } });
  });
  return experiment;
}
