import { DEFAULT_PROTOCOL, nameKey } from '#grading';
import { namingNotice } from '#inference';
import type { Experiment, Prisma } from '../generated/prisma/client.ts';
import { DELETED, mayEdit, permitted, visible } from '../services/access.ts';
import { protocolOf } from '../services/catalogue.ts';
import type { Context } from '../services/context.ts';
import { createExampleTrial } from '../services/example.ts';
import {
  createExperiment,
  deleteExperiment,
  lockExperiment,
  renameExperiment,
  restoreExperiment,
  unlockExperiment,
} from '../services/experiments.ts';
import { type Progress, progressOf } from '../services/images.ts';
import { currentModels, manifestOf, separateDiseases } from '../services/models/store.ts';
import { daysOf } from '../services/observations.ts';
import { regradeExperiment } from '../services/review/regrade.ts';
import { builder, rowId } from './builder.ts';
import { ProtocolType } from './catalogue.ts';
import { batched, iso, plain, plainType } from './fields.ts';

const ProgressType = plainType<Progress>(
  'Progress',
  'Numbers of photos in each state.',
)({
  queued: ['Int', 'Waiting to be graded.'],
  graded: ['Int', 'Graded and placed.'],
  inbox: ['Int', 'Waiting for a person to say where they belong.'],
  failed: ['Int', 'Unreadable.'],
});

const [progress, days, modelFor] = [batched(progressOf), batched(daysOf), batched(currentModels)];

export const ExperimentType = builder.prismaObject('Experiment', {
  description: 'Cultivars screened under one protocol and graded by one model.',
  fields: (t) => ({
    ...plain<Experiment>(t)({
      id: ['ID', 'Its id.'],
      name: ['String', 'Unique, whatever its case and spacing.'],
      owner: ['String?', 'Who created it.'],
      generated: ['Boolean', 'Its photos were drawn by code.'],
      createdAt: ['String', 'ISO 8601.', ({ createdAt }) => iso(createdAt)],
      lockedAt: [
        'String?',
        'When it was signed off, in ISO 8601. Null while it runs.',
        ({ lockedAt }) => iso(lockedAt),
      ],
      lockedBy: ['String?', 'Who signed it off.'],
      editable: [
        'Boolean',
        'Whether the caller may change it: it is not locked, and they may edit.',
        ({ lockedAt }, { user }) => !lockedAt && mayEdit(user),
      ],
      progress: [
        ProgressType,
        'How far its photos have come.',
        ({ id }, context) => progress(context, id),
      ],
      hasLeaves: [
        'Boolean',
        'Whether there is anything to analyse yet.',
        async ({ id }, context) => (await days(context, id)).length > 0,
      ],
      days: [
        ['Int'],
        'The days post inoculation that have leaves.',
        async ({ id }, context) => (await days(context, id)).filter((day) => day !== null),
      ],
    }),
    protocol: t.field({
      type: ProtocolType,
      description: 'In the version that it began with.',
      select: { protocol: true },
      resolve: ({ protocol }) => protocolOf(protocol),
    }),
    otherModel: t.boolean({
      description: 'Whether new experiments of its protocol get another model than its own.',
      select: { protocol: true },
      resolve: async ({ protocol, modelSha256 }, _, context) =>
        modelSha256 !== (await modelFor(context, protocolOf(protocol))),
    }),
    diseases: t.stringList({
      description: 'The diseases that it measures separately. Empty where lesions are all one.',
      select: { protocol: true, model: true },
      resolve: ({ protocol, model }) => separateDiseases(protocolOf(protocol), model),
    }),
    namingNotice: t.string({
      nullable: true,
      description: "Set where its model cannot name all of the protocol's diseases.",
      select: { protocol: true, model: true },
      resolve: ({ protocol, model }) => namingNotice(manifestOf(model), protocolOf(protocol)),
    }),
    model: t.relation('model', { description: 'The model that it is pinned to.' }),
    entries: t.relatedConnection('entries', {
      description: 'Its cultivars.',
      cursor: 'id',
      totalCount: true,
      query: { orderBy: { id: 'asc' } },
    }),
    inoculations: t.relatedConnection('inoculations', {
      description: 'Each isolate on each date.',
      cursor: 'id',
      query: { orderBy: { id: 'asc' } },
    }),
  }),
});

function experimentsWhere(
  context: Context,
  { name, deleted }: { name?: string | null; deleted?: boolean | null },
): Prisma.ExperimentWhereInput {
  return {
    ...(deleted ? { ...DELETED, ...permitted(context.user) } : visible(context)),
    key: name == null ? undefined : nameKey(name),
  };
}

builder.queryFields((t) => ({
  experiments: t.prismaConnection({
    type: ExperimentType,
    description: 'Newest first.',
    cursor: 'id',
    args: {
      name: t.arg.string({ description: 'Only the one of this name, in any case and spacing.' }),
      deleted: t.arg.boolean({
        description: 'Deleted experiments instead, which can be restored.',
      }),
    },
    totalCount: (_, args, context) =>
      context.db.experiment.count({ where: experimentsWhere(context, args) }),
    resolve: (query, _, args, context) =>
      context.db.experiment.findMany({
        ...query,
        where: experimentsWhere(context, args),
        orderBy: { id: 'desc' },
      }),
  }),
  experiment: t.prismaField({
    type: ExperimentType,
    nullable: true,
    description: 'One experiment.',
    args: { id: t.arg.id({ required: true }) },
    resolve: (query, _, { id }, context) =>
      context.db.experiment.findFirst({ ...query, where: { id: rowId(id), ...visible(context) } }),
  }),
}));

builder.mutationFields((t) => {
  const byId = (description: string, act: (context: Context, id: number) => Promise<Experiment>) =>
    t.field({
      type: ExperimentType,
      description,
      args: { id: t.arg.id({ required: true }) },
      resolve: (_, { id }, context) => act(context, rowId(id)),
    });
  return {
    createExperiment: t.field({
      type: ExperimentType,
      description: 'Starts an experiment, with no plan yet.',
      args: {
        name: t.arg.string({ required: true }),
        protocol: t.arg.string({ required: true, defaultValue: DEFAULT_PROTOCOL }),
      },
      resolve: (_, input, context) => createExperiment(context, input),
    }),
    createExampleTrial: t.field({
      type: ExperimentType,
      description:
        'Draws a trial and queues its trays for grading. Returns the existing one, if any.',
      resolve: (_, __, context) => createExampleTrial(context),
    }),
    renameExperiment: t.field({
      type: ExperimentType,
      description: 'Printed labels go on working.',
      args: { id: t.arg.id({ required: true }), name: t.arg.string({ required: true }) },
      resolve: (_, { id, name }, context) => renameExperiment(context, rowId(id), name),
    }),
    regradeExperiment: t.field({
      type: ExperimentType,
      description:
        'Grades every photo again. What people have corrected, accepted, removed or excluded stays so.',
      args: {
        id: t.arg.id({ required: true }),
        model: t.arg.string({
          description: 'Its SHA-256. By default the model that new experiments get.',
        }),
      },
      resolve: (_, { id, model }, context) => regradeExperiment(context, rowId(id), model ?? null),
    }),
    deleteExperiment: byId(
      'Hides an experiment. `restoreExperiment` brings it back.',
      deleteExperiment,
    ),
    restoreExperiment: byId('Brings back a deleted experiment.', restoreExperiment),
    lockExperiment: byId(
      'Signs an experiment off. Only decisions and notes can change afterwards.',
      lockExperiment,
    ),
    unlockExperiment: byId(
      'Lets a locked experiment be changed again. For admins.',
      unlockExperiment,
    ),
  };
});
