import {
  CheckRole,
  Decision,
  type Entry,
  type Inoculation,
  type Replicate,
} from '../generated/prisma/client.ts';
import { formatDate } from '../services/dates.ts';
import { overrideControls, updateEntry } from '../services/experiments.ts';
import { builder, rowId } from './builder.ts';
import { ExperimentType } from './experiment.ts';
import { maybe, plain } from './fields.ts';

export const CheckRoleType = builder.enumType(CheckRole, {
  name: 'CheckRole',
  description: 'Cultivars are judged against the standard check, or else the susceptible one.',
});
const DecisionType = builder.enumType(Decision, {
  name: 'Decision',
  description: "A breeder's verdict on a cultivar.",
});

const EntryType = builder.prismaObject('Entry', {
  description: "A cultivar's part in one experiment.",
  fields: (t) => ({
    cultivar: t.relation('cultivar', { description: 'The cultivar.' }),
    experiment: t.relation('experiment', { description: 'The experiment.' }),
    ...plain<Entry>(t)({
      role: [maybe(CheckRoleType), 'Set if it is a check.'],
      decision: [maybe(DecisionType), 'Null until someone decides.'],
      note: ['String?', "A person's remark."],
    }),
  }),
});

builder.prismaObject('Inoculation', {
  description: 'One isolate applied on one date. What was not recorded is null.',
  fields: (t) => ({
    ...plain<Inoculation>(t)({
      id: ['ID', 'Its id.'],
      date: ['String?', 'YYYY-MM-DD.', ({ date }) => date && formatDate(date)],
      batchName: ['String?', 'What a table of scores called its batch.'],
      plannedBatch: ['Int?', "Its batch's number in the plan, from 1."],
      sporesPerMl: ['Float?', 'The dose, in spores a millilitre.'],
      volumeMicrolitres: ['Float?', "A droplet's volume, in microlitres."],
    }),
    isolate: t.relation('isolate', { nullable: true, description: 'What was applied.' }),
    replicates: t.relatedConnection('replicates', {
      description: 'In the order of their making.',
      cursor: 'id',
      query: { orderBy: { id: 'asc' } },
    }),
  }),
});

export const ReplicateType = builder.prismaObject('Replicate', {
  description: 'One cultivar in one block of an inoculation: the experimental unit.',
  fields: (t) => ({
    ...plain<Replicate>(t)({
      id: ['ID', 'Its id.'],
      block: ['String', 'The name that the replicates which stood together share.'],
      planned: ['Boolean', 'Whether the plan has it now.'],
      position: ['Int?', 'Its place in its block, from 1.'],
      labelCode: ['String?', 'What its printed label says.'],
      leavesExpected: ['Int?', 'The number of leaves that it was planned with.'],
    }),
    cultivar: t.relation('cultivar', { description: 'The cultivar.' }),
    inoculation: t.relation('inoculation', { description: 'Its isolate and date.' }),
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
      inoculationId: t.arg.id({ required: true, description: 'Any inoculation of the batch.' }),
      reason: t.arg.string(),
    },
    resolve: (_, { inoculationId, reason }, context) =>
      overrideControls(context, rowId(inoculationId), reason ?? null),
  }),
}));
