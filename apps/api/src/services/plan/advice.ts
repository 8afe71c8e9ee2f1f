import { nameKey } from '#grading';
import { detectableDifference, TRANSFORMS } from '#statistics';
import { resultsOf } from '../../analysis/results.ts';
import { visible } from '../access.ts';
import type { Context } from '../context.ts';
import { nearMissFinder, visibleCultivars } from '../cultivars.ts';
import { type Trial, trialById } from '../editing.ts';
import { batchesOf } from './layout.ts';
import { checkedPlan, type PlanInput, settledBatches, withDatesFor } from './plan.ts';

export interface NameAdvice {
  name: string;
  /** Set where the name is a synonym. */
  takenAs: string | null;
  nearMisses: string[];
}

export interface PlanAdvice {
  dates: string[];
  replicates: number;
  leaves: number;
  photos: number;
  checkPercent: number;
  detectablePercent: number | null;
  variancesFrom: string | null;
  names: NameAdvice[];
}

const CHECK_PERCENT = 50;
/** On the angular scale, for a lab with no trial of its own yet. */
const ASSUMED = { unitVariance: 0.08 ** 2, leafVariance: 0.12 ** 2, from: null as string | null };

async function variancesFor(context: Context, { id, protocolId }: Trial): Promise<typeof ASSUMED> {
  const last = await context.db.experiment.findFirst({
    where: {
      ...visible(context),
      id: { not: id },
      protocolId,
      generated: false,
      observations: { some: {} },
    },
    orderBy: { id: 'desc' },
  });
  if (!last) return ASSUMED;
  const { analysis } = await resultsOf(context, { experimentIds: [last.id], trait: 'severity' });
  const variances = analysis.groups[0]?.comparison?.variances ?? [];
  const [unitVariance, leafVariance] = ['unit', 'residual'].map(
    (term) => variances.find((own) => own.term === term)?.variance,
  );
  return analysis.scale === 'angular' && unitVariance && leafVariance
    ? { unitVariance, leafVariance, from: last.name }
    : ASSUMED;
}

async function nameAdvice(context: Context, names: string[]): Promise<NameAdvice[]> {
  const cultivars = await context.db.cultivar.findMany({
    where: visibleCultivars(context),
    include: { synonyms: true },
  });
  const byKey = new Map(
    cultivars.flatMap((row) => [row, ...row.synonyms].map(({ key }) => [key, row])),
  );
  const isNew = (name: string) => !byKey.has(nameKey(name));
  const near = nearMissFinder([...cultivars.map(({ name }) => name), ...names.filter(isNew)]);
  return names
    .map((name) => {
      const known = byKey.get(nameKey(name));
      return {
        name,
        takenAs: known && known.key !== nameKey(name) ? known.name : null,
        nearMisses: known ? [] : near(name),
      };
    })
    .filter(({ takenAs, nearMisses }) => takenAs || nearMisses.length);
}

/** What a plan comes to, before it is saved. */
export async function adviseOnPlan(
  context: Context,
  experimentId: number,
  input: PlanInput,
): Promise<PlanAdvice> {
  const experiment = await trialById(context, experimentId);
  const checked = checkedPlan(input, experiment.plan);
  const cultivars = input.cultivars.map(({ name, role }) => ({
    key: nameKey(name),
    isCheck: Boolean(role),
  }));
  const settled = await settledBatches({ db: context.db, experiment }, checked);
  const batches = batchesOf({ ...checked, cultivars }, settled ?? undefined);
  const plan = withDatesFor(batches, checked);
  const replicates =
    plan.replicates *
    (batches.flat().length * plan.isolates.length + (plan.mock ? batches.length : 0));
  const { from, ...variances } = await variancesFor(context, experiment);
  const { forward, back } = TRANSFORMS.angular;
  const design = {
    ...variances,
    cultivars: cultivars.length,
    leaves: plan.leaves,
    againstCheck: true,
  };
  const level =
    cultivars.length > 1 && plan.replicates > 1
      ? forward(CHECK_PERCENT) - detectableDifference(design, plan.replicates)
      : -1;
  return {
    dates: plan.dates,
    replicates,
    leaves: replicates * plan.leaves,
    photos: replicates * plan.days.length,
    checkPercent: CHECK_PERCENT,
    detectablePercent: level < 0 ? null : back(level),
    variancesFrom: from,
    names: await nameAdvice(
      context,
      input.cultivars.map(({ name }) => name),
    ),
  };
}
