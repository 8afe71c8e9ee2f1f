import { type ResolveCursorConnectionArgs, resolveCursorConnection } from '@pothos/plugin-relay';
import { EXCLUSION_REASONS, type ExclusionReason, spanText } from '#grading';
import { groupBy } from '#statistics';
import type { Change, Exclusion } from '../generated/prisma/client.ts';
import { isRevertible, revertChange } from '../services/changes.ts';
import { PRESENT } from '../services/observations.ts';
import { builder, PAGE, rowId } from './builder.ts';
import { ExperimentType } from './experiment.ts';
import { batched, iso, plain } from './fields.ts';
import { ImageType } from './image.ts';
import { ObservationType, ReasonType } from './observation.ts';

const ChangeType = builder.prismaObject('Change', {
  description: 'One thing that a person did.',
  fields: (t) =>
    plain<Change>(t)({
      id: ['ID', 'Its id.'],
      author: ['String', 'Who did it.'],
      createdAt: ['String', 'ISO 8601.', ({ createdAt }) => iso(createdAt)],
      summary: ['String', 'What was done, and what was there before.'],
      imageId: ['ID?', 'The photo concerned.'],
      revertible: ['Boolean', 'Whether `revertChange` can undo it.', isRevertible],
      revertedBy: ['String?', 'Who undid it.'],
    }),
});

const ExclusionType = builder.prismaObject('Exclusion', {
  description: "A person's ruling that takes a leaf out over some days.",
  fields: (t) => ({
    ...plain<Exclusion>(t)({
      reason: [ReasonType, 'The coded reason.'],
      note: ['String?', 'More on it.'],
      fromDpi: ['Int?', 'Its first day post inoculation. Null is from the start.'],
      toDpi: ['Int?', 'Its last day post inoculation. Null is to the end.'],
      summary: [
        'String',
        'All of this in words.',
        (own) =>
          [EXCLUSION_REASONS[own.reason as ExclusionReason], spanText(own), own.note]
            .filter(Boolean)
            .join(', '),
      ],
    }),
    observation: t.relation('observation', { description: 'Where it was made.' }),
  }),
});

const NEWEST_FIRST = { id: 'desc' } as const;

const changesOfLeaf = batched(async ({ db }, ids: readonly number[]) => {
  const changes = await db.change.findMany({
    where: { leafIds: { hasSome: [...ids] } },
    orderBy: NEWEST_FIRST,
  });
  const byLeaf = groupBy(
    changes.flatMap((change) => change.leafIds.map((id) => ({ id, change }))),
    ({ id }) => id,
  );
  return ids.map((id) => byLeaf.get(id)?.map(({ change }) => change) ?? []);
});

const changesOfImage = batched(async ({ db }, ids: readonly number[]) => {
  const changes = await db.change.findMany({
    where: { imageId: { in: [...ids] } },
    orderBy: NEWEST_FIRST,
  });
  const byImage = groupBy(changes, ({ imageId }) => imageId);
  return ids.map((id) => byImage.get(id) ?? []);
});

const exclusionsOf = batched(async ({ db }, ids: readonly number[]) => {
  const all = await db.exclusion.findMany({
    where: { leaf: { observations: { some: { experimentId: { in: [...ids] }, ...PRESENT } } } },
    include: { observation: { select: { experimentId: true } } },
    orderBy: { id: 'asc' },
  });
  const byExperiment = groupBy(all, ({ observation }) => observation.experimentId);
  // Pothos would take this part of the observation for all of it.
  return ids.map((id) => byExperiment.get(id)?.map(({ observation: _, ...own }) => own) ?? []);
});

builder.prismaObjectField(ObservationType, 'changes', (t) =>
  t.field({
    type: [ChangeType],
    description: 'What was done to this leaf, on any day, newest first.',
    resolve: ({ leafId }, _, context) => changesOfLeaf(context, leafId),
  }),
);

builder.prismaObjectField(ImageType, 'changes', (t) =>
  t.field({
    type: [ChangeType],
    description: 'What was done to it and its leaves, newest first.',
    resolve: ({ id }, _, context) => changesOfImage(context, id),
  }),
);

builder.prismaObjectFields(ExperimentType, (t) => ({
  changes: t.relatedConnection('changes', {
    description: 'Its history, newest first.',
    cursor: 'id',
    totalCount: true,
    query: { orderBy: NEWEST_FIRST },
  }),
  exclusions: t.connection({
    type: ExclusionType,
    description: 'The exclusions in force, in the order of their making.',
    resolve: ({ id }, args, context) =>
      resolveCursorConnection(
        { args, ...PAGE, toCursor: (exclusion) => String(exclusion.id) },
        async ({ after, before, limit, inverted }: ResolveCursorConnectionArgs) => {
          const [from, to] = [after ? rowId(after) : 0, before ? rowId(before) : Infinity];
          const between = (await exclusionsOf(context, id)).filter(
            (own) => own.id > from && own.id < to,
          );
          return (inverted ? between.reverse() : between).slice(0, limit);
        },
      ),
  }),
}));

builder.mutationField('revertChange', (t) =>
  t.field({
    type: ChangeType,
    description:
      'Puts things back as they were before a change. Fails with `CONFLICT` if they have changed again since.',
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, context) => revertChange(context, rowId(id)),
  }),
);
