import type { ReplicateMean, Standing } from '#statistics';
import type { DiseaseSummary } from '../analysis/diseases.ts';
import { type CultivarWithLeaves, typicalOf } from '../analysis/results.ts';
import type { CheckRole } from '../generated/prisma/enums.ts';
import { AdjustedMeanType, DifferenceType } from './analysis-parts.ts';
import { builder, wordEnum } from './builder.ts';
import { CheckRoleType } from './design.ts';
import { plainType } from './fields.ts';
import { ObservationType } from './observation.ts';

const VerdictType = wordEnum(
  'Verdict',
  ['more-resistant', 'less-resistant', 'undecided', 'immune', 'check', 'untested'],
  "How a cultivar stands against the check, by Dunnett's test at 5%.",
);

const StandingType = builder.interfaceRef<Standing>('Standing').implement({
  fields: (t) => ({
    observed: t.exposeFloat('observed', {
      description: "The mean of its replicate means, in the trait's unit.",
    }),
    adjusted: t.expose('adjusted', { type: AdjustedMeanType, nullable: true }),
    verdict: t.expose('verdict', { type: VerdictType }),
    versusCheck: t.expose('versusCheck', { type: DifferenceType, nullable: true }),
    letters: t.exposeString('letters', {
      nullable: true,
      description: "Cultivars that share a letter do not differ by Tukey's test.",
    }),
  }),
});

const IsolateResultType = builder
  .objectRef<Standing & { isolate: string }>('IsolateResult')
  .implement({
    interfaces: [StandingType],
    fields: (t) => ({ isolate: t.exposeString('isolate') }),
  });

const ReplicateMeanType = builder.objectRef<ReplicateMean>('ReplicateMean').implement({
  fields: (t) => ({
    batch: t.exposeString('trial'),
    isolate: t.exposeString('isolate'),
    replicate: t.exposeString('replicate'),
    mean: t.exposeFloat('mean', { description: "In the trait's unit." }),
    leaves: t.exposeInt('leaves'),
  }),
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
    interfaces: [StandingType],
    fields: (t) => ({
      cultivar: t.exposeString('cultivar'),
      role: t.field({
        type: CheckRoleType,
        nullable: true,
        resolve: ({ role }) => role?.toUpperCase() as CheckRole | undefined,
      }),
      group: t.exposeInt('group', {
        nullable: true,
        description: 'An index into `groups`; null for the immune, which are listed apart.',
      }),
      rank: t.exposeInt('rank', { description: 'From 1, the most resistant, within its group.' }),
      replicates: t.expose('replicates', { type: [ReplicateMeanType] }),
      leaves: t.exposeInt('leaves'),
      incidence: t.exposeFloat('incidence', {
        description: 'Percent of leaves with a value above zero.',
      }),
      blup: t.float({
        nullable: true,
        description: "In the trait's unit.",
        resolve: ({ blup }) => blup?.value,
      }),
      diseaseIndex: t.exposeFloat('diseaseIndex', { nullable: true, description: '0 to 100.' }),
      susceptibility: t.exposeFloat('susceptibility', {
        nullable: true,
        description: "On Yuen and Forbes's scale. Needs rAUDPC and `susceptibleCheckValue`.",
      }),
      gradeCounts: t.exposeIntList('gradeCounts', { description: 'Leaves in each grade, from 0.' }),
      severities: t.floatList({
        description: "Each leaf's severity in percent on the last day analysed, lowest first.",
        resolve: ({ severities }) => severities.map(({ severity }) => severity),
      }),
      diseases: t.expose('diseases', {
        type: [DiseaseSummaryType],
        description: 'Empty unless diseases are measured separately.',
      }),
      levelCounts: t.exposeIntList('levelCounts', {
        description: 'The numbers of two-disease leaves at each level, from 0.',
      }),
      byIsolate: t.expose('byIsolate', {
        type: [IsolateResultType],
        description: 'Empty with a single isolate.',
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
