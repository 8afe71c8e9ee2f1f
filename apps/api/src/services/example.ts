import pLimit from 'p-limit';
import { DEFAULT_PROTOCOL } from '#grading';
import type { Experiment } from '../generated/prisma/client.ts';
import type { Context } from './context.ts';
import { EXAMPLE_CULTIVARS, exampleTrays } from './example-plan.ts';
import { createExperiment, NOT_DELETED, updateEntry } from './experiments.ts';
import { addImage } from './uploads.ts';

const NAME = 'Example trial (generated)';

/** Draws the trays and uploads them like any photos. Run again, it adds only what is missing. */
export async function createExampleTrial(context: Context): Promise<Experiment> {
  const { db, pool } = context;
  const experiment =
    (await db.experiment.findFirst({ where: { generated: true, ...NOT_DELETED } })) ??
    (await createExperiment(context, { name: NAME, protocol: DEFAULT_PROTOCOL, generated: true }));
  const experimentId = experiment.id;
  const stored = await db.image.findMany({ where: { experimentId }, select: { path: true } });
  const missing = exampleTrays().filter(({ path }) => !stored.some((image) => image.path === path));
  await pLimit(pool.size).map(missing, async ({ path, tray }) => {
    const bytes = [await pool.run('drawTray', tray)];
    await addImage(context, { experimentId, path, bytes, dpi: null, isolate: null, date: null });
  });
  for (const { name, role } of missing.length ? EXAMPLE_CULTIVARS : []) {
    if (role) await updateEntry(context, experimentId, name, { role });
  }
  return experiment;
}
