import { areaInMm2, type Box, equivalentDiameter, type Flag } from '#grading';
import type { Lesion } from '#inference';
import { type Grade, GradeSource, type Mask } from '../generated/prisma/client.ts';
import { scaleOfLeaf } from '../services/images.ts';
import { builder } from './builder.ts';
import { FlagType } from './catalogue.ts';
import { iso, maybe, plain, plainType } from './fields.ts';

const GradeSourceType = builder.enumType(GradeSource, {
  name: 'GradeSource',
  description: 'Who gave a grade.',
});

const BOX = {
  x: 'Pixels from the left edge.',
  y: 'Pixels from the top edge.',
  width: 'In pixels.',
  height: 'In pixels.',
};
export const MASK = {
  window: 'The part of the photo that it lies over.',
  width: 'Cells across.',
  height: 'Cells down.',
  diseases:
    'What the values from 2 up mean. `lesion`, or an empty list, stands for lesions with no name.',
  cells:
    'Base64 of raw DEFLATE of a byte a cell, row by row: 0 background, 1 healthy, 2 and up lesion.',
};

export const BoxType = plainType<Box>(
  'Box',
  "A rectangle in the upright photo's own pixels.",
)({
  x: ['Int', BOX.x],
  y: ['Int', BOX.y],
  width: ['Int', BOX.width],
  height: ['Int', BOX.height],
});

export const BoxInputType = builder.inputType('BoxInput', {
  description: "A rectangle in the upright photo's own pixels.",
  fields: (t) => ({
    x: t.int({ required: true, description: BOX.x }),
    y: t.int({ required: true, description: BOX.y }),
    width: t.int({ required: true, description: BOX.width }),
    height: t.int({ required: true, description: BOX.height }),
  }),
});

const LesionType = plainType<Lesion & { mm2: number | null }>(
  'Lesion',
  'One lesion. Millimetres are null without a scale.',
)({
  x: ['Int', "Its middle, in pixels from the photo's left edge."],
  y: ['Int', "Its middle, in pixels from the photo's top edge."],
  pixels: ['Int', 'Its area, in pixels.'],
  disease: ['String?', 'Null where lesions are not named.'],
  diameterPixels: ['Float', '2√(area/π), in pixels.', ({ pixels }) => equivalentDiameter(pixels)],
  areaMm2: ['Float?', 'Its area, in mm².', ({ mm2 }) => mm2],
  diameterMm: ['Float?', '2√(area/π), in mm.', ({ mm2 }) => mm2 && equivalentDiameter(mm2)],
  limitedByMargin: ['Boolean', "It has reached the leaf's edge."],
  limitedByLesion: ['Boolean', 'It has run into another lesion.'],
});

export const pictureUrl = (gradeId: number, large?: boolean | null): string =>
  `/files/grades/${gradeId}/${large ? 'large' : 'small'}.jpg`;

builder.prismaObject('Mask', {
  description: 'A grid of tissue classes, stretched over a window of the photo.',
  fields: (t) => ({
    ...plain<Mask>(t)({
      window: [BoxType, MASK.window],
      width: ['Int', MASK.width],
      height: ['Int', MASK.height],
      diseases: [['String'], MASK.diseases],
      cells: ['String', MASK.cells, ({ cells }) => Buffer.from(cells).toString('base64')],
    }),
    pictureUrl: t.string({
      description: 'A JPEG of the window, at most 320 pixels long, or 960 if `large`.',
      args: { large: t.arg.boolean() },
      resolve: ({ gradeId }, { large }) => pictureUrl(gradeId, large),
    }),
  }),
});

const WITH_SCALE = {
  observation: { select: { image: { select: { pixelsPerMm: true, perspective: true } } } },
} as const;

function mm2(
  pixels: number | null,
  grade: { box: unknown; observation: { image: Parameters<typeof scaleOfLeaf>[0] } },
): number | null {
  return pixels === null
    ? null
    : areaInMm2(pixels, scaleOfLeaf(grade.observation.image, grade.box));
}

const lesionsOf = (grade: { lesions: unknown }) => grade.lesions as Lesion[] | null;

export const GradeType = builder.prismaObject('Grade', {
  description:
    'One reading of a leaf, by a model or a person. It never changes. Areas are null where it has no mask.',
  fields: (t) => ({
    ...plain<Grade>(t)({
      id: ['ID', 'Its id.'],
      source: [GradeSourceType, 'Whether a model or a person gave it.'],
      author: ['String?', "The person's name."],
      createdAt: ['String', 'ISO 8601.', ({ createdAt }) => iso(createdAt)],
      severityPercent: [
        'Float?',
        "Lesion area over the leaf's area, 0 to 100. Null where only a grade or a diameter was scored.",
      ],
      grade: ['Int?', "On the protocol's scale, from 0."],
      lesionDiameterMm: ['Float?', 'As measured with calipers, in mm.'],
      uncertainty: ['Float?', 'Points of severity that the model is in doubt about.'],
      diagnosis: ['String?', "The model's name for the disease, or `healthy`."],
      confidence: ['Float?', 'The probability, 0 to 1, that the diagnosis is right.'],
      heatMapUrl: [
        'String?',
        "A PNG of the diagnosis's Grad-CAM map, to lay over the mask's window.",
        ({ id, diagnosis }) => diagnosis && `/files/grades/${id}/heat.png`,
      ],
      flags: [
        [FlagType],
        'Reasons to look at the leaf.',
        ({ flags }) => flags.map((name) => ({ name: name as Flag })),
      ],
      box: [maybe(BoxType), 'The tightest box around the leaf.'],
      leafPixels: ['Int?', "The leaf's area, in pixels."],
      lesionPixels: ['Int?', "The lesions' area, in pixels."],
      lesionCount: ['Int?', 'The number of lesions.', (grade) => lesionsOf(grade)?.length],
    }),
    model: t.relation('model', { nullable: true, description: "Null for a person's." }),
    leafMm2: t.float({
      nullable: true,
      description: "The leaf's area, in mm².",
      select: WITH_SCALE,
      resolve: (grade) => mm2(grade.leafPixels, grade),
    }),
    lesionMm2: t.float({
      nullable: true,
      description: "The lesions' area, in mm².",
      select: WITH_SCALE,
      resolve: (grade) => mm2(grade.lesionPixels, grade),
    }),
    lesions: t.field({
      type: [LesionType],
      nullable: true,
      description: 'Largest first.',
      select: WITH_SCALE,
      resolve: (grade) =>
        lesionsOf(grade)?.map((lesion) => ({ ...lesion, mm2: mm2(lesion.pixels, grade) })),
    }),
    mask: t.relation('mask', { nullable: true, description: 'Null for a typed score.' }),
  }),
});
