import { resolveArrayConnection } from '@pothos/plugin-relay';
import { nameKey, UserError } from '#grading';
import { SCALES } from '#statistics';
import { methodsOf, type Results, resultsOf } from '../analysis/results.ts';
import { modelCheckOf } from '../services/review/validation.ts';
import {
  AnalysedTraitType,
  BatchType,
  CurveType,
  GroupType,
  InoculationPartType,
  NoteType,
  PairType,
  ReproductionType,
} from './analysis-parts.ts';
import { builder, PAGE, rowId, wordEnum } from './builder.ts';
import { TraitType } from './catalogue.ts';
import { CultivarResultType } from './cultivar-result.ts';
import { ExperimentType } from './experiment.ts';
import { askedOnce, plain } from './fields.ts';
import { ModelCheckType } from './validation.ts';

const ScaleType = wordEnum(
  'AnalysisScale',
  SCALES,
  'What values are turned into before the model is fitted. `ANGULAR` is arcsin √(percent/100), in radians.',
);
const MAX_COMPARED = 100;

const [results, modelCheck] = [askedOnce(resultsOf), askedOnce(modelCheckOf)];

function named<Item extends { cultivar: string }>(
  items: Item[],
  names: string[] | null | undefined,
): Item[] {
  const keys = names && new Set(names.map(nameKey));
  return keys ? items.filter(({ cultivar }) => keys.has(nameKey(cultivar))) : items;
}

const AnalysisType = builder.objectRef<Results>('Analysis').implement({
  description:
    'Cultivars compared, with replicates as the unit. Mocks and excluded leaves are left out.',
  fields: (t) => ({
    ...plain<Results>(t)({
      headline: ['String', 'The answer in a sentence.', ({ analysis }) => analysis.headline],
      trait: [AnalysedTraitType, 'What was compared.', ({ analysis }) => analysis.trait],
      scale: [
        ScaleType,
        'The scale on which the model was fitted.',
        ({ analysis }) => analysis.scale,
      ],
      days: [['Int'], 'Every day post inoculation in the data.', ({ analysis }) => analysis.days],
      gradeLimits: [
        ['Float'],
        'The highest severity, in percent, of each grade from 0.',
        ({ analysis }) => analysis.gradeLimits,
      ],
      check: ['String?', 'The cultivar that verdicts refer to.', ({ analysis }) => analysis.check],
      validated: [
        'Boolean',
        'Whether every analysed batch passed its controls.',
        ({ analysis }) => analysis.validated,
      ],
      groups: [
        [GroupType],
        "One for each set of cultivars that can be compared. The check's comes first.",
        ({ analysis }) => analysis.groups,
      ],
    }),
    cultivars: t.connection({
      type: CultivarResultType,
      description: 'Immune cultivars first, then each group from the most resistant down.',
      args: { names: t.arg.stringList({ description: 'Only these.' }) },
      resolve: ({ cultivars }, args) =>
        resolveArrayConnection({ args, ...PAGE }, named(cultivars, args.names)),
    }),
    batches: t.field({
      type: [BatchType],
      description: 'Each batch, withheld ones included.',
      resolve: ({ analysis, study }) =>
        analysis.batches.map((batch) => ({
          ...batch,
          inoculationId: study.inoculations.find(({ trial }) => trial === batch.trial)?.id,
        })),
    }),
    inoculations: t.field({
      type: [InoculationPartType],
      description: 'Those that have readings, whichever isolate was asked for.',
      resolve: ({ analysis, study }) => {
        const units = analysis.cultivars.flatMap(({ replicates }) => replicates);
        return study.inoculations.map((inoculation) => ({
          ...inoculation,
          counted: units.some(
            ({ trial, isolate }) => trial === inoculation.trial && isolate === inoculation.isolate,
          ),
        }));
      },
    }),
    notes: t.field({
      type: [NoteType],
      description: 'What to know before trusting the ranking.',
      resolve: ({ analysis, study }) => [...study.notes, ...analysis.notes],
    }),
    diseases: t.stringList({
      description: 'The diseases that can be analysed separately.',
      resolve: ({ study }) => study.diseases,
    }),
    modelChecks: t.field({
      type: [ModelCheckType],
      description:
        'One for each model that its experiments are pinned to. Empty where no model gave a reading.',
      resolve: ({ experiments, analysis }, _, context) => {
        const byModel = new Map(
          experiments.map((experiment) => [experiment.modelSha256, experiment]),
        );
        const used = analysis.modelVersions.length ? [...byModel.values()] : [];
        return Promise.all(used.map((experiment) => modelCheck(context, experiment)));
      },
    }),
    methods: t.string({
      description: 'A paragraph on what was done, for a report.',
      resolve: methodsOf,
    }),
    differences: t.field({
      type: [PairType],
      description:
        'Every pair among these cultivars that can be tested, adjusted for all pairs of the group.',
      args: { cultivars: t.arg.stringList({ required: true }), isolate: t.arg.string() },
      resolve: ({ analysis, study }, { cultivars, isolate }, { analyst }) => {
        const names = named(analysis.cultivars, cultivars).map(({ cultivar }) => cultivar);
        if (names.length > MAX_COMPARED)
          throw new UserError(`Compare at most ${MAX_COMPARED} cultivars at once.`, 'TOO_LARGE');
        return analyst.run('compareCultivars', study.rows, study.options, names, isolate);
      },
    }),
    curves: t.connection({
      type: CurveType,
      description: "Each cultivar's course over the days.",
      args: { names: t.arg.stringList({ description: 'Only these.' }) },
      resolve: async ({ analysis, study }, args, { analyst }) => {
        const curves =
          analysis.days.length > 1
            ? await analyst.run('progressCurves', study.rows, study.options)
            : [];
        return resolveArrayConnection({ args, ...PAGE }, named(curves, args.names));
      },
    }),
    reproduceInR: t.field({
      type: ReproductionType,
      description: 'The same analysis, to run in R.',
      resolve: ({ study }, _, { analyst }) =>
        analyst.run('reproduceInR', study.rows, study.options),
    }),
  }),
});

const SettingsType = builder.inputType('AnalysisSettings', {
  description: 'What to analyse, and how.',
  fields: (t) => ({
    trait: t.field({ type: TraitType, description: "By default the protocol's." }),
    dpi: t.int({
      description: "Days post inoculation. By default the protocol's day, or else the last.",
    }),
    disease: t.string({
      description: "Analyses this disease's share of the leaf, in place of all lesions together.",
    }),
    isolate: t.string({ description: 'Analyses this isolate alone.' }),
    scale: t.field({ type: ScaleType, description: 'By default angular.' }),
    pooled: t.boolean({ description: 'Keeps immune cultivars in the model.' }),
    susceptibleCheckValue: t.float({
      description: "The susceptible check's place on the susceptibility scale, 0 to about 9.",
    }),
  }),
});

builder.queryField('analysis', (t) =>
  t.field({
    type: AnalysisType,
    description: 'One experiment, or several of one protocol that share checks.',
    args: {
      experimentIds: t.arg.idList({ required: true }),
      settings: t.arg({ type: SettingsType }),
    },
    resolve: (_, { experimentIds, settings }, context) =>
      resultsOf(context, { ...settings, experimentIds: experimentIds.map(rowId) }),
  }),
);

builder.prismaObjectField(ExperimentType, 'analysis', (t) =>
  t.field({
    type: AnalysisType,
    description: 'Its cultivars compared.',
    args: { settings: t.arg({ type: SettingsType }) },
    resolve: ({ id }, { settings }, context) =>
      results(context, { ...settings, experimentIds: [id] }),
  }),
);
