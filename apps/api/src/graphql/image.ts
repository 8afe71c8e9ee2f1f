import { SCALE_SOURCES } from '#grading';
import { type Image, ImageState, LeafSide, PlacedBy } from '../generated/prisma/client.ts';
import { visible } from '../services/access.ts';
import { IN_USE, setImageWithdrawn, setScale } from '../services/images.ts';
import { arrivalOf } from '../services/intake/place.ts';
import { placeImage } from '../services/intake/placing.ts';
import { type NameReading, previewNames } from '../services/intake/preview.ts';
import { QUESTIONS, type Question } from '../services/intake/question.ts';
import { builder, rowId, wordEnum } from './builder.ts';
import { ExperimentType } from './experiment.ts';
import { batched, maybe, plain, plainType } from './fields.ts';

const ImageStateType = builder.enumType(ImageState, {
  name: 'ImageState',
  description: 'A photo in the `INBOX` waits for `placeImage`.',
});
const ScaleSourceType = wordEnum('ScaleSource', SCALE_SOURCES, 'Where a scale came from.');
const PlacedByType = builder.enumType(PlacedBy, {
  name: 'PlacedBy',
  description: 'What told which replicate a photo shows.',
});
const LeafSideType = builder.enumType(LeafSide, {
  name: 'LeafSide',
  description: 'The side of the leaves that faces the camera.',
});
const RelationType = wordEnum(
  'PhotoRelation',
  ['adds', 'replaces'],
  'How a photo stands to another of its replicate, day and side.',
);

const QuestionType = wordEnum(
  'InboxQuestion',
  QUESTIONS,
  'Its replicate, its day, or whether it replaces another photo or adds to it.',
);

const questionOf = ({ state, question }: Image) =>
  state === 'INBOX' ? (question as Question | null) : null;

const codesOf = (image: Image) => arrivalOf(image).labels.flatMap(({ code }) => code ?? []);

const ownersOfLabels = batched(async ({ db }, images: readonly Image[]) => {
  const rows = await db.replicate.findMany({
    where: { labelCode: { in: images.flatMap(codesOf) } },
    select: { id: true, labelCode: true, inoculation: { select: { experimentId: true } } },
  });
  const ids = new Map(
    rows.map(({ id, labelCode, inoculation }) => [`${inoculation.experimentId} ${labelCode}`, id]),
  );
  return images.map((image) =>
    codesOf(image).flatMap((code) => ids.get(`${image.experimentId} ${code}`) ?? []),
  );
});

export const ImageType = builder.prismaObject('Image', {
  description: 'An uploaded photo.',
  fields: (t) => ({
    ...plain<Image>(t)({
      id: ['ID', 'Its id.'],
      path: ['String', 'Its path in the folder that was uploaded.'],
      sha256: ['String', 'Of the original file.'],
      state: [ImageStateType, 'How far it has come.'],
      message: ['String?', 'Why it failed or waits, or a warning.'],
      withdrawn: [
        'Boolean',
        'It was removed or replaced, and counts nowhere.',
        ({ withdrawnAt }) => withdrawnAt !== null,
      ],
      replacedById: ['ID?', 'The retake that counts in its place.'],
      placedBy: [maybe(PlacedByType), 'Null until it has a place.'],
      labelCodes: [['String'], 'The labels that were read in it.', codesOf],
      asks: [
        maybe(QuestionType),
        'What it needs to be told, while it is in the inbox.',
        (image) => questionOf(image)?.about,
      ],
      dpi: ['Int?', 'Days post inoculation.'],
      side: [
        maybe(LeafSideType),
        "Null where it was not given, and so is taken for the protocol's.",
      ],
      takenBy: ['String?', 'Who uploaded it.'],
      takenAt: [
        'String?',
        "The camera's clock, as ISO 8601 with no time zone.",
        ({ takenAt }) => takenAt?.toISOString().slice(0, 19),
      ],
      width: ['Int?', 'In pixels, upright.'],
      height: ['Int?', 'In pixels, upright.'],
      pixelsPerMm: [
        'Float?',
        'Its scale in pixels a millimetre: at its labels, where those gave it.',
      ],
      scaleSource: [maybe(ScaleSourceType), 'Null without a scale.'],
      originalUrl: ['String', 'The untouched file.', ({ id }) => `/files/images/${id}/original`],
      previewUrl: [
        'String',
        'An upright JPEG of at most 1,600 pixels.',
        ({ id }) => `/files/images/${id}/preview.jpg`,
      ],
    }),
    experiment: t.relation('experiment', { description: 'Its experiment.' }),
    replicates: t.prismaField({
      type: ['Replicate'],
      description: 'Those that it shows. Empty until it has a place.',
      // Prisma gathers `findUnique` calls of one tick into one query.
      resolve: (query, { replicateIds }, _, { db }) =>
        Promise.all(
          replicateIds.map((id) => db.replicate.findUniqueOrThrow({ ...query, where: { id } })),
        ),
    }),
    labelled: t.prismaField({
      type: ['Replicate'],
      description: "The experiment's replicates whose labels were read in it.",
      async resolve(query, image, _, context) {
        const owners = await ownersOfLabels(context, image);
        return Promise.all(
          owners.map((id) => context.db.replicate.findUniqueOrThrow({ ...query, where: { id } })),
        );
      },
    }),
    rival: t.prismaField({
      type: 'Image',
      nullable: true,
      description:
        'The photo that it may replace, while it waits in the inbox for that to be said.',
      resolve(query, image, _, { db }) {
        const id = questionOf(image)?.rivalId;
        return id ? db.image.findUnique({ ...query, where: { id } }) : null;
      },
    }),
    leafCount: t.relationCount('observations', {
      description: 'The number of leaves in it.',
      where: { removed: false },
    }),
  }),
});

builder.prismaObjectField(ExperimentType, 'images', (t) =>
  t.relatedConnection('images', {
    description: 'In the order of upload.',
    cursor: 'id',
    totalCount: true,
    args: {
      ids: t.arg.idList({ description: 'Only these.' }),
      state: t.arg({ type: ImageStateType }),
      withMessage: t.arg.boolean({
        description: 'Only photos that failed, wait or have a warning.',
      }),
      withdrawn: t.arg.boolean({ description: 'Withdrawn photos instead of those in use.' }),
    },
    query: ({ ids, state, withMessage, withdrawn }) => ({
      where: {
        ...(withdrawn ? { NOT: IN_USE } : IN_USE),
        id: ids ? { in: ids.map(rowId) } : undefined,
        state: state ?? undefined,
        message: withMessage ? { not: null } : undefined,
      },
      orderBy: { id: 'asc' },
    }),
  }),
);

const NameReadingType = plainType<NameReading>(
  'NameReading',
  'How a path would be read if the photo had no label.',
)({
  path: ['String', 'As it was given.'],
  place: ['String?', 'Its replicate and day, in words.'],
  problem: ['String?', 'Why it gives no place.'],
  known: ['Boolean', 'The experiment has a photo of this path already.'],
});

const NamedReplicateType = builder.inputType('NamedReplicate', {
  description: 'A planned experiment must have it. Any other gains it if it is new.',
  fields: (t) => ({
    cultivar: t.string({ required: true, description: 'Its name or a synonym.' }),
    replicate: t.string({ required: true, description: "Its block's name." }),
    isolate: t.string({ description: 'Needed where the plan has several.' }),
    date: t.string({
      description: 'Of its inoculation, as YYYY-MM-DD. Needed for a check in several batches.',
    }),
  }),
});

builder.queryFields((t) => ({
  image: t.prismaField({
    type: ImageType,
    nullable: true,
    description: 'One photo.',
    args: { id: t.arg.id({ required: true }) },
    resolve: (query, _, { id }, context) =>
      context.db.image.findFirst({
        ...query,
        where: { id: rowId(id), experiment: visible(context) },
      }),
  }),
  previewNames: t.field({
    type: [NameReadingType],
    description: 'Reads up to 2,000 paths as an upload would, and stores nothing.',
    args: {
      experimentId: t.arg.id({ description: 'Left out for an experiment that is yet to be made.' }),
      uploads: t.arg.stringList({
        required: true,
        description: "Each upload's query string, such as `path=Cara/1/a.jpg&dpi=5`.",
      }),
    },
    resolve: (_, { experimentId, uploads }, context) =>
      previewNames(context, experimentId ? rowId(experimentId) : null, uploads),
  }),
}));

builder.mutationFields((t) => ({
  placeImage: t.field({
    type: ImageType,
    description:
      'Says where a photo in the inbox belongs, or moves one with its corrections. What is left out stays.',
    args: {
      id: t.arg.id({ required: true }),
      replicates: t.arg({ type: [NamedReplicateType], description: 'In reading order.' }),
      layout: t.arg.string({
        description: 'For several replicates: `rows`, `columns` or a grid such as `2x3`.',
      }),
      dpi: t.arg.int(),
      side: t.arg({ type: LeafSideType }),
      relation: t.arg({ type: RelationType }),
    },
    resolve: (_, { id, ...placing }, context) => placeImage(context, rowId(id), placing),
  }),
  setImageWithdrawn: t.field({
    type: ImageType,
    description: 'A withdrawn photo and its leaves are kept, but count nowhere.',
    args: { id: t.arg.id({ required: true }), withdrawn: t.arg.boolean({ required: true }) },
    resolve: (_, { id, withdrawn }, context) => setImageWithdrawn(context, rowId(id), withdrawn),
  }),
  setScale: t.field({
    type: ImageType,
    description: 'Sets the scale from a line drawn along a ruler in the photo.',
    args: {
      id: t.arg.id({ required: true }),
      pixels: t.arg.float({
        required: true,
        description: "The line's length in the photo's own pixels.",
      }),
      millimetres: t.arg.float({ required: true }),
      alsoSimilar: t.arg.boolean({
        required: true,
        defaultValue: false,
        description:
          'Also for photos of the same size and day, unless a label or scanner scaled them.',
      }),
    },
    resolve: (_, { id, ...line }, context) => setScale(context, rowId(id), line),
  }),
}));
