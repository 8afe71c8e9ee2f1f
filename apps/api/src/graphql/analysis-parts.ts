import type {
  AdjustedMean,
  AnalysedTrait,
  Batch,
  ControlResult,
  Difference,
  FTest,
  Group,
  PairDifference,
  ProgressCurve,
  Reproduction,
} from '#statistics';
import type { StudyNote } from '../analysis/notes.ts';
import type { StudyInoculation } from '../analysis/study.ts';
import { wordEnum } from './builder.ts';
import { maybe, plainType } from './fields.ts';

const SE = 'Its standard error, on the analysis scale.';
const DF = 'Its degrees of freedom.';

export const AnalysedTraitType = plainType<AnalysedTrait>(
  'AnalysedTrait',
  'What the cultivars were compared by.',
)({
  key: ['String', 'Stable, unlike the label.'],
  label: ['String', 'What people call it.'],
  unit: ['String', '`%`, `mm`, `mm/day` or empty. rAUDPC is given times 100.'],
  days: [['Int'], 'The days post inoculation that went into it.'],
});

export const AdjustedMeanType = plainType<AdjustedMean>(
  'AdjustedMean',
  'A mean adjusted for blocks.',
)({
  value: ['Float', "The mean, in the trait's unit."],
  lower: ['Float', "The lower end of its 95% interval, in the trait's unit."],
  upper: ['Float', "The upper end of its 95% interval, in the trait's unit."],
  estimate: ['Float', 'The mean, on the analysis scale.'],
  se: ['Float', SE],
  df: ['Float', DF],
});

export const DifferenceType = plainType<Difference>(
  'CheckDifference',
  "A cultivar against the check, by Dunnett's test.",
)({
  difference: ['Float', 'The cultivar minus the check, on the analysis scale.'],
  se: ['Float', SE],
  df: ['Float', DF],
  p: ['Float', 'From 0 to 1, adjusted for all comparisons with the check.'],
});

export const PairType = plainType<PairDifference>(
  'PairDifference',
  "Two cultivars compared, by Tukey's test.",
)({
  a: ['String', "One cultivar's name."],
  b: ['String', "The other's name."],
  difference: ['Float', '`a` minus `b`, on the analysis scale.'],
  lower: ['Float', 'The lower end of its simultaneous 95% interval, on the analysis scale.'],
  upper: ['Float', 'The upper end of its simultaneous 95% interval, on the analysis scale.'],
  se: ['Float', SE],
  df: ['Float', DF],
  p: ['Float', 'From 0 to 1, adjusted for all pairs.'],
});

const FTestType = plainType<FTest>(
  'FTest',
  'A test of one term of the model.',
)({
  f: ['Float', 'The F ratio, which has no unit.'],
  df1: ['Float', "The numerator's degrees of freedom."],
  df2: ['Float', "The denominator's degrees of freedom."],
  p: ['Float', 'The p-value, from 0 to 1.'],
});

const VarianceType = plainType<{ term: string; variance: number }>(
  'Variance',
  'A variance component.',
)({
  term: ['String', 'As in the formula: `unit` is the replicate, and `residual` the leaf.'],
  variance: ['Float', 'On the analysis scale, squared.'],
});

export const GroupType = plainType<Group>(
  'Group',
  'Cultivars that shared blocks connect, and the model fitted to them. Null fields could not be estimated.',
)({
  trials: [['String'], "Its batches' names."],
  isolates: [['String'], "Its isolates' names."],
  cultivarCount: ['Int', 'The number of cultivars in it.', ({ cultivars }) => cultivars.length],
  formula: ['String?', 'As lme4 takes it.', ({ comparison }) => comparison?.formula],
  variances: [
    [VarianceType],
    'Of the random terms, by REML.',
    ({ comparison }) => comparison?.variances ?? [],
  ],
  cultivarTest: [
    maybe(FTestType),
    'Whether the cultivars differ at all.',
    ({ comparison }) => comparison?.cultivarTest,
  ],
  interactionTest: [
    maybe(FTestType),
    'Cultivar × isolate.',
    ({ comparison }) => comparison?.interactionTest,
  ],
  heritability: [
    'Float?',
    "Cullis's, from 0 to 1. From one batch it is a repeatability.",
    ({ genetics }) => genetics?.heritability,
  ],
});

const ControlType = plainType<ControlResult>(
  'Control',
  "A check or the mock, against the protocol's limit.",
)({
  kind: ['String', '`susceptible`, `resistant` or `mock`.'],
  cultivar: ['String?', "The check's name. Null for the mock, which pools all cultivars."],
  isolate: ['String?', "The isolate's name."],
  severity: ['Float', 'Mean of replicate means, in percent.'],
  limit: ['Float', 'In percent: the least for the susceptible check, and the most for the others.'],
  passed: ['Boolean', 'Whether it is on the right side of its limit.'],
});

const BatchStatusType = wordEnum(
  'BatchStatus',
  ['passed', 'withheld', 'overridden', 'unvalidated'],
  'How its controls did. `UNVALIDATED` has no susceptible check to show that the inoculum worked.',
);

export const BatchType = plainType<Batch & { inoculationId?: number }>(
  'Batch',
  'One inoculation date of one experiment, and how its controls did.',
)({
  name: ['String', 'As it was given, or else its date.', ({ trial }) => trial],
  inoculationId: ['ID?', 'One of its inoculations, for `overrideControls`.'],
  status: [BatchStatusType, 'A withheld batch is left out of the ranking.'],
  controls: [[ControlType], 'Each check with each isolate, and the mock.'],
  overrideReason: ['String?', 'Why it counts although its controls failed.'],
});

export const InoculationPartType = plainType<StudyInoculation & { counted: boolean }>(
  'AnalysedInoculation',
  'An inoculation that has readings.',
)({
  id: ['ID', "The inoculation's id."],
  batch: ['String', "Its batch's name.", ({ trial }) => trial],
  isolate: ['String', "The isolate's name. Empty where it was not recorded."],
  mock: ['Boolean', 'Whether it is a water control.'],
  counted: ['Boolean', 'Whether its leaves are in the ranking.'],
});

const NoteLevelType = wordEnum(
  'NoteLevel',
  ['blocker', 'warning', 'info'],
  'A blocker stops a test, and a warning could change a decision.',
);

export const NoteType = plainType<StudyNote>(
  'Note',
  'Something that stops a test, could change a decision, or explains the result.',
)({
  code: ['String', 'Stable, unlike the message.'],
  level: [NoteLevelType, 'How much it matters.'],
  message: ['String', 'What was found, for people.'],
  fix: ['String?', 'What to do about it.'],
  cultivars: [['String'], 'Those that it concerns.'],
});

const PointType = plainType<ProgressCurve['points'][number]>(
  'ProgressPoint',
  'A cultivar on one day.',
)({
  dpi: ['Float', 'Days post inoculation.'],
  mean: ['Float', "Mean of replicate means, in the readings' unit: percent or mm."],
  se: ['Float?', 'Its standard error, in the same unit. Null with one replicate.'],
});

export const CurveType = plainType<ProgressCurve>(
  'ProgressCurve',
  "A cultivar's course over the days.",
)({
  cultivar: ['String', "The cultivar's name."],
  points: [[PointType], 'One for each day, in order.'],
  raudpc: [
    'Float?',
    'Relative area under the curve, from 0 to 1. Null for traits other than severity.',
  ],
});

export const ReproductionType = plainType<Reproduction>(
  'Reproduction',
  'The data that was analysed, and an lme4 and emmeans script that gives the same numbers.',
)({
  csv: ['String', 'The data, as CSV.'],
  csvName: ['String', 'The file name that the script reads.'],
  script: ['String', 'The R code.'],
});
