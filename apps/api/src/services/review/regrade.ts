import { counted } from '#grading';
import type { Experiment } from '../../generated/prisma/client.ts';
import { enqueue, inState } from '../../jobs/enqueue.ts';
import type { Context } from '../context.ts';
import { editing } from '../editing.ts';
import { currentModel } from '../models/store.ts';
import { notFound } from '../names.ts';

/** Pins an experiment to a model, by default the one that new experiments get, and grades it again. */
export async function regradeExperiment(
  context: Context,
  id: number,
  sha256: string | null,
): Promise<Experiment> {
  const regraded = await editing(context, id, async ({ db, journal, experiment }) => {
    const model =
      (await db.model.findUnique({
        where: { sha256: sha256 ?? (await currentModel({ ...context, db }, experiment.protocol)) },
      })) ?? notFound('model');
    const count = await enqueue(db, { experimentId: id }, inState('GRADED'));
    const [from, to] = [experiment.modelSha256, model.sha256].map((name) => name.slice(0, 12));
    await journal.record(
      `Graded ${counted(count, 'photo')} again: model ${to} in place of ${from}`,
    );
    return db.experiment.update({ where: { id }, data: { modelSha256: model.sha256 } });
  });
  context.queue.wake();
  return regraded;
}
