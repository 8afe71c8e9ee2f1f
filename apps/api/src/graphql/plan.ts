import { groupBy } from '#statistics';
import { formatDate } from '../services/dates.ts';
import { adviseOnPlan, type NameAdvice, type PlanAdvice } from '../services/plan/advice.ts';
import { plannedReplicates } from '../services/plan/labels.ts';
import type { PlannedCultivar, StoredPlan } from '../services/plan/plan.ts';
import { copyExperiment, plannedCultivars, savePlan } from '../services/plan/save.ts';
import type { NamedReplicate } from '../services/replicates.ts';
import { builder, rowId } from './builder.ts';
import { CheckRoleType } from './design.ts';
import { ExperimentType } from './experiment.ts';
import { batched, maybe, plainType } from './fields.ts';

const SAYS = {
  name: "The cultivar's name.",
  role: 'Set if it is a check. Checks are in every batch.',
  cultivars: 'The cultivars, checks included.',
  seed: 'The same seed and names give the same layout.',
  isolates: "The isolates' names, without the mock.",
  mock: 'Each batch also has water on its susceptible check.',
  replicates: 'The number of blocks for each isolate.',
  leaves: 'Leaves, or inoculated leaflets, in each replicate.',
  droplets: 'Droplets on each leaf or leaflet.',
  days: 'Days post inoculation on which photos are due.',
  dates: "Each batch's inoculation date, as YYYY-MM-DD. Batches with none follow day by day.",
  perBatch: 'The most cultivars, checks included, on one date. Null puts all in one batch.',
};

const PlannedCultivarType = plainType<PlannedCultivar>(
  'PlannedCultivar',
  'A cultivar of a plan.',
)({
  name: ['String', SAYS.name],
  role: [maybe(CheckRoleType), SAYS.role],
});

const cultivarsOf = batched(async (context, ids: readonly number[]) => {
  const all = groupBy(
    await plannedCultivars(context, [...ids]),
    ({ experimentId }) => experimentId,
  );
  return ids.map((id) => all.get(id) ?? []);
});

const PlaceType = plainType<NamedReplicate>(
  'PlannedPlace',
  'Where one replicate stands.',
)({
  date: [
    'String',
    'Of its inoculation, as YYYY-MM-DD.',
    ({ inoculation: { date } }) => date && formatDate(date),
  ],
  isolate: ['String', "The isolate's name.", ({ inoculation }) => inoculation.isolate?.name],
  replicate: ['String', "The block's name.", ({ block }) => block],
  position: ['Int', 'Its place in the block, from 1.'],
  cultivar: ['String', SAYS.name, ({ cultivar }) => cultivar.name],
  labelCode: ['String', 'What its label says.'],
});

const layoutOf = batched(async (context, ids: readonly number[]) => {
  const all = groupBy(
    await plannedReplicates(context, [...ids]),
    ({ inoculation }) => inoculation.experimentId,
  );
  return ids.map((id) => all.get(id) ?? []);
});

const PlanType = plainType<StoredPlan & { id: number }>(
  'Plan',
  'A randomised complete block design, in batches that repeat the checks.',
)({
  cultivars: [[PlannedCultivarType], SAYS.cultivars, ({ id }, context) => cultivarsOf(context, id)],
  layout: [
    [PlaceType],
    'Every planned replicate, block by block.',
    ({ id }, context) => layoutOf(context, id),
  ],
  seed: ['Int', SAYS.seed],
  isolates: [['String'], SAYS.isolates],
  mock: ['Boolean', SAYS.mock],
  replicates: ['Int', SAYS.replicates],
  leaves: ['Int', SAYS.leaves],
  droplets: ['Int', SAYS.droplets],
  days: [['Int'], SAYS.days],
  dates: [['String'], SAYS.dates],
  perBatch: ['Int?', SAYS.perBatch],
});

const CultivarInputType = builder.inputType('PlannedCultivarInput', {
  description: 'A cultivar of a plan.',
  fields: (t) => ({
    name: t.string({ required: true, description: SAYS.name }),
    role: t.field({ type: CheckRoleType, description: SAYS.role }),
  }),
});

const RenamingType = builder.inputType('Renaming', {
  description: 'An isolate under a new name.',
  fields: (t) => ({
    from: t.string({ required: true, description: 'Its name in the stored plan.' }),
    to: t.string({ required: true, description: 'Its name in this one.' }),
  }),
});

const PlanInputType = builder.inputType('PlanInput', {
  description: 'The whole plan, as it should be.',
  fields: (t) => ({
    cultivars: t.field({ type: [CultivarInputType], required: true, description: SAYS.cultivars }),
    seed: t.int({ description: `${SAYS.seed} By default the stored one, or a random one.` }),
    isolates: t.stringList({ required: true, description: SAYS.isolates }),
    renamed: t.field({
      type: [RenamingType],
      description: 'Isolates that keep their labels and data under a new name.',
    }),
    mock: t.boolean({ required: true, defaultValue: false, description: SAYS.mock }),
    replicates: t.int({ required: true, description: SAYS.replicates }),
    leaves: t.int({ required: true, description: SAYS.leaves }),
    droplets: t.int({ required: true, defaultValue: 1, description: SAYS.droplets }),
    days: t.intList({ required: true, description: SAYS.days }),
    dates: t.stringList({ required: true, description: SAYS.dates }),
    perBatch: t.int({ description: SAYS.perBatch }),
  }),
});

const NameAdviceType = plainType<NameAdvice>(
  'NameAdvice',
  'A name that deserves a second look.',
)({
  name: ['String', 'As it was given.'],
  takenAs: ['String?', 'The cultivar that it is a synonym of.'],
  nearMisses: [['String'], 'Cultivars that it may be a slip for. They are never merged unasked.'],
});

const AdviceType = plainType<PlanAdvice>(
  'PlanAdvice',
  'What a plan comes to.',
)({
  dates: [['String'], "Each batch's inoculation date."],
  replicates: ['Int', 'Labels needed: replicates of all cultivars and isolates, and of the mock.'],
  leaves: ['Int', 'Leaves needed.'],
  photos: ['Int', 'Photos over all days, with one replicate in each.'],
  checkPercent: ['Float', "The check's severity, in percent, that `detectablePercent` assumes."],
  detectablePercent: [
    'Float?',
    'A cultivar at this severity, in percent, or less is told from the check with 80% power, on one isolate.',
  ],
  variancesFrom: [
    'String?',
    'The earlier experiment whose variances were used. Null where usual ones were assumed.',
  ],
  names: [[NameAdviceType], 'Synonyms and near misses among the names.'],
});

builder.prismaObjectField(ExperimentType, 'plan', (t) =>
  t.field({
    type: PlanType,
    nullable: true,
    description: "Null where the photos' names make up the design.",
    resolve: ({ id, plan }) => (plan ? { ...(plan as unknown as StoredPlan), id } : null),
  }),
);

builder.queryField('planAdvice', (t) =>
  t.field({
    type: AdviceType,
    description: 'Checks a plan without saving it.',
    args: {
      experimentId: t.arg.id({ required: true }),
      plan: t.arg({ type: PlanInputType, required: true }),
    },
    resolve: (_, { experimentId, plan }, context) =>
      adviseOnPlan(context, rowId(experimentId), plan),
  }),
);

builder.mutationFields((t) => ({
  savePlan: t.field({
    type: ExperimentType,
    description:
      'Makes or changes the plan. What it drops keeps its label and its data, and is no longer due.',
    args: {
      experimentId: t.arg.id({ required: true }),
      plan: t.arg({ type: PlanInputType, required: true }),
    },
    resolve: (_, { experimentId, plan }, context) => savePlan(context, rowId(experimentId), plan),
  }),
  copyExperiment: t.field({
    type: ExperimentType,
    description:
      'A new experiment with the same protocol and plan, a new layout and labels, and no data.',
    args: {
      id: t.arg.id({ required: true }),
      name: t.arg.string({ required: true }),
      date: t.arg.string({
        required: true,
        description: 'Of the first inoculation, as YYYY-MM-DD.',
      }),
    },
    resolve: (_, { id, name, date }, context) => copyExperiment(context, rowId(id), name, date),
  }),
}));
