import { nameKey, protocolNamed, UserError } from '#grading';
import type { Transaction } from '../db/database.ts';
import {
  type CheckRole,
  type Decision,
  type Entry,
  type Experiment,
  Prisma,
} from '../generated/prisma/client.ts';
import type { Context } from './context.ts';
import { cleanText, notFound } from './names.ts';

export const NOT_DELETED = { deletedAt: null } as const;
const MAX_NOTE = 2000;

export async function experimentById(db: Transaction, id: number): Promise<Experiment> {
  return (
    (await db.experiment.findFirst({ where: { id, ...NOT_DELETED } })) ?? notFound('experiment')
  );
}

function nameTaken(name: string): (error: unknown) => never {
  return (error) => {
    const taken = error instanceof Prisma.PrismaClientKnownRequestError && error.code === 'P2002';
    throw taken
      ? new UserError(`There is already an experiment called "${name}".`, 'CONFLICT')
      : error;
  };
}

export async function createExperiment(
  { db, modelSha256 }: Context,
  input: { name: string; protocol: string; generated?: boolean },
): Promise<Experiment> {
  const name = cleanText(input.name, 'experiment name');
  const { name: protocol, version, assay } = protocolNamed(input.protocol);
  return db.experiment
    .create({
      data: {
        name,
        key: nameKey(name),
        generated: input.generated,
        plannedDays: assay.dpi === null ? [] : [assay.dpi],
        model: { connect: { sha256: modelSha256 } },
        protocol: { connect: { name_version: { name: protocol, version } } },
      },
    })
    .catch(nameTaken(name));
}

/** Hides an experiment. Its rows and photos stay, so that `restoreExperiment` can bring it back. */
export async function deleteExperiment({ db }: Context, id: number): Promise<Experiment> {
  await experimentById(db, id);
  return db.experiment.update({ where: { id }, data: { deletedAt: new Date(), key: null } });
}

export async function restoreExperiment({ db }: Context, id: number): Promise<Experiment> {
  const { name } = (await db.experiment.findUnique({ where: { id } })) ?? notFound('experiment');
  return db.experiment
    .update({ where: { id }, data: { ...NOT_DELETED, key: nameKey(name) } })
    .catch(nameTaken(name));
}

export interface EntryChange {
  role?: CheckRole | null;
  decision?: Decision | null;
  note?: string | null;
}

/** Changes what is given, and clears what is given as null. */
export async function updateEntry(
  { db }: Context,
  experimentId: number,
  cultivar: string,
  change: EntryChange,
): Promise<Entry> {
  const where = { experimentId, experiment: NOT_DELETED, cultivar: { key: nameKey(cultivar) } };
  const { id } = (await db.entry.findFirst({ where })) ?? notFound('cultivar in this experiment');
  const note = change.note === undefined ? undefined : optionalText(change.note, 'note');
  return db.entry.update({
    where: { id },
    data: { role: change.role, decision: change.decision, note },
  });
}

function optionalText(text: string | null, what: string): string | null {
  return text?.trim() ? cleanText(text, what, MAX_NOTE) : null;
}

/** Lets a batch count although its controls failed. A null reason withholds it again. */
export async function overrideControls(
  { db }: Context,
  experimentId: number,
  date: Date | null,
  reason: string | null,
): Promise<Experiment> {
  const experiment = await experimentById(db, experimentId);
  const controlsOverride = reason === null ? null : cleanText(reason, 'reason', MAX_NOTE);
  const { count } = await db.inoculation.updateMany({
    where: { experimentId, date },
    data: { controlsOverride },
  });
  return count ? experiment : notFound('batch');
}
