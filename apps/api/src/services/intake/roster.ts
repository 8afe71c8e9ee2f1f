import { nameKey, namesMock, UserError } from '#grading';
import { groupBy, list } from '#statistics';
import { knownCultivars, nearMissFinder } from '../cultivars.ts';
import { formatDate } from '../dates.ts';
import type { Work } from '../editing.ts';
import { type NamedReplicate, type NamedUnit, WITH_NAMES } from '../replicates.ts';

/** File names often have an underscore for a space. */
const spellings = (name: string) => [name, name.replaceAll('_', ' ')];

export function hasIsolate({ inoculation: { isolate } }: NamedReplicate, name: string): boolean {
  return isolate?.key === nameKey(name) || (namesMock(name) && isolate?.mock === true);
}

export function hasDate({ inoculation: { date } }: NamedReplicate, text: string): boolean {
  return date !== null && formatDate(date) === text;
}

/** The replicates that an experiment has of some cultivars. */
export interface Roster {
  /** Empty where the experiment has no such cultivar. */
  of(cultivar: string): NamedReplicate[];
  /** Throws unless exactly one fits. A folder named as an isolate or a date narrows the choice. */
  find(unit: NamedUnit, folders: string[]): Promise<NamedReplicate>;
}

export async function rosterOf({ db, experiment }: Work, names: string[]): Promise<Roster> {
  const experimentId = experiment.id;
  const known = await knownCultivars(db, names.flatMap(spellings));
  const replicates = await db.replicate.findMany({
    where: {
      inoculation: { experimentId },
      cultivarId: { in: [...known.values()].map(({ id }) => id) },
    },
    include: WITH_NAMES,
    orderBy: [{ planned: 'desc' }, { id: 'asc' }],
  });
  const byCultivar = groupBy(replicates, ({ cultivarId }) => cultivarId);
  const of = (name: string) =>
    spellings(name)
      .map((spelling) => byCultivar.get(known.get(nameKey(spelling))?.id ?? 0))
      .find(Boolean) ?? [];

  let nearMisses: Promise<(name: string) => string[]> | undefined;
  async function notPlanned(cultivar: string): Promise<UserError> {
    nearMisses ??= db.cultivar
      .findMany({ where: { entries: { some: { experimentId } } } })
      .then((rows) => nearMissFinder(rows.map(({ name }) => name)));
    const near = (await nearMisses)(cultivar);
    return new UserError(
      `"${cultivar}" is not in the plan.${near.length ? ` Is it ${near.join(' or ')}?` : ''}`,
    );
  }

  async function find(unit: NamedUnit, folders: string[]): Promise<NamedReplicate> {
    const own = of(unit.cultivar);
    if (own.length === 0) throw await notPlanned(unit.cultivar);
    const folderFor = (has: typeof hasDate) =>
      folders.findLast((folder) => replicates.some((row) => has(row, folder)));
    const isolate = unit.isolate ?? folders.find(namesMock) ?? folderFor(hasIsolate);
    const date = unit.date ?? folderFor(hasDate);
    const fitting = own.filter(
      (row) =>
        row.block === unit.block &&
        (isolate ? hasIsolate(row, isolate) : !row.inoculation.isolate?.mock) &&
        (!date || hasDate(row, date)),
    );
    const [first] = fitting;
    if (!first)
      throw new UserError(
        `The plan has no ${[unit.cultivar, `replicate ${unit.block}`, isolate, date].filter(Boolean).join(', ')}.`,
      );
    const rivals = [
      ...groupBy(
        fitting.filter(({ planned }) => planned === first.planned),
        (row) => row.inoculationId,
      ).values(),
    ];
    if (rivals.length === 1) return first;
    const choices = rivals.map(([{ inoculation } = first]) =>
      [inoculation.isolate?.name, inoculation.date && formatDate(inoculation.date)]
        .filter(Boolean)
        .join(' of '),
    );
    throw new UserError(
      `${first.cultivar.name} is inoculated with ${list(choices)}. Nothing says which this is.`,
    );
  }

  return { of, find };
}
