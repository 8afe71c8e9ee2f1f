import { areaInMm2, type Box, equivalentDiameter, type Flag } from '#grading';
import type { Lesion } from '#inference';
import { GradeSource } from '../generated/prisma/enums.ts';
import { builder } from './builder.ts';
import { FlagType } from './catalogue.ts';

const GradeSourceType = builder.enumType(GradeSource, { name: 'GradeSource' });

const BoxType = builder.objectRef<Box>('Box').implement({
  description: "In the upright photo's own pixels, from its top left corner.",
  fields: (t) => ({
    x: t.exposeInt('x'),
    y: t.exposeInt('y'),
    width: t.exposeInt('width'),
    height: t.exposeInt('height'),
  }),
});

const LesionType = builder.objectRef<Lesion & { mm2: number | null }>('Lesion').implement({
  description:
    "Positions and pixels are the upright photo's. Millimetres are null without a scale.",
  fields: (t) => ({
    x: t.exposeInt('x'),
    y: t.exposeInt('y'),
    pixels: t.exposeInt('pixels'),
    diameterPixels: t.float({
      description: '2√(area/π).',
      resolve: ({ pixels }) => equivalentDiameter(pixels),
    }),
    areaMm2: t.exposeFloat('mm2', { nullable: true }),
    diameterMm: t.float({
      nullable: true,
      description: '2√(area/π).',
      resolve: ({ mm2 }) => mm2 && equivalentDiameter(mm2),
    }),
    limitedByMargin: t.exposeBoolean('limitedByMargin', {
      description: "It has reached the leaf's edge.",
    }),
    limitedByLesion: t.exposeBoolean('limitedByLesion', {
      description: 'It has run into another lesion.',
    }),
  }),
});

builder.prismaObject('Mask', {
  description: 'A grid of tissue classes, stretched over a window of the photo.',
  fields: (t) => ({
    window: t.field({ type: BoxType, resolve: ({ window }) => window as unknown as Box }),
    width: t.exposeInt('width', { description: 'Cells across.' }),
    height: t.exposeInt('height', { description: 'Cells down.' }),
    cells: t.string({
      description:
        'Base64 of raw DEFLATE of a byte a cell, row by row: 0 background, 1 healthy, 2 lesion.',
      resolve: ({ cells }) => Buffer.from(cells).toString('base64'),
    }),
    pictureUrl: t.string({
      description: 'A JPEG of the window, at most 320 pixels long, or 960 if `large`.',
      args: { large: t.arg.boolean() },
      resolve: ({ gradeId }, { large }) =>
        `/files/grades/${gradeId}/${large ? 'large' : 'small'}.jpg`,
    }),
  }),
});

const WITH_SCALE = {
  observation: { select: { image: { select: { pixelsPerMm: true } } } },
} as const;

function mm2(
  pixels: number | null,
  grade: { observation: { image: { pixelsPerMm: number | null } | null } },
): number | null {
  return pixels === null ? null : areaInMm2(pixels, grade.observation.image?.pixelsPerMm);
}

const lesionsOf = (grade: { lesions: unknown }) => grade.lesions as Lesion[] | null;

export const GradeType = builder.prismaObject('Grade', {
  description: 'One reading of a leaf, by a model or a person. It never changes.',
  fields: (t) => ({
    id: t.exposeID('id'),
    source: t.expose('source', { type: GradeSourceType }),
    model: t.relation('model', { nullable: true }),
    createdAt: t.string({
      description: 'ISO 8601.',
      resolve: ({ createdAt }) => createdAt.toISOString(),
    }),
    severityPercent: t.exposeFloat('severityPercent', {
      description: "Lesion area over the leaf's area, 0 to 100.",
    }),
    grade: t.exposeInt('grade', { description: "On the protocol's scale." }),
    uncertainty: t.exposeFloat('uncertainty', {
      nullable: true,
      description: 'Points of severity that the model is in doubt about.',
    }),
    diagnosis: t.exposeString('diagnosis', { nullable: true }),
    confidence: t.exposeFloat('confidence', {
      nullable: true,
      description: 'The probability, 0 to 1, that the diagnosis is right.',
    }),
    heatMapUrl: t.string({
      nullable: true,
      description: "A PNG of the diagnosis's Grad-CAM map, to lay over the mask's window.",
      resolve: ({ id, diagnosis }) => diagnosis && `/files/grades/${id}/heat.png`,
    }),
    flags: t.field({
      type: [FlagType],
      resolve: ({ flags }) => flags.map((name) => ({ name: name as Flag })),
    }),
    box: t.field({ type: BoxType, nullable: true, resolve: ({ box }) => box as Box | null }),
    leafPixels: t.exposeInt('leafPixels', { nullable: true }),
    lesionPixels: t.exposeInt('lesionPixels', { nullable: true }),
    leafMm2: t.float({
      nullable: true,
      select: WITH_SCALE,
      resolve: (grade) => mm2(grade.leafPixels, grade),
    }),
    lesionMm2: t.float({
      nullable: true,
      select: WITH_SCALE,
      resolve: (grade) => mm2(grade.lesionPixels, grade),
    }),
    lesionCount: t.int({ nullable: true, resolve: (grade) => lesionsOf(grade)?.length }),
    lesions: t.field({
      type: [LesionType],
      nullable: true,
      description: 'Largest first.',
      select: WITH_SCALE,
      resolve: (grade) =>
        lesionsOf(grade)?.map((lesion) => ({ ...lesion, mm2: mm2(lesion.pixels, grade) })),
    }),
    mask: t.relation('mask', { nullable: true }),
  }),
});
