import { SCALE_SOURCES } from '#grading';
import { ImageState } from '../generated/prisma/enums.ts';
import { NOT_DELETED } from '../services/experiments.ts';
import { IN_USE, setImageWithdrawn, setScale } from '../services/images.ts';
import { builder, rowId, wordEnum } from './builder.ts';
import { ExperimentType } from './experiment.ts';

const ImageStateType = builder.enumType(ImageState, { name: 'ImageState' });
const ScaleSourceType = wordEnum('ScaleSource', SCALE_SOURCES);

const ImageType = builder.prismaObject('Image', {
  description: 'An uploaded photo.',
  fields: (t) => ({
    id: t.exposeID('id'),
    experiment: t.relation('experiment'),
    path: t.exposeString('path', { description: 'Its path in the folder that was uploaded.' }),
    sha256: t.exposeString('sha256'),
    state: t.expose('state', { type: ImageStateType }),
    message: t.exposeString('message', {
      nullable: true,
      description: 'Why it failed, or a warning.',
    }),
    withdrawn: t.boolean({ resolve: ({ withdrawnAt }) => withdrawnAt !== null }),
    dpi: t.exposeInt('dpi', { nullable: true, description: 'Days post inoculation.' }),
    takenAt: t.string({
      nullable: true,
      description: "The camera's clock, as ISO 8601 with no time zone.",
      resolve: ({ takenAt }) => takenAt?.toISOString().slice(0, 19),
    }),
    width: t.exposeInt('width', { nullable: true, description: 'Pixels, upright.' }),
    height: t.exposeInt('height', { nullable: true, description: 'Pixels, upright.' }),
    pixelsPerMm: t.exposeFloat('pixelsPerMm', { nullable: true }),
    scaleSource: t.expose('scaleSource', { type: ScaleSourceType, nullable: true }),
    replicates: t.relation('replicates', { description: 'Empty where its place was refused.' }),
    leafCount: t.relationCount('observations'),
    originalUrl: t.string({ resolve: ({ id }) => `/files/images/${id}/original` }),
    previewUrl: t.string({
      description: 'An upright JPEG of at most 1,600 pixels.',
      resolve: ({ id }) => `/files/images/${id}/preview.jpg`,
    }),
  }),
});

builder.prismaObjectField(ExperimentType, 'images', (t) =>
  t.relatedConnection('images', {
    description: 'In the order of upload.',
    cursor: 'id',
    totalCount: true,
    args: {
      withMessage: t.arg.boolean({ description: 'Only photos that failed or have a warning.' }),
      withdrawn: t.arg.boolean({ description: 'Withdrawn photos instead of those in use.' }),
    },
    query: ({ withMessage, withdrawn }) => ({
      where: {
        ...(withdrawn ? { NOT: IN_USE } : IN_USE),
        message: withMessage ? { not: null } : undefined,
      },
      orderBy: { id: 'asc' },
    }),
  }),
);

builder.queryField('image', (t) =>
  t.prismaField({
    type: ImageType,
    nullable: true,
    args: { id: t.arg.id({ required: true }) },
    resolve: (query, _, { id }, { db }) =>
      db.image.findFirst({ ...query, where: { id: rowId(id), experiment: NOT_DELETED } }),
  }),
);

builder.mutationFields((t) => ({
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
