import { type Protocol, UserError } from '#grading';
import type { Transaction } from '../db/database.ts';
import type { Experiment, Prisma } from '../generated/prisma/client.ts';
import { requireRole, type User, visible } from './access.ts';
import { protocolOf } from './catalogue.ts';
import type { Context } from './context.ts';
import { Journal } from './journal.ts';
import { separateDiseases } from './models/store.ts';
import { notFound } from './names.ts';
import type { StoredPlan } from './plan/plan.ts';

/** An experiment with its JSON read. */
export interface Trial extends Omit<Experiment, 'plan'> {
  protocol: Protocol;
  plan: StoredPlan | null;
  /** Those that are measured separately: the protocol's, and any more that its model was taught. */
  diseases: string[];
}

/** A transaction that holds an experiment's lock. Without a journal, it is the server's own work. */
export interface Work {
  db: Transaction;
  experiment: Trial;
  journal?: Journal;
}

export interface Edit extends Work {
  user: User;
  journal: Journal;
}

export async function trialWhere(
  db: Transaction,
  where: Prisma.ExperimentWhereInput,
): Promise<Trial> {
  const {
    protocol: stored,
    model,
    plan,
    ...row
  } = (await db.experiment.findFirst({ where, include: { protocol: true, model: true } })) ??
  notFound('experiment');
  const protocol = protocolOf(stored);
  return {
    ...row,
    protocol,
    plan: plan as StoredPlan | null,
    diseases: separateDiseases(protocol, model),
  };
}

export function trialById(context: Context, id: number): Promise<Trial> {
  return trialWhere(context.db, { id, ...visible(context) });
}

/**
 * Changes to one experiment take turns, so that two at once cannot both be the first. Every change
 * must take one, or results that are remembered from before it would still be given.
 */
export async function takeTurn(db: Transaction, id: number): Promise<void> {
  await db.$executeRaw`UPDATE "Experiment" SET revision = revision + 1 WHERE id = ${id}`;
}

export function checkUnlocked({ name, lockedAt }: Pick<Experiment, 'name' | 'lockedAt'>): void {
  if (lockedAt) throw new UserError(`"${name}" is locked. An admin can unlock it.`, 'LOCKED');
}

/** Refuses early, before slow work. `editing` checks again. */
export async function editableTrial(context: Context, id: number): Promise<Trial> {
  requireRole(context, 'EDITOR');
  const experiment = await trialById(context, id);
  checkUnlocked(experiment);
  return experiment;
}

/** Runs a person's change to an experiment in one transaction, if they may make it. */
export async function editing<Result>(
  context: Context,
  id: number,
  step: (edit: Edit) => Promise<Result>,
  { evenIfLocked = false } = {},
): Promise<Result> {
  requireRole(context, 'EDITOR');
  const { user } = context;
  return context.db.$transaction(async (db) => {
    await takeTurn(db, id);
    const experiment = await trialWhere(db, { id, ...visible(context) });
    if (!evenIfLocked) checkUnlocked(experiment);
    return step({ db, user, experiment, journal: new Journal(db, user, id) });
  });
}
