import { nameKey, UserError } from '#grading';
import type { Transaction } from '../db/database.ts';
import type { Cultivar, Prisma } from '../generated/prisma/client.ts';
import { permitted, requireRole, type User } from './access.ts';
import type { Context } from './context.ts';
import { cultivarCalled, cultivarsFor, visibleCultivars } from './cultivars.ts';
import { checkUnlocked, takeTurn } from './editing.ts';
import { Journal } from './journal.ts';
import { notFound } from './names.ts';
import { tidyEntries } from './replicates.ts';

/** Takes the turn in each experiment that has these replicates, and records the change there. */
async function affectedExperiments(
  db: Transaction,
  user: User,
  replicates: Prisma.ReplicateWhereInput,
  summary: string,
): Promise<number[]> {
  const where = { inoculations: { some: { replicates: { some: replicates } } } };
  const ids = (await db.experiment.findMany({ where, orderBy: { id: 'asc' } })).map(({ id }) => id);
  if ((await db.experiment.count({ where: { ...where, ...permitted(user) } })) < ids.length)
    throw new UserError(
      'Ask an admin: this would change an experiment that you cannot see.',
      'FORBIDDEN',
    );
  for (const id of ids) {
    await takeTurn(db, id);
    checkUnlocked(await db.experiment.findUniqueOrThrow({ where: { id } }));
    await new Journal(db, user, id).record(summary);
  }
  if (ids.length === 0) await new Journal(db, user, null).record(summary);
  return ids;
}

function visibleCultivar(
  db: Transaction,
  context: Context,
  name: string,
): Promise<Cultivar | null> {
  return db.cultivar.findFirst({
    where: { ...cultivarCalled(name), ...visibleCultivars(context) },
  });
}

async function cultivarToChange(
  db: Transaction,
  context: Context,
  name: string,
): Promise<Cultivar> {
  return (await visibleCultivar(db, context, name)) ?? notFound(`cultivar as "${name}"`);
}

/** Merging into a new name renames a cultivar. A hidden name is taken alike, or that would give it away. */
async function newName(
  db: Transaction,
  context: Context,
  old: string,
  name: string,
): Promise<Cultivar> {
  await cultivarToChange(db, context, old);
  return (await cultivarsFor(db, [name]))[0] ?? notFound('cultivar');
}

async function moveEntries(db: Transaction, from: Cultivar, to: Cultivar): Promise<void> {
  for (const { id, experimentId, role, decision, note } of await db.entry.findMany({
    where: { cultivarId: from.id },
  })) {
    await takeTurn(db, experimentId);
    const place = { experimentId, cultivarId: to.id };
    const kept = await db.entry.findFirst({ where: place });
    await db.entry.delete({ where: { id } });
    const data = {
      role: kept?.role ?? role,
      decision: kept?.decision ?? decision,
      note: [kept?.note, note].filter(Boolean).join(' ') || null,
    };
    await db.entry.upsert({
      where: { experimentId_cultivarId: place },
      create: { ...place, ...data },
      update: data,
    });
  }
}

/**
 * Makes `name` a synonym of the cultivar `into`. If it is a cultivar itself, its results in every
 * experiment become those of `into`.
 */
export async function mergeCultivars(
  context: Context,
  name: string,
  into: string,
): Promise<Cultivar> {
  requireRole(context, 'EDITOR');
  const { user } = context;
  return context.db.$transaction(async (db) => {
    const to =
      (await visibleCultivar(db, context, into)) ?? (await newName(db, context, name, into));
    const [from = notFound('cultivar')] = await cultivarsFor(db, [name]);
    if (from.id === to.id) return to;
    if (from.key !== nameKey(name))
      throw new UserError(
        `"${name}" is a synonym of another cultivar. Remove it there first.`,
        'CONFLICT',
      );
    await affectedExperiments(
      db,
      user,
      { cultivarId: from.id },
      `Merged ${from.name} into ${to.name}`,
    );
    await db.replicate.updateMany({
      where: { cultivarId: from.id, mergedFromId: null },
      data: { mergedFromId: from.id },
    });
    await db.replicate.updateMany({ where: { cultivarId: from.id }, data: { cultivarId: to.id } });
    await moveEntries(db, from, to);
    await db.cultivar.updateMany({
      where: { OR: [{ id: from.id }, { sameAsId: from.id }] },
      data: { sameAsId: to.id },
    });
    return to;
  });
}

/** Makes a synonym a name of its own again. Replicates that were merged from it go back to it. */
export async function separateCultivar(context: Context, synonym: string): Promise<Cultivar> {
  requireRole(context, 'EDITOR');
  const { user } = context;
  return context.db.$transaction(async (db) => {
    const cultivar = await cultivarToChange(db, context, synonym);
    const own =
      (await db.cultivar.findFirst({ where: { key: nameKey(synonym), sameAsId: cultivar.id } })) ??
      notFound('synonym');
    const summary = `Separated ${own.name} from ${cultivar.name}`;
    const affected = await affectedExperiments(db, user, { mergedFromId: own.id }, summary);
    await db.cultivar.update({ where: { id: own.id }, data: { sameAsId: null } });
    await db.replicate.updateMany({
      where: { mergedFromId: own.id },
      data: { cultivarId: own.id, mergedFromId: null },
    });
    for (const id of affected) await tidyEntries(db, id);
    return cultivar;
  });
}
