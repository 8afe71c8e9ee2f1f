import { type LeafMask, packCells } from '#grading';
import type { Seen } from '../services/review/editing-leaf.ts';
import { excludeLeaf, includeLeaf } from '../services/review/exclusions.ts';
import { linkLeaf, moveLeaf } from '../services/review/identity.ts';
import {
  addLeaf,
  mergeLeaves,
  paintLeaf,
  proposeMask,
  removeLeaf,
  splitLeaf,
} from '../services/review/masks.ts';
import { acceptLeaf, scoreLeaf, scoreSites, useModelGrade } from '../services/review/scores.ts';
import { builder, rowId } from './builder.ts';
import { plainType } from './fields.ts';
import { BoxInputType, BoxType, MASK } from './grade.ts';
import { ObservationType, ReactionType, ReasonType } from './observation.ts';

const SeenType = builder.inputType('SeenLeaf', {
  description:
    'A leaf as its editor saw it. If it has changed since, the edit fails with `CONFLICT`.',
  fields: (t) => ({
    id: t.id({ required: true, description: "The observation's id." }),
    version: t.int({ required: true, description: "The observation's version." }),
  }),
});

const seen = ({ id, version }: typeof SeenType.$inferInput): Seen => ({ id: rowId(id), version });

const SiteInputType = builder.inputType('SiteInput', {
  description: "A person's reading of one droplet site.",
  fields: (t) => ({
    reaction: t.field({
      type: ReactionType,
      required: true,
      description: 'What the droplet led to.',
    }),
    sporulation: t.int({ description: 'From 0 to 3; above 0 only where it is sporulating.' }),
  }),
});

const MaskInputType = builder.inputType('MaskInput', {
  description: 'A grid of tissue classes, of at most 1,024 cells each way.',
  fields: (t) => ({
    window: t.field({ type: BoxInputType, required: true, description: MASK.window }),
    width: t.int({ required: true, description: MASK.width }),
    height: t.int({ required: true, description: MASK.height }),
    cells: t.string({ required: true, description: MASK.cells }),
    diseases: t.stringList({ required: true, defaultValue: [], description: MASK.diseases }),
  }),
});

const ProposalType = plainType<LeafMask & { imageId: number }>(
  'ProposedMask',
  'What the model sees in a window. Nothing is stored.',
)({
  window: [BoxType, MASK.window],
  width: ['Int', MASK.width],
  height: ['Int', MASK.height],
  diseases: [['String'], MASK.diseases],
  cells: ['String', MASK.cells, ({ cells }) => Buffer.from(packCells(cells)).toString('base64')],
  pictureUrl: [
    'String',
    'A JPEG of the window.',
    ({ imageId, window: { x, y, width, height } }) =>
      `/files/images/${imageId}/window.jpg?box=${[x, y, width, height]}`,
  ],
});

builder.mutationFields((t) => {
  const leaf = () => t.arg({ type: SeenType, required: true });
  const onLeaf = (description: string, act: typeof acceptLeaf) =>
    t.field({
      type: ObservationType,
      description,
      args: { leaf: leaf() },
      resolve: (_, args, context) => act(context, seen(args.leaf)),
    });
  const pixel = () => t.arg.float({ required: true, description: "In the photo's own pixels." });
  return {
    acceptLeaf: onLeaf(
      'Agrees with a leaf as it is, and confirms the reactions proposed for it.',
      acceptLeaf,
    ),
    useModelGrade: onLeaf(
      "Sets a leaf's corrections aside, and goes back to the model's grade.",
      useModelGrade,
    ),
    includeLeaf: onLeaf('Lifts each exclusion that covers this day.', includeLeaf),
    removeLeaf: onLeaf('Removes something that is not a leaf.', removeLeaf),
    scoreLeaf: t.field({
      type: ObservationType,
      description: "Adds a person's severity or grade, which outranks the model's.",
      args: {
        leaf: leaf(),
        severityPercent: t.arg.float(),
        grade: t.arg.int({
          description: "Stands for the middle of its range, unless the leaf's severity is in it.",
        }),
      },
      resolve: (_, { leaf, ...score }, context) => scoreLeaf(context, seen(leaf), score),
    }),
    scoreSites: t.field({
      type: ObservationType,
      description: 'Gives the reaction at each droplet, largest lesion first.',
      args: { leaf: leaf(), sites: t.arg({ type: [SiteInputType], required: true }) },
      resolve: (_, { leaf, sites }, context) =>
        scoreSites(
          context,
          seen(leaf),
          sites.map(({ reaction, sporulation }) => ({
            reaction,
            sporulation: sporulation ?? null,
          })),
        ),
    }),
    excludeLeaf: t.field({
      type: ObservationType,
      description:
        'Takes a leaf out of results over some days, including days that are yet to come.',
      args: {
        leaf: leaf(),
        reason: t.arg({ type: ReasonType, required: true }),
        note: t.arg.string(),
        fromDpi: t.arg.int({ description: 'By default from the start.' }),
        toDpi: t.arg.int({ description: 'By default to the end.' }),
      },
      resolve: (_, { leaf, ...excluding }, context) => excludeLeaf(context, seen(leaf), excluding),
    }),
    paintLeaf: t.field({
      type: ObservationType,
      description:
        "Gives a leaf new cells on the grid of its measured grade's mask, and measures it again.",
      args: {
        leaf: leaf(),
        cells: t.arg.string({ required: true, description: MASK.cells }),
        diseases: t.arg.stringList({ description: `${MASK.diseases} By default as before.` }),
      },
      resolve: (_, { leaf, cells, diseases }, context) =>
        paintLeaf(context, seen(leaf), cells, diseases ?? undefined),
    }),
    splitLeaf: t.field({
      type: ObservationType,
      description: 'Cuts a leaf in two, along the straight line through two points.',
      args: { leaf: leaf(), x1: pixel(), y1: pixel(), x2: pixel(), y2: pixel() },
      resolve: (_, { leaf, ...line }, context) => splitLeaf(context, seen(leaf), line),
    }),
    mergeLeaves: t.field({
      type: ObservationType,
      description: 'Makes one leaf of two in one photo. `other` is removed.',
      args: { leaf: leaf(), other: leaf() },
      resolve: (_, { leaf, other }, context) => mergeLeaves(context, seen(leaf), seen(other)),
    }),
    linkLeaf: t.field({
      type: ObservationType,
      description:
        "Says that a leaf is the one in another day's photo. Whichever was taken for that one swaps with it.",
      args: {
        leaf: leaf(),
        sameAs: t.arg.id({ required: true, description: "The other observation's id." }),
      },
      resolve: (_, { leaf, sameAs }, context) => linkLeaf(context, seen(leaf), rowId(sameAs)),
    }),
    moveLeaf: t.field({
      type: ObservationType,
      description: "Gives a leaf to another of its photo's replicates.",
      args: { leaf: leaf(), replicateId: t.arg.id({ required: true }) },
      resolve: (_, { leaf, replicateId }, context) =>
        moveLeaf(context, seen(leaf), rowId(replicateId)),
    }),
    proposeMask: t.field({
      type: ProposalType,
      description: 'A start for painting a leaf that was missed.',
      args: {
        imageId: t.arg.id({ required: true }),
        window: t.arg({ type: BoxInputType, required: true }),
      },
      resolve: async (_, { imageId, window }, context) => ({
        ...(await proposeMask(context, rowId(imageId), { ...window })),
        imageId: rowId(imageId),
      }),
    }),
    addLeaf: t.field({
      type: ObservationType,
      description: 'Adds a leaf that was missed.',
      args: {
        imageId: t.arg.id({ required: true }),
        mask: t.arg({ type: MaskInputType, required: true }),
        replicateId: t.arg.id({ description: 'Needed where the photo shows several.' }),
      },
      resolve: (_, { imageId, mask, replicateId }, context) =>
        addLeaf(context, rowId(imageId), mask, replicateId ? rowId(replicateId) : null),
    }),
  };
});
