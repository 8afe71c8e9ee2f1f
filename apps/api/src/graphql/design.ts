import { CheckRole, Decision } from '../generated/prisma/enums.ts';
import { overrideControls, updateEntry } from '../services/experiments.ts';
import { formatDate, parseDate } from '../services/replicates.ts';
import { builder, rowId } from './builder.ts';
import { ExperimentType } from './experiment.ts';

export const CheckRoleType = builder.enumType(CheckRole, { name: 'CheckRole' });
const DecisionType = builder.enumType(Decision, { name: 'Decision' });

const EntryType = builder.prismaObject('Entry', {
  description: "A cultivar's part in one experiment.",
  fields: (t) => ({
    cultivar: t.relation('cultivar'),
    experiment: t.relation('experiment'),
    role: t.expose('role', {
      type: CheckRoleType,
      nullable: true,
      description: 'Set if it is a check.',
    }),
    decision: t.expose('decision', { type: DecisionType, nullable: true }),
    note: t.exposeString('note', { nullable: true }),
  }),
});

builder.prismaObject('Inoculation', {
  description: 'One isolate applied on one date. What was not recorded is null.',
  fields: (t) => ({
    id: t.exposeID('id'),
    isolate: t.relation('isolate', { nullable: true }),
    date: t.string({
      nullable: true,
      description: 'YYYY-MM-DD.',
      resolve: ({ date }) => date && formatDate(date),
    }),
    replicates: t.relatedConnection('replicates', {
      cursor: 'id',
      query: { orderBy: { id: 'asc' } },
    }),
  }),
});

builder.prismaObject('Replicate', {
  description: 'One cultivar in one block of an inoculation: the experimental unit.',
  fields: (t) => ({
    id: t.exposeID('id'),
    block: t.exposeString('block'),
    cultivar: t.relation('cultivar'),
    inoculation: t.relation('inoculation'),
  }),
});

builder.mutationFields((t) => ({
  updateEntry: t.field({
    type: EntryType,
    description: 'Changes the arguments that are given, and clears those given as null.',
    args: {
      experimentId: t.arg.id({ required: true }),
      cultivar: t.arg.string({ required: true }),
      role: t.arg({ type: CheckRoleType }),
      decision: t.arg({ type: DecisionType }),
      note: t.arg.string(),
    },
    resolve: (_, { experimentId, cultivar, ...change }, context) =>
      updateEntry(context, rowId(experimentId), cultivar, change),
  }),
  overrideControls: t.field({
    type: ExperimentType,
    description:
      'Lets a batch count although its controls failed. With no reason, withholds it again.',
    args: {
      experimentId: t.arg.id({ required: true }),
      date: t.arg.string({
        description: "The batch's inoculation date; null for the undated batch.",
      }),
      reason: t.arg.string(),
    },
    resolve: (_, { experimentId, date, reason }, context) =>
      overrideControls(context, rowId(experimentId), parseDate(date), reason ?? null),
  }),
}));
