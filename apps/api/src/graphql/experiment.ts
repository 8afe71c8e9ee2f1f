import { DEFAULT_PROTOCOL } from '#grading';
import { protocolOf } from '../services/catalogue.ts';
import { createExampleTrial } from '../services/example.ts';
import {
  createExperiment,
  deleteExperiment,
  NOT_DELETED,
  restoreExperiment,
} from '../services/experiments.ts';
import { daysOf, type Progress, progressOf } from '../services/images.ts';
import { hasObservations } from '../services/observations.ts';
import { builder, rowId } from './builder.ts';
import { ProtocolType } from './catalogue.ts';

const ProgressType = builder.objectRef<Progress>('Progress').implement({
  description: 'Photos in each state.',
  fields: (t) => ({
    queued: t.exposeInt('queued'),
    graded: t.exposeInt('graded'),
    failed: t.exposeInt('failed'),
  }),
});

export const ExperimentType = builder.prismaObject('Experiment', {
  description: 'Cultivars screened under one protocol and graded by one model.',
  fields: (t) => ({
    id: t.exposeID('id'),
    name: t.exposeString('name'),
    generated: t.exposeBoolean('generated', { description: 'Its photos were drawn by code.' }),
    createdAt: t.string({
      description: 'ISO 8601.',
      resolve: ({ createdAt }) => createdAt.toISOString(),
    }),
    protocol: t.field({
      type: ProtocolType,
      select: { protocol: true },
      resolve: ({ protocol }) => protocolOf(protocol),
    }),
    model: t.relation('model', { description: 'The model that it is pinned to.' }),
    progress: t.field({
      type: ProgressType,
      resolve: ({ id }, _, context) => progressOf(context, id),
    }),
    hasLeaves: t.boolean({
      description: 'Whether there is anything to analyse yet.',
      resolve: ({ id }, _, context) => hasObservations(context, id),
    }),
    days: t.intList({
      description: 'The days post inoculation that have photos.',
      resolve: ({ id }, _, context) => daysOf(context, id),
    }),
    entries: t.relatedConnection('entries', {
      cursor: 'id',
      totalCount: true,
      query: { orderBy: { id: 'asc' } },
    }),
    inoculations: t.relatedConnection('inoculations', {
      cursor: 'id',
      query: { orderBy: { id: 'asc' } },
    }),
  }),
});

builder.queryFields((t) => ({
  experiments: t.prismaConnection({
    type: ExperimentType,
    description: 'Newest first.',
    cursor: 'id',
    totalCount: (_, __, { db }) => db.experiment.count({ where: NOT_DELETED }),
    resolve: (query, _, __, { db }) =>
      db.experiment.findMany({ ...query, where: NOT_DELETED, orderBy: { id: 'desc' } }),
  }),
  experiment: t.prismaField({
    type: ExperimentType,
    nullable: true,
    args: { id: t.arg.id({ required: true }) },
    resolve: (query, _, { id }, { db }) =>
      db.experiment.findFirst({ ...query, where: { id: rowId(id), ...NOT_DELETED } }),
  }),
}));

builder.mutationFields((t) => ({
  createExperiment: t.field({
    type: ExperimentType,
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
  deleteExperiment: t.field({
    type: ExperimentType,
    description: 'Hides an experiment. `restoreExperiment` brings it back.',
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, context) => deleteExperiment(context, rowId(id)),
  }),
  restoreExperiment: t.field({
    type: ExperimentType,
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, context) => restoreExperiment(context, rowId(id)),
  }),
}));
