import { distance } from 'fastest-levenshtein';
import { looseKey, nameKey } from '#grading';
import type { Transaction } from '../db/database.ts';
import type { Cultivar, Prisma } from '../generated/prisma/client.ts';
import { visible } from './access.ts';
import type { Context } from './context.ts';
import { cleanText, notFound } from './names.ts';

/** Matches a cultivar by its name or a synonym, in any case and spacing. */
export function cultivarCalled(name: string): Prisma.CultivarWhereInput {
  const key = nameKey(name);
  return { OR: [{ key, sameAsId: null }, { synonyms: { some: { key } } }] };
}

/** A cultivar's very name may be a secret, so only those in visible experiments are shown. */
export function visibleCultivars(context: Context): Prisma.CultivarWhereInput {
  return { entries: { some: { experiment: visible(context) } } };
}

/** The cultivar that each known name stands for, by the name's key. */
export async function knownCultivars(
  db: Transaction,
  names: string[],
): Promise<Map<string, Cultivar>> {
  const rows = await db.cultivar.findMany({
    where: { key: { in: names.map(nameKey) } },
    include: { sameAs: true },
  });
  return new Map(rows.map(({ sameAs, ...row }) => [row.key, sameAs ?? row]));
}

/** The cultivar for each name, in order. New names are added. */
export async function cultivarsFor(db: Transaction, typed: string[]): Promise<Cultivar[]> {
  const names = typed.map((name) => cleanText(name, 'cultivar name'));
  await db.cultivar.createMany({
    data: names.map((name) => ({ name, key: nameKey(name) })),
    skipDuplicates: true,
  });
  const known = await knownCultivars(db, names);
  return names.map((name) => known.get(nameKey(name)) ?? notFound('cultivar'));
}

/** Finds the names that one may be a slip for. Numbers must agree: clones often differ in one digit. */
export function nearMissFinder(known: string[]): (name: string) => string[] {
  const digitsOf = (name: string) => name.replace(/\D/g, '');
  const byDigits = new Map<string, [name: string, loose: string][]>();
  for (const name of known) {
    const fellows = byDigits.get(digitsOf(name)) ?? [];
    fellows.push([name, looseKey(name)]);
    byDigits.set(digitsOf(name), fellows);
  }
  return (name) => {
    const [key, loose] = [nameKey(name), looseKey(name)];
    const slips = loose.length < 4 ? 0 : loose.length < 7 ? 1 : 2;
    return (byDigits.get(digitsOf(name)) ?? [])
      .filter(([other, its]) => distance(loose, its) <= slips && nameKey(other) !== key)
      .map(([other]) => other)
      .slice(0, 3);
  };
}
