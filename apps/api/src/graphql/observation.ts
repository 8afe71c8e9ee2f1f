import type { Prisma } from '../generated/prisma/client.ts';
import { NOT_DELETED } from '../services/experiments.ts';
import {
  correctSeverity,
  excludeObservation,
  neighbourOf,
  observationsWhere,
} from '../services/observations.ts';
import { builder, rowId } from './builder.ts';
import { GradeType } from './grade.ts';

export const ObservationType = builder.prismaObject('Observation', {
  description: 'A leaf on one day.',
  fields: (t) => ({
    id: t.exposeID('id'),
    experiment: t.relation('experiment'),
    replicate: t.prismaField({
      type: 'Replicate',
      resolve: (query, { leafId }, _, { db }) =>
        db.leaf.findUniqueOrThrow({ where: { id: leafId } }).replicate(query),
    }),
    image: t.relation('image', { nullable: true }),
    position: t.exposeInt('position', {
      nullable: true,
      description: "Its number in the photo's reading order, from 1.",
    }),
    dpi: t.exposeInt('dpi', { nullable: true, description: 'Days post inoculation.' }),
    exclusion: t.exposeString('exclusion', {
      nullable: true,
      description: 'Why it is left out of results.',
    }),
    previousId: t.id({
      nullable: true,
      description: 'The observation before it in its experiment.',
      resolve: (observation, _, context) => neighbourOf(context, observation, 'previous'),
    }),
    nextId: t.id({
      nullable: true,
      description: 'The observation after it in its experiment.',
      args: { flagged: t.arg.boolean({ description: 'The next that has a flag.' }) },
      resolve: (observation, { flagged }, context) =>
        neighbourOf(context, observation, 'next', flagged || null),
    }),
    currentGrade: t.relation('currentGrade', {
      nullable: true,
      description: "What results use: a person's grade, or else the model's.",
    }),
    modelGrade: t.field({
      type: GradeType,
      nullable: true,
      description: "The model's latest grade, which has the mask and the lesions.",
      select: (_, __, nested) => ({
        grades: nested({ where: { source: 'MODEL' }, orderBy: { id: 'desc' }, take: 1 } as const),
      }),
      resolve: ({ grades }) => grades[0],
    }),
  }),
});

const ORDERS = {
  PHOTO: [{ imageId: 'asc' }, { id: 'asc' }],
  MOST_SEVERE: [{ currentGrade: { severityPercent: 'desc' } }, { id: 'asc' }],
  LEAST_SEVERE: [{ currentGrade: { severityPercent: 'asc' } }, { id: 'asc' }],
} satisfies Record<string, Prisma.ObservationOrderByWithRelationInput[]>;
const OrderType = builder.enumType('ObservationOrder', {
  values: Object.keys(ORDERS) as (keyof typeof ORDERS)[],
});

const FilterType = builder.inputType('ObservationFilter', {
  description: 'An observation must match every field that is given.',
  fields: (t) => ({
    experimentIds: t.idList(),
    inoculationIds: t.idList(),
    imageId: t.id(),
    cultivar: t.string(),
    replicate: t.string({ description: 'The name of the block.' }),
    isolate: t.string(),
    dpi: t.int(),
    grade: t.int(),
    flagged: t.boolean(),
    excluded: t.boolean(),
    corrected: t.boolean(),
  }),
});

function whereOf(
  filter: typeof FilterType.$inferInput | null | undefined,
): Prisma.ObservationWhereInput {
  const imageId = filter?.imageId == null ? null : rowId(filter.imageId);
  return observationsWhere({
    ...filter,
    imageId,
    experimentIds: filter?.experimentIds?.map(rowId),
    inoculationIds: filter?.inoculationIds?.map(rowId),
  });
}

builder.queryFields((t) => ({
  observations: t.prismaConnection({
    type: ObservationType,
    description: 'Leaves, except those of withdrawn photos.',
    cursor: 'id',
    args: {
      filter: t.arg({ type: FilterType }),
      order: t.arg({ type: OrderType, required: true, defaultValue: 'PHOTO' }),
    },
    totalCount: (_, { filter }, { db }) => db.observation.count({ where: whereOf(filter) }),
    resolve: (query, _, { filter, order }, { db }) =>
      db.observation.findMany({ ...query, where: whereOf(filter), orderBy: ORDERS[order] }),
  }),
  observation: t.prismaField({
    type: ObservationType,
    nullable: true,
    args: { id: t.arg.id({ required: true }) },
    resolve: (query, _, { id }, { db }) =>
      db.observation.findFirst({ ...query, where: { id: rowId(id), experiment: NOT_DELETED } }),
  }),
}));

builder.mutationFields((t) => ({
  excludeObservation: t.field({
    type: ObservationType,
    description: 'Leaves a leaf out of results. With no reason, includes it again.',
    args: { id: t.arg.id({ required: true }), reason: t.arg.string() },
    resolve: (_, { id, reason }, context) => excludeObservation(context, rowId(id), reason ?? null),
  }),
  correctSeverity: t.field({
    type: ObservationType,
    description:
      "Adds a person's severity, which outranks the model's. With none, goes back to the model's.",
    args: { id: t.arg.id({ required: true }), severityPercent: t.arg.float() },
    resolve: (_, { id, severityPercent }, context) =>
      correctSeverity(context, rowId(id), severityPercent ?? null),
  }),
}));
