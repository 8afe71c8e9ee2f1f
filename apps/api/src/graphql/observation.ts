import {
  EXCLUSION_REASONS,
  type ExclusionReason,
  REACTIONS,
  type Site,
  STAGES,
  stageOf,
} from '#grading';
import { levelOfShares } from '../analysis/diseases.ts';
import type { Reading } from '../analysis/ledger.ts';
import type { Observation, Prisma } from '../generated/prisma/client.ts';
import { visible } from '../services/access.ts';
import type { Context } from '../services/context.ts';
import { neighboursOf, observationsWhere, PRESENT, standingsOf } from '../services/observations.ts';
import { builder, rowId, wordEnum } from './builder.ts';
import { batched, maybe, plain, plainType } from './fields.ts';

export const ReasonType = wordEnum(
  'ExclusionReason',
  Object.keys(EXCLUSION_REASONS) as ExclusionReason[],
  'Why a leaf is out. A `FULLY_BLIGHTED` one is not left out, but counts as 100%.',
);
export const ReactionType = wordEnum(
  'Reaction',
  REACTIONS,
  'What a droplet led to. `HR`, the hypersensitive response, is resistance.',
);

const LeftOutType = plainType<NonNullable<Reading['exclusion']>>(
  'LeftOut',
  'Why a reading is left out of results.',
)({
  reason: [ReasonType, 'The coded reason.'],
  note: ['String?', 'More on it.'],
});

const SiteType = plainType<Site>(
  'Site',
  'Where one droplet lay. Sites are taken to be the largest lesions, in order.',
)({
  reaction: [ReactionType, "A person's, or else proposed from the lesion's size and growth."],
  confirmed: ['Boolean', 'Whether a person gave or accepted the reaction.'],
  sporulation: ['Int?', "A person's score, from 0 to 3."],
  diameterMm: ['Float?', '2√(area/π), in mm.'],
});

const StageType = wordEnum(
  'Stage',
  STAGES,
  'Initial is under 10% of the leaf, mid up to 25%, severe up to 50%, and end above.',
);

const ShareType = plainType<{ disease: string; percent: number }>(
  'LeafDisease',
  "One disease's part in a leaf's severity.",
)({
  disease: ['String', 'Its name.'],
  percent: ['Float', 'Of the leaf, from 0 to 100.'],
  stage: [
    maybe(StageType),
    'Null where the leaf does not have it.',
    ({ percent }) => (percent ? stageOf(percent) : null),
  ],
});

const [neighbours, standing] = [batched(neighboursOf), batched(standingsOf)];

export const ObservationType = builder.prismaObject('Observation', {
  description: 'A leaf on one day.',
  fields: (t) => ({
    ...plain<Observation>(t)({
      id: ['ID', 'Its id.'],
      version: ['Int', 'Rises with each edit. An edit must give the version that its author saw.'],
      leafId: ['ID', 'The physical leaf, which is the same on every day.'],
      position: ['Int?', "Its number in the photo's reading order, from 1."],
      dpi: ['Int?', 'Days post inoculation.'],
      removed: ['Boolean', 'It is not a leaf, or was merged into another.'],
      reviewedBy: ['String?', 'Who last accepted or corrected it.'],
      exclusion: [
        maybe(LeftOutType),
        'Null if it counts.',
        async (own, context) => (await standing(context, own)).exclusion,
      ],
      thrownOut: [
        'Boolean',
        'It was thrown out as fully blighted, and counts as 100%.',
        async (own, context) => (await standing(context, own)).thrownOut ?? false,
      ],
      sites: [
        maybe([SiteType]),
        "One for each droplet. Null with neither a scale nor a person's word.",
        async (own, context) => (await standing(context, own)).sites,
      ],
      diseases: [
        [ShareType],
        'Each disease that was measured separately.',
        async (own, context) =>
          Object.entries((await standing(context, own)).shares ?? {}).map(([disease, percent]) => ({
            disease,
            percent,
          })),
      ],
      level: [
        'Int?',
        'Names the stages of its two largest diseases, from 0 to 9. Levels have no order.',
        async (own, context) => levelOfShares((await standing(context, own)).shares ?? {}),
      ],
      previousId: [
        'ID?',
        'The observation before it in its experiment.',
        async (own, context) => (await neighbours(context, own)).previous,
      ],
      nextId: [
        'ID?',
        'The observation after it in its experiment.',
        async (own, context) => (await neighbours(context, own)).next,
      ],
      nextFlaggedId: [
        'ID?',
        'The next that has a flag.',
        async (own, context) => (await neighbours(context, own)).nextFlagged,
      ],
    }),
    experiment: t.relation('experiment', { description: 'Its experiment.' }),
    replicate: t.prismaField({
      type: 'Replicate',
      description: 'Its replicate.',
      resolve: (query, { leafId }, _, { db }) =>
        db.leaf.findUniqueOrThrow({ where: { id: leafId } }).replicate(query),
    }),
    image: t.relation('image', { nullable: true, description: 'Null where it was scored by eye.' }),
    currentGrade: t.relation('currentGrade', {
      nullable: true,
      description: "What results use: a person's grade, or else the model's.",
    }),
    measuredGrade: t.relation('measuredGrade', {
      nullable: true,
      description: "The grade whose mask and lesions are used: a painted one, or else the model's.",
    }),
    modelGrade: t.relation('modelGrade', {
      nullable: true,
      description: "The model's latest grade.",
    }),
  }),
});

builder.prismaObjectField(ObservationType, 'course', (t) =>
  t.prismaField({
    type: [ObservationType],
    description: 'The same leaf on every day, this one included.',
    resolve: (query, { leafId }, _, { db }) =>
      db.leaf
        .findUniqueOrThrow({ where: { id: leafId } })
        .observations({ ...query, where: PRESENT, orderBy: { dpi: 'asc' } }),
  }),
);

const ORDERS = {
  PHOTO: [{ imageId: 'asc' }, { id: 'asc' }],
  MOST_SEVERE: [
    { currentGrade: { severityPercent: { sort: 'desc', nulls: 'last' } } },
    { id: 'asc' },
  ],
  LEAST_SEVERE: [{ currentGrade: { severityPercent: 'asc' } }, { id: 'asc' }],
} satisfies Record<string, Prisma.ObservationOrderByWithRelationInput[]>;
const OrderType = builder.enumType('ObservationOrder', {
  description: 'How observations are sorted.',
  values: Object.keys(ORDERS) as (keyof typeof ORDERS)[],
});

const FilterType = builder.inputType('ObservationFilter', {
  description: 'An observation must match every field that is given.',
  fields: (t) => ({
    experimentIds: t.idList({ description: 'In any of these experiments.' }),
    inoculationIds: t.idList({ description: 'In any of these inoculations.' }),
    imageId: t.id({ description: 'In this photo, even if it is withdrawn.' }),
    cultivar: t.string({ description: 'Its name or a synonym.' }),
    replicate: t.string({ description: 'The name of the block.' }),
    isolate: t.string({ description: "The isolate's name." }),
    dpi: t.int({ description: 'Days post inoculation.' }),
    grade: t.int({ description: 'Its current grade.' }),
    flagged: t.boolean({ description: 'Whether the model flagged it.' }),
    corrected: t.boolean({ description: "Whether its current grade is a person's." }),
  }),
});

function whereOf(
  context: Context,
  filter: typeof FilterType.$inferInput | null | undefined,
): Prisma.ObservationWhereInput {
  return observationsWhere(context, {
    ...filter,
    imageId: filter?.imageId == null ? null : rowId(filter.imageId),
    experimentIds: filter?.experimentIds?.map(rowId),
    inoculationIds: filter?.inoculationIds?.map(rowId),
  });
}

builder.queryFields((t) => ({
  observations: t.prismaConnection({
    type: ObservationType,
    description: 'Leaves, except those that were removed or are in withdrawn photos.',
    cursor: 'id',
    args: {
      filter: t.arg({ type: FilterType }),
      order: t.arg({ type: OrderType, required: true, defaultValue: 'PHOTO' }),
    },
    totalCount: (_, { filter }, context) =>
      context.db.observation.count({ where: whereOf(context, filter) }),
    async resolve(query, _, { filter, order }, context) {
      const { observation } = context.db;
      // Prisma starts from any row, so a made-up cursor would tell how severe a hidden leaf is.
      const start = query.cursor && { ...query.cursor, experiment: visible(context) };
      if (start && !(await observation.count({ where: start }))) return [];
      return observation.findMany({
        ...query,
        where: whereOf(context, filter),
        orderBy: ORDERS[order],
      });
    },
  }),
  observation: t.prismaField({
    type: ObservationType,
    nullable: true,
    description: 'One leaf on one day.',
    args: { id: t.arg.id({ required: true }) },
    resolve: (query, _, { id }, context) =>
      context.db.observation.findFirst({
        ...query,
        where: { id: rowId(id), experiment: visible(context) },
      }),
  }),
}));
