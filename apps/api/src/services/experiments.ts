import { counted, nameKey, UserError } from '#grading';
import {
  type CheckRole,
  type Decision,
  type Entry,
  type Experiment,
  Prisma,
} from '../generated/prisma/client.ts';
import { DELETED, NOT_DELETED, permitted, requireRole, visible } from './access.ts';
import { currentProtocol } from './catalogue.ts';
import type { Context } from './context.ts';
import { cultivarCalled } from './cultivars.ts';
import { editing } from './editing.ts';
import { IN_USE } from './images.ts';
import { Journal } from './journal.ts';
import { currentModel } from './models/store.ts';
import { cleanText, notFound, optionalNote } from './names.ts';

export function takenError(name: string): UserError {
  return new UserError(`There is already an experiment called "${name}".`, 'CONFLICT');
}

export function nameTaken(name: string): (error: unknown) => never {
  return (error) => {
    const taken = error instanceof Prisma.PrismaClientKnownRequestError && error.code === 'P2002';
    throw taken ? takenError(name) : error;
  };
}

export interface NewExperiment {
  name: string;
  protocol: string;
  generated?: boolean;
  /** A copy of a restricted experiment is limited to the same people. */
  memberIds?: string[];
}

export async function createExperiment(
  context: Context,
  input: NewExperiment,
): Promise<Experiment> {
  requireRole(context, 'EDITOR');
  const { user } = context;
  const name = cleanText(input.name, 'experiment name');
  return context.db
    .$transaction(async (db) => {
      const chosen = await currentProtocol(db, input.protocol);
      const { name: protocol, version } = chosen;
      const modelSha256 = await currentModel({ ...context, db }, chosen);
      const experiment = await db.experiment.create({
        data: {
          name,
          key: nameKey(name),
          owner: user.name,
          generated: input.generated,
          restricted: input.memberIds !== undefined,
          members: { createMany: { data: input.memberIds?.map((userId) => ({ userId })) ?? [] } },
          model: { connect: { sha256: modelSha256 } },
          protocol: { connect: { name_version: { name: protocol, version } } },
        },
      });
      await new Journal(db, user, experiment.id).record('Created the experiment');
      return experiment;
    })
    .catch(nameTaken(name));
}

export function renameExperiment(context: Context, id: number, typed: string): Promise<Experiment> {
  return editing(context, id, async ({ db, journal, experiment }) => {
    const name = cleanText(typed, 'experiment name');
    await journal.record(`Renamed from ${experiment.name} to ${name}`);
    return db.experiment
      .update({ where: { id }, data: { name, key: nameKey(name) } })
      .catch(nameTaken(name));
  });
}

/** Hides an experiment. Its rows and photos stay, so that `restoreExperiment` can bring it back. */
export function deleteExperiment(context: Context, id: number): Promise<Experiment> {
  return editing(context, id, async ({ db, journal }) => {
    await journal.record('Deleted the experiment');
    return db.experiment.update({ where: { id }, data: { deletedAt: new Date(), key: null } });
  });
}

export async function restoreExperiment(context: Context, id: number): Promise<Experiment> {
  requireRole(context, 'EDITOR');
  const { user } = context;
  return context.db.$transaction(async (db) => {
    const where = { id, ...DELETED, ...permitted(user) };
    const { name } = (await db.experiment.findFirst({ where })) ?? notFound('deleted experiment');
    await new Journal(db, user, id).record('Restored the experiment');
    return db.experiment
      .update({ where: { id }, data: { ...NOT_DELETED, key: nameKey(name) } })
      .catch(nameTaken(name));
  });
}

/** Signs the results off: nothing that they rest on can change until an admin unlocks it. */
export function lockExperiment(context: Context, id: number): Promise<Experiment> {
  return editing(context, id, async ({ db, user, journal }) => {
    const waiting = await db.image.count({
      where: { experimentId: id, ...IN_USE, OR: [{ state: 'INBOX' }, { job: { isNot: null } }] },
    });
    if (waiting)
      throw new UserError(
        `${counted(waiting, 'photo is', 'photos are')} still being graded or in the inbox.`,
        'CONFLICT',
      );
    await journal.record('Signed off and locked');
    return db.experiment.update({
      where: { id },
      data: { lockedAt: new Date(), lockedBy: user.name },
    });
  });
}

export async function unlockExperiment(context: Context, id: number): Promise<Experiment> {
  requireRole(context, 'ADMIN');
  return editing(
    context,
    id,
    async ({ db, journal }) => {
      await journal.record('Unlocked');
      return db.experiment.update({ where: { id }, data: { lockedAt: null, lockedBy: null } });
    },
    { evenIfLocked: true },
  );
}

export interface EntryChange {
  role?: CheckRole | null;
  decision?: Decision | null;
  note?: string | null;
}

/** Changes what is given, and clears what is given as null. Selecting goes on after the lock. */
export function updateEntry(
  context: Context,
  experimentId: number,
  name: string,
  change: EntryChange,
): Promise<Entry> {
  return editing(
    context,
    experimentId,
    async ({ db, journal }) => {
      const where = { experimentId, cultivar: cultivarCalled(name) };
      const entry =
        (await db.entry.findFirst({ where, include: { cultivar: true } })) ??
        notFound('cultivar in this experiment');
      const data = {
        ...change,
        note: change.note === undefined ? undefined : optionalNote(change.note),
      };
      const changed = (['role', 'decision', 'note'] as const).filter(
        (field) => data[field] !== undefined && data[field] !== entry[field],
      );
      if (changed.length === 0) return entry;
      await journal.watch('Entry', [entry.id]);
      const updated = await db.entry.update({ where: { id: entry.id }, data });
      const shown = (field: keyof EntryChange, { [field]: value }: Entry) =>
        (field === 'note' ? value : value?.toLowerCase()) ?? 'none';
      const parts = changed.map(
        (field) => `${field} from ${shown(field, entry)} to ${shown(field, updated)}`,
      );
      await journal.record(`${entry.cultivar.name}: ${parts.join(', ')}`);
      return updated;
    },
    { evenIfLocked: change.role === undefined },
  );
}

/** Lets an inoculation's batch count although its controls failed. A null reason withholds it again. */
export async function overrideControls(
  context: Context,
  inoculationId: number,
  reason: string | null,
): Promise<Experiment> {
  requireRole(context, 'EDITOR');
  const { experimentId, date, batchName } =
    (await context.db.inoculation.findFirst({
      where: { id: inoculationId, experiment: visible(context) },
    })) ?? notFound('batch');
  return editing(context, experimentId, async ({ db, journal }) => {
    const controlsOverride =
      reason === null ? null : (optionalNote(reason, 'reason') ?? cleanText('', 'reason'));
    const where = batchName ? { experimentId, batchName } : { experimentId, batchName, date };
    await journal.watch(
      'Inoculation',
      (await db.inoculation.findMany({ where })).map(({ id }) => id),
    );
    await db.inoculation.updateMany({ where, data: { controlsOverride } });
    await journal.record(
      controlsOverride
        ? `Overrode a batch's controls: ${controlsOverride}`
        : 'Withheld a batch again',
    );
    return db.experiment.findUniqueOrThrow({ where: { id: experimentId } });
  });
}
