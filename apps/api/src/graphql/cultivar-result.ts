import type { ReplicateMean, Standing } from '#statistics';
import type { DiseaseSummary } from '../analysis/diseases.ts';
import { type CultivarWithLeaves, typicalOf } from '../analysis/results.ts';
import { AdjustedMeanType, DifferenceType } from './analysis-parts.ts';
import { builder, wordEnum } from './builder.ts';
import { CheckRoleType } from './design.ts';
import { maybe, plain, plainType } from './fields.ts';
import { ObservationType } from './observation.ts';

const VerdictType = wordEnum(
  'Verdict',
  ['more-resistant', 'less-resistant', 'undecided', 'immune', 'check', 'untested'],
  "How a cultivar stands against the check, by Dunnett's test at 5%.",
);

const StandingType = builder.interfaceRef<Standing>('Standing').implement({
  description: 'What is known of a cultivar, over all isolates or against one.',
  fields: (t) =>
    plain<Standing>(t)({
      observed: ['Float', "The mean of its replicate means, in the trait's unit."],
      adjusted: [maybe(AdjustedMeanType), 'Null where it is in no model.'],
      verdict: [VerdictType, 'How it stands against the check.'],
      versusCheck: [maybe(DifferenceType), 'Null for the check, and where there is no test.'],
      letters: ['String?', "Cultivars that share a letter do not differ by Tukey's test."],
    }),
});

type IsolateResult = CultivarWithLeaves['byIsolate'][number];

const IsolateResultType = builder.objectRef<IsolateResult>('IsolateResult').implement({
  description: 'A cultivar against one isolate.',
  interfaces: [StandingType],
  fields: (t) => plain<IsolateResult>(t)({ isolate: ['String', "The isolate's name."] }),
});

const ReplicateMeanType = plainType<ReplicateMean>(
  'ReplicateMean',
  'One replicate, as the analysis takes it.',
)({
  batch: ['String', "Its batch's name.", ({ trial }) => trial],
  isolate: ['String', "The isolate's name. Empty where it was not recorded."],
  replicate: ['String', "The block's name."],
  mean: ['Float', "Of its leaves, in the trait's unit."],
  leaves: ['Int', 'The number of leaves that count.'],
});

const DiseaseSummaryType = plainType<DiseaseSummary>(
  'DiseaseSummary',
  "One disease on a cultivar's leaves, on the last day analysed.",
)({
  disease: ['String', 'Its name.'],
  meanPercent: [
    'Float?',
    'The mean of replicate means, in percent of the leaf. Null where it was not measured.',
  ],
  leaves: ['Int', 'The number of leaves on which it was measured.'],
  stageCounts: [
    ['Int'],
    'The numbers of leaves that have it at the initial, mid, severe and end stage.',
  ],
});

export const CultivarResultType = builder
  .objectRef<CultivarWithLeaves>('CultivarResult')
  .implement({
    description: 'A cultivar in a ranking.',
    interfaces: [StandingType],
    fields: (t) => ({
      ...plain<CultivarWithLeaves>(t)({
        cultivar: ['String', "The cultivar's name."],
        role: [maybe(CheckRoleType), 'Set if it is a check.', ({ role }) => role?.toUpperCase()],
        group: ['Int?', 'An index into `groups`; null for the immune, which are listed apart.'],
        rank: ['Int', 'From 1, the most resistant, within its group.'],
        replicates: [[ReplicateMeanType], 'The units that its mean rests on.'],
        leaves: ['Int', 'The number of leaves that count.'],
        incidence: ['Float', 'Percent of leaves with a value above zero.'],
        blup: [
          'Float?',
          "Its mean shrunk towards the trial's, in the trait's unit.",
          ({ blup }) => blup?.value,
        ],
        diseaseIndex: ['Float?', 'Its mean grade over the highest grade, from 0 to 100.'],
        susceptibility: [
          'Float?',
          "On Yuen and Forbes's scale. Needs rAUDPC and `susceptibleCheckValue`.",
        ],
        gradeCounts: [['Int'], 'Leaves in each grade, from 0.'],
        severities: [
          ['Float'],
          "Each leaf's severity in percent on the last day analysed, lowest first.",
          ({ severities }) => severities.map(({ severity }) => severity),
        ],
        diseases: [[DiseaseSummaryType], 'Empty unless diseases are measured separately.'],
        levelCounts: [['Int'], 'The numbers of two-disease leaves at each level, from 0.'],
        byIsolate: [[IsolateResultType], 'Empty with a single isolate.'],
      }),
      typicalLeaves: t.prismaField({
        type: [ObservationType],
        description: 'Up to 12 leaves spread evenly through its range: one is the median.',
        args: { count: t.arg.int({ required: true, defaultValue: 1 }) },
        // Prisma gathers `findUnique` calls of one tick into one query.
        resolve: (query, { severities }, { count }, { db }) =>
          Promise.all(
            typicalOf(severities, count).map((id) =>
              db.observation.findUniqueOrThrow({ ...query, where: { id } }),
            ),
          ),
      }),
    }),
  });
