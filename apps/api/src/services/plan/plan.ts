import { randomInt } from 'node:crypto';
import { MAX_DROPLETS, nameKey, namesMock, UserError } from '#grading';
import type { CheckRole } from '../../generated/prisma/enums.ts';
import { daysLater, parseDate } from '../dates.ts';
import type { Work } from '../editing.ts';
import { checkedDay, cleanText, wholeNumber } from '../names.ts';

/** The cultivars and their batches are in the planned replicates. */
export interface StoredPlan {
  seed: number;
  isolates: string[];
  /** Each batch also has water on its susceptible check. */
  mock: boolean;
  replicates: number;
  leaves: number;
  droplets: number;
  /** Days post inoculation on which photos are due. */
  days: number[];
  /** Each batch's inoculation date. */
  dates: string[];
  perBatch: number | null;
}

export interface PlannedCultivar {
  name: string;
  role?: CheckRole | null;
}

export interface PlanInput extends Omit<StoredPlan, 'seed' | 'perBatch'> {
  cultivars: PlannedCultivar[];
  /** Isolates that are the same under a new name, and not dropped for another. */
  renamed?: { from: string; to: string }[] | null;
  seed?: number | null;
  perBatch?: number | null;
}

const MAX_CULTIVARS = 5000;
const MAX_REPLICATES = 50_000;
const MAX_SEED = 2 ** 31 - 1;

function distinct(names: string[], what: string): string[] {
  const keys = new Set<string>();
  return names.map((typed) => {
    const name = cleanText(typed, `${what} name`);
    if (keys.has(nameKey(name))) throw new UserError(`The ${what} "${name}" is listed twice.`);
    if (namesMock(name))
      throw new UserError(`"${name}" is no ${what}. Switch the mock on instead.`);
    keys.add(nameKey(name));
    return name;
  });
}

/** The plan as it would be stored, but for the dates of later batches. */
export function checkedPlan(input: PlanInput, earlier: StoredPlan | null): StoredPlan {
  const { cultivars, mock, perBatch } = input;
  wholeNumber(cultivars.length, 'number of cultivars', 1, MAX_CULTIVARS);
  distinct(
    cultivars.map(({ name }) => name),
    'cultivar',
  );
  wholeNumber(input.isolates.length, 'number of isolates', 1, 50);
  wholeNumber(input.days.length, 'number of assessment days', 1, 60);
  if (input.dates.length === 0) throw new UserError('Give the date of inoculation.');
  input.dates.forEach(parseDate);
  return {
    seed: wholeNumber(input.seed ?? earlier?.seed ?? randomInt(1_000_000), 'seed', 0, MAX_SEED),
    isolates: distinct(input.isolates, 'isolate'),
    mock,
    replicates: wholeNumber(input.replicates, 'number of replicates', 1, 50),
    leaves: wholeNumber(input.leaves, 'number of leaves', 1, 200),
    droplets: wholeNumber(input.droplets, 'number of droplets', 1, MAX_DROPLETS),
    days: [...new Set(input.days.map(checkedDay))].sort((a, b) => a - b),
    dates: input.dates,
    perBatch:
      perBatch == null
        ? null
        : wholeNumber(perBatch, 'number of cultivars a day', 2, MAX_CULTIVARS),
  };
}

/** Batches that were given no date follow day by day. */
export function withDatesFor(batches: string[][], plan: StoredPlan): StoredPlan {
  const trays = batches.flat().length * plan.isolates.length * plan.replicates;
  if (trays > MAX_REPLICATES)
    throw new UserError(
      `The plan has ${trays} replicates in all; the limit is ${MAX_REPLICATES}.`,
      'TOO_LARGE',
    );
  const dates = plan.dates.slice(0, batches.length);
  while (dates.length < batches.length) dates.push(daysLater(dates.toSorted().at(-1) ?? '', 1));
  if (new Set(dates).size < dates.length)
    throw new UserError('Each batch needs a date of its own.');
  return { ...plan, dates };
}

/** The batch that each cultivar is in now. Before there are photos, a new seed or size starts afresh. */
export async function settledBatches(
  { db, experiment }: Work,
  plan: StoredPlan,
): Promise<Map<string, number> | null> {
  const earlier = experiment.plan;
  if (!earlier) return null;
  const started =
    (await db.image.count({ where: { experimentId: experiment.id, withdrawnAt: null } })) > 0;
  if (started && plan.seed !== earlier.seed)
    throw new UserError('The layout cannot be drawn again once there are photos.', 'CONFLICT');
  if (!started && (plan.seed !== earlier.seed || plan.perBatch !== earlier.perBatch)) return null;
  const rows = await db.$queryRaw<{ key: string; batch: number }[]>`
    SELECT c.key, min(n."plannedBatch") - 1 AS batch FROM "Replicate" r
    JOIN "Inoculation" n ON n.id = r."inoculationId" JOIN "Cultivar" c ON c.id = r."cultivarId"
    WHERE n."experimentId" = ${experiment.id} AND r.planned GROUP BY c.key`;
  return new Map(rows.map(({ key, batch }) => [key, batch]));
}
