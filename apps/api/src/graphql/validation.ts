import type { Agreement } from '#statistics';
import type { Validation, ValidationScore } from '../generated/prisma/client.ts';
import { protocolOf } from '../services/catalogue.ts';
import {
  agreementOf,
  type ModelCheck,
  scoreBlind,
  startValidation,
} from '../services/review/validation.ts';
import { builder, rowId } from './builder.ts';
import { ExperimentType } from './experiment.ts';
import { iso, plain, plainType } from './fields.ts';
import { pictureUrl } from './grade.ts';

export const ModelCheckType = plainType<ModelCheck>(
  'ModelCheck',
  'Whether this lab has checked the model against blind scores.',
)({
  done: ['Boolean', 'Whether a check of this model under this protocol was finished.'],
  summary: ['String', 'The latest check, or its absence, in a sentence.'],
});

const AgreementType = plainType<Agreement>(
  'Agreement',
  "The model against a person's blind scores. What cannot be worked out is null.",
)({
  leaves: ['Int', 'The number of leaves.'],
  ccc: ['Float?', "Lin's concordance, from −1 to 1."],
  cccLower: ['Float?', 'The lower end of its 95% interval, from −1 to 1.'],
  cccUpper: ['Float?', 'The upper end of its 95% interval, from −1 to 1.'],
  meanDifference: ['Float', 'Model minus person, in points of severity.'],
  limitLower: ['Float?', '95% of differences lie above this, in points.'],
  limitUpper: ['Float?', '95% of differences lie below this, in points.'],
  meanAbsoluteError: ['Float', 'In points of severity.'],
  sameGrade: ['Float', 'The share of leaves, from 0 to 1, that get the same grade.'],
  kappaQuadratic: ['Float?', 'Weighted kappa of the grades, from −1 to 1.'],
});

const BlindLeafType = plainType<ValidationScore & { finished: boolean }>(
  'BlindLeaf',
  'A leaf of a sample. Nothing tells which it is until all are scored.',
)({
  id: ['ID', 'What `scoreBlind` takes.'],
  pictureUrl: [
    'String',
    'A JPEG of the leaf, with no mask.',
    ({ gradeId }) => pictureUrl(gradeId, true),
  ],
  personPercent: ['Float?', "The rater's severity, in percent."],
  modelPercent: [
    'Float?',
    "The model's severity, in percent.",
    (own) => (own.finished ? own.modelPercent : null),
  ],
  observationId: ['ID?', 'The leaf.', (own) => (own.finished ? own.observationId : null)],
});

const SCORES = { orderBy: { id: 'asc' } } as const;

const ValidationType = builder.prismaObject('Validation', {
  description: 'A random sample across the range of severity, which one person scores blind.',
  fields: (t) => ({
    ...plain<Validation>(t)({
      id: ['ID', 'Its id.'],
      rater: ['String', 'Who scores it.'],
      modelSha256: ['String', 'The model that it checks.'],
      createdAt: ['String', 'ISO 8601.', ({ createdAt }) => iso(createdAt)],
      finished: [
        'Boolean',
        'Whether every leaf has a score.',
        ({ finishedAt }) => finishedAt !== null,
      ],
    }),
    leaves: t.field({
      type: [BlindLeafType],
      description: 'In random order.',
      select: { scores: SCORES },
      resolve: ({ scores, finishedAt }) =>
        scores.map((score) => ({ ...score, finished: finishedAt !== null })),
    }),
    agreement: t.field({
      type: AgreementType,
      nullable: true,
      description: 'Null until it is finished.',
      select: { scores: SCORES, experiment: { select: { protocol: true } } },
      resolve: ({ scores, finishedAt, experiment }) =>
        finishedAt && agreementOf(scores, protocolOf(experiment.protocol).gradeLimits),
    }),
  }),
});

builder.prismaObjectField(ExperimentType, 'validations', (t) =>
  t.relatedConnection('validations', {
    description: 'Checks of its model, newest first.',
    cursor: 'id',
    query: { orderBy: { id: 'desc' } },
  }),
);

builder.mutationFields((t) => ({
  startValidation: t.field({
    type: ValidationType,
    description:
      'Draws a sample for the caller to score, equally from each grade as far as it can.',
    args: {
      experimentId: t.arg.id({ required: true }),
      size: t.arg.int({ required: true, defaultValue: 30, description: 'From 10 to 200 leaves.' }),
    },
    resolve: (_, { experimentId, size }, context) =>
      startValidation(context, rowId(experimentId), size),
  }),
  scoreBlind: t.field({
    type: ValidationType,
    description: 'Scores a leaf of a sample. This changes no result.',
    args: { id: t.arg.id({ required: true }), severityPercent: t.arg.float({ required: true }) },
    resolve: (_, { id, severityPercent }, context) =>
      scoreBlind(context, rowId(id), severityPercent),
  }),
}));
