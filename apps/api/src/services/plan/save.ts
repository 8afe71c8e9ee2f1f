import { randomInt } from 'node:crypto';
import { nameKey, UserError } from '#grading';
import { groupBy, list } from '#statistics';
import type {
  Cultivar,
  Experiment,
  Inoculation,
  Isolate,
  Prisma,
} from '../../generated/prisma/client.ts';
import { requireRole } from '../access.ts';
import type { Context } from '../context.ts';
import { cultivarsFor } from '../cultivars.ts';
import { parseDate } from '../dates.ts';
import { type Edit, editing, trialById } from '../editing.ts';
import { createExperiment } from '../experiments.ts';
import { retryInbox } from '../intake/filing.ts';
import { isolateFor, tidyEntries } from '../replicates.ts';
import { planChangeText } from './changes.ts';
import { batchesOf, shuffled } from './layout.ts';
import {
  checkedPlan,
  type PlanInput,
  type PlannedCultivar,
  type StoredPlan,
  settledBatches,
  withDatesFor,
} from './plan.ts';
import { redate } from './redate.ts';

/** Without the letters that are misread as digits or as each other. */
const CODE_LETTERS = '23456789ABCDEFGHJKMNPQRSTVWXYZ';
const newLabelCode = () =>
  Array.from({ length: 9 }, () => CODE_LETTERS[randomInt(CODE_LETTERS.length)]).join('');

type Entered = Cultivar & Pick<PlannedCultivar, 'role'>;

async function enter({ db, experiment }: Edit, planned: PlannedCultivar[]): Promise<Entered[]> {
  const rows = await cultivarsFor(
    db,
    planned.map(({ name }) => name),
  );
  const cultivars = rows.map((row, at) => ({
    ...row,
    role: planned[at]?.role ?? null,
    typed: planned[at]?.name,
  }));
  for (const same of groupBy(cultivars, ({ id }) => id).values()) {
    if (same.length > 1)
      throw new UserError(
        `${list(same.map(({ typed }) => `"${typed}"`))} are one cultivar. List it once.`,
      );
  }
  const experimentId = experiment.id;
  await db.entry.createMany({
    data: rows.map(({ id }) => ({ experimentId, cultivarId: id })),
    skipDuplicates: true,
  });
  const dropped = {
    replicates: { some: { planned: true, inoculation: { experimentId } } },
    id: { notIn: rows.map(({ id }) => id) },
  };
  await db.entry.updateMany({ where: { experimentId, cultivar: dropped }, data: { role: null } });
  for (const [role, same] of groupBy(cultivars, (cultivar) => cultivar.role)) {
    await db.entry.updateMany({
      where: { experimentId, cultivarId: { in: same.map(({ id }) => id) } },
      data: { role },
    });
  }
  return cultivars;
}

/** Takes over an inoculation that photos' names made before there was a plan. */
async function inoculationFor(
  { db, experiment }: Edit,
  plannedBatch: number,
  date: Date,
  isolate: Isolate,
): Promise<Inoculation> {
  const own = { experimentId: experiment.id, isolateId: isolate.id };
  const found = await db.inoculation.findFirst({
    where: { ...own, OR: [{ plannedBatch }, { plannedBatch: null, batchName: null, date }] },
  });
  if (found) return db.inoculation.update({ where: { id: found.id }, data: { plannedBatch } });
  const { method, sporesPerMl, volumeMicrolitres, side } = experiment.protocol.assay;
  return db.inoculation.create({
    data: {
      ...own,
      plannedBatch,
      date,
      volumeMicrolitres,
      sporesPerMl: isolate.mock ? 0 : sporesPerMl,
      method: method === 'spray' ? 'SPRAY' : 'DROPLET',
      side: side && (side === 'under' ? 'UNDER' : 'UPPER'),
    },
  });
}

/** Replicates that are there keep their labels and, unless laid out afresh, their places. */
async function layOut(
  { db }: Edit,
  plan: StoredPlan,
  inoculation: Inoculation,
  salt: string,
  cultivars: Entered[],
  afresh: boolean,
): Promise<number[]> {
  const there = groupBy(
    await db.replicate.findMany({ where: { inoculationId: inoculation.id } }),
    (row) => `${row.block} ${row.cultivarId}`,
  );
  const idOf = new Map(cultivars.map(({ key, id }) => [key, id]));
  const fresh: Prisma.ReplicateCreateManyInput[] = [];
  const kept: { id: number; position: number; code: string }[] = [];
  for (let number = 1; number <= plan.replicates; number++) {
    const block = String(number);
    const order = shuffled([...idOf.keys()], plan.seed, salt, block).map(
      (key) => idOf.get(key) ?? 0,
    );
    const rowsOf = (cultivarId: number) => there.get(`${block} ${cultivarId}`) ?? [];
    let last = afresh
      ? 0
      : Math.max(0, ...order.flatMap(rowsOf).map(({ position }) => position ?? 0));
    for (const cultivarId of order) {
      for (const { id, position, labelCode } of rowsOf(cultivarId))
        kept.push({
          id,
          position: (!afresh && position) || ++last,
          code: labelCode ?? newLabelCode(),
        });
      if (rowsOf(cultivarId).length === 0)
        fresh.push({
          inoculationId: inoculation.id,
          cultivarId,
          block,
          position: ++last,
          labelCode: newLabelCode(),
        });
    }
  }
  await db.$executeRaw`
    UPDATE "Replicate" r SET position = kept.position, "labelCode" = kept.code
    FROM jsonb_to_recordset(${JSON.stringify(kept)}::jsonb) AS kept(id int, position int, code text) WHERE r.id = kept.id`;
  const made = await db.replicate.createManyAndReturn({ data: fresh, select: { id: true } });
  return [...kept, ...made].map(({ id }) => id);
}

/** Its labels and its data stay with it. */
async function renameIsolates(
  { db, experiment }: Edit,
  renamed: NonNullable<PlanInput['renamed']>,
): Promise<void> {
  const experimentId = experiment.id;
  for (const { from, to } of renamed) {
    const { id: isolateId, mock } = await isolateFor(db, to);
    if (mock || (await db.inoculation.count({ where: { experimentId, isolateId } })))
      throw new UserError(
        `"${from}" cannot be renamed "${to}", which this experiment has or had already.`,
      );
    await db.inoculation.updateMany({
      where: { experimentId, isolate: { key: nameKey(from), mock: false } },
      data: { isolateId },
    });
  }
}

/** Makes or changes the plan. What it drops keeps its label and its data, and is no longer due. */
export async function savePlan(
  context: Context,
  experimentId: number,
  input: PlanInput,
): Promise<Experiment> {
  const saved = await editing(context, experimentId, async (edit) => {
    const { db, journal, experiment } = edit;
    const checked = checkedPlan(input, experiment.plan);
    const settled = await settledBatches(edit, checked);
    const before = await plannedCultivars(edit, [experimentId]);
    const cultivars = await enter(edit, input.cultivars);
    const design = {
      ...checked,
      cultivars: cultivars.map(({ key, role }) => ({ key, isCheck: Boolean(role) })),
    };
    const batches = batchesOf(design, settled ?? undefined);
    const plan = withDatesFor(batches, checked);
    await redate(edit, plan.dates);
    await renameIsolates(edit, input.renamed ?? []);

    const ids: number[] = [];
    for (const [at, keys] of batches.entries()) {
      const inBatch = new Set(keys);
      const own = cultivars.filter(({ key }) => inBatch.has(key));
      const watered = own
        .filter(({ role }) => role === 'SUSCEPTIBLE')
        .concat(own)
        .slice(0, 1);
      for (const name of [...plan.isolates, ...(plan.mock ? ['mock'] : [])]) {
        const isolate = await isolateFor(db, name);
        const inoculation = await inoculationFor(
          edit,
          at + 1,
          parseDate(plan.dates[at] ?? ''),
          isolate,
        );
        ids.push(
          ...(await layOut(
            edit,
            plan,
            inoculation,
            `${at} ${nameKey(name)}`,
            isolate.mock ? watered : own,
            !settled,
          )),
        );
      }
    }
    await db.$executeRaw`
      UPDATE "Replicate" r SET planned = r.id = ANY(${ids}::int[]),
        "leavesExpected" = CASE WHEN r.id = ANY(${ids}::int[]) THEN ${plan.leaves}::int ELSE r."leavesExpected" END
      FROM "Inoculation" n WHERE n.id = r."inoculationId" AND n."experimentId" = ${experimentId}`;
    await tidyEntries(db, experimentId);
    await retryInbox(edit);
    const summary = planChangeText(
      experiment.plan && { plan: experiment.plan, cultivars: before },
      { plan, cultivars },
    );
    if (summary) await journal.record(summary);
    return db.experiment.update({ where: { id: experimentId }, data: { plan: { ...plan } } });
  });
  context.queue.wake();
  return saved;
}

/** With `orSeen`, also the cultivars that were never planned. */
export async function plannedCultivars(
  { db }: Pick<Edit, 'db'>,
  ids: number[],
  orSeen = false,
): Promise<(PlannedCultivar & { experimentId: number })[]> {
  return db.$queryRaw`
    SELECT e."experimentId", c.name, e.role::text FROM "Entry" e JOIN "Cultivar" c ON c.id = e."cultivarId"
    WHERE e."experimentId" = ANY(${ids}::int[]) AND EXISTS (
      SELECT FROM "Replicate" r JOIN "Inoculation" n ON n.id = r."inoculationId"
      WHERE n."experimentId" = e."experimentId" AND r."cultivarId" = c.id AND (r.planned OR ${orSeen}))
    ORDER BY e.id`;
}

/** The same protocol, cultivars, checks and sizes, with a new layout and new labels, and no data. */
export async function copyExperiment(
  context: Context,
  id: number,
  name: string,
  date: string,
): Promise<Experiment> {
  requireRole(context, 'EDITOR');
  const { db } = context;
  const { plan, protocol, restricted } = await trialById(context, id);
  const isolates = await db.isolate.findMany({
    where: { inoculations: { some: { experimentId: id } } },
  });
  const named = isolates.filter(({ mock }) => !mock).map((isolate) => isolate.name);
  const input: PlanInput = {
    ...(plan ?? {
      ...protocol.assay,
      isolates: named.length ? named : ['Unnamed isolate'],
      mock: isolates.some(({ mock }) => mock),
      droplets: 1,
      days: [protocol.assay.dpi ?? 5],
    }),
    cultivars: await plannedCultivars(context, [id], plan === null),
    dates: [date],
    seed: null,
  };
  checkedPlan(input, null);
  const members = await db.member.findMany({ where: { experimentId: id } });
  const memberIds = restricted ? members.map(({ userId }) => userId) : undefined;
  const copy = await createExperiment(context, { name, protocol: protocol.name, memberIds });
  return savePlan(context, copy.id, input);
}
