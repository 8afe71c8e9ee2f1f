import type { Protocol } from '#grading';
import { type Errors, type Manifest, namingNotice } from '#inference';
import type { Model, ModelVersion } from '../generated/prisma/client.ts';
import { currentProtocol } from '../services/catalogue.ts';
import { correctionsWhere } from '../services/models/corrections.ts';
import { currentModel, manifestOf } from '../services/models/store.ts';
import { adoptModel, improveModel } from '../services/models/versions.ts';
import { builder } from './builder.ts';
import { ProtocolType } from './catalogue.ts';
import { iso, maybe, plain, plainType } from './fields.ts';

const ErrorsType = plainType<Errors>(
  'ModelErrors',
  "A model against people's corrections.",
)({
  severity: ['Float', 'The mean difference, in points of severity.'],
  lesionIou: ['Float?', 'Lesion pixels that both mark, in percent of those that either does.'],
  namedRight: ['Float?', 'The percent of shared lesion pixels that have the right disease.'],
});

const TeachingType = plainType<NonNullable<Manifest['adapted']>>(
  'Teaching',
  'What a model learnt from corrections.',
)({
  leaves: ['Int', 'The number of corrected leaves.'],
  before: [ErrorsType, "Its parent's errors on them."],
  after: [ErrorsType, 'The errors on the same leaves, each measured by a fit that left it out.'],
});

const ModelType = builder.prismaObject('Model', {
  description: 'A model file, which never changes.',
  fields: (t) =>
    plain<Model>(t)({
      name: ['String', 'From its manifest.'],
      sha256: ['String', 'Of the file. Its first 12 digits are the model version in results.'],
      parent: [
        'String?',
        'The SHA-256 of the model that it was adapted from.',
        (model) => manifestOf(model).parent,
      ],
      terms: [
        'String?',
        'Limits that its training data sets on its use.',
        (model) => manifestOf(model).terms,
      ],
      teaching: [
        maybe(TeachingType),
        'Null unless it was adapted.',
        (model) => manifestOf(model).adapted,
      ],
    }),
});

const VersionType = builder.prismaObject('ModelVersion', {
  description: 'A model that this lab has taught or installed for a protocol.',
  fields: (t) => ({
    ...plain<ModelVersion>(t)({
      version: ['Int', 'From 1, within its protocol.'],
      author: ['String', 'Who made or installed it.'],
      createdAt: ['String', 'ISO 8601.', ({ createdAt }) => iso(createdAt)],
      adopted: ['Boolean', 'Whether new experiments get it.'],
      warnings: [['String'], 'What to know before adopting it.'],
    }),
    model: t.relation('model', { description: 'Its file.' }),
  }),
});

interface Models {
  protocol: Protocol;
  current: Model;
}

const ModelsType = builder.objectRef<Models>('ProtocolModels').implement({
  description: 'The models of one protocol.',
  fields: (t) => ({
    ...plain<Models>(t)({
      protocol: [ProtocolType, 'In its latest version.'],
      current: [ModelType, 'The one that new experiments get.'],
      notice: [
        'String?',
        "Set where that one cannot name all of the protocol's diseases.",
        ({ protocol, current }) => namingNotice(manifestOf(current), protocol),
      ],
      corrections: [
        'Int',
        'The number of painted leaves that the caller can teach it with.',
        ({ protocol }, context) =>
          context.db.observation.count({ where: correctionsWhere(context, protocol.name) }),
      ],
    }),
    versions: t.prismaField({
      type: [VersionType],
      description: "The lab's own, newest first.",
      resolve: (query, { protocol }, _, { db }) =>
        db.modelVersion.findMany({
          ...query,
          where: { protocolName: protocol.name },
          orderBy: { version: 'desc' },
        }),
    }),
  }),
});

builder.queryField('models', (t) =>
  t.field({
    type: ModelsType,
    description: 'The models of a protocol, by its name.',
    args: { protocol: t.arg.string({ required: true }) },
    async resolve(_, { protocol: name }, context) {
      const protocol = await currentProtocol(context.db, name);
      const current = await context.db.model.findUniqueOrThrow({
        where: { sha256: await currentModel(context, protocol) },
      });
      return { protocol, current };
    },
  }),
);

builder.mutationFields((t) => ({
  improveModel: t.field({
    type: VersionType,
    description:
      'Fits a new version to the 40 latest painted leaves of a protocol, in about a minute. Nothing uses it until it is adopted.',
    args: { protocol: t.arg.string({ required: true }) },
    resolve: (_, { protocol }, context) => improveModel(context, protocol),
  }),
  adoptModel: t.field({
    type: ProtocolType,
    description:
      'Gives new experiments a version, or with none the shipped model. `regradeExperiment` brings a running one to it.',
    args: { protocol: t.arg.string({ required: true }), version: t.arg.int() },
    resolve: (_, { protocol, version }, context) => adoptModel(context, protocol, version ?? null),
  }),
}));
