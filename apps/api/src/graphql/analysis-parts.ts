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
import { builder, wordEnum } from './builder.ts';

export const AnalysedTraitType = builder.objectRef<AnalysedTrait>('AnalysedTrait').implement({
  fields: (t) => ({
    key: t.exposeString('key'),
    label: t.exposeString('label'),
    unit: t.exposeString('unit', {
      description: '`%`, `mm` or `mm/day`. rAUDPC is given times 100.',
    }),
    days: t.exposeIntList('days', { description: 'The days that went into it.' }),
  }),
});

export const AdjustedMeanType = builder.objectRef<AdjustedMean>('AdjustedMean').implement({
  description: "A mean adjusted for blocks. `value` and its 95% interval are in the trait's unit.",
  fields: (t) => ({
    value: t.exposeFloat('value'),
    lower: t.exposeFloat('lower'),
    upper: t.exposeFloat('upper'),
    estimate: t.exposeFloat('estimate', { description: 'On the analysis scale.' }),
    se: t.exposeFloat('se', { description: 'On the analysis scale.' }),
    df: t.exposeFloat('df'),
  }),
});

export const DifferenceType = builder.objectRef<Difference>('CheckDifference').implement({
  description: "The cultivar minus the check, on the analysis scale, with Dunnett's p.",
  fields: (t) => ({
    difference: t.exposeFloat('difference'),
    se: t.exposeFloat('se'),
    df: t.exposeFloat('df'),
    p: t.exposeFloat('p'),
  }),
});

export const PairType = builder.objectRef<PairDifference>('PairDifference').implement({
  description:
    "`a` minus `b`, on the analysis scale, with Tukey's p and simultaneous 95% interval.",
  fields: (t) => ({
    a: t.exposeString('a'),
    b: t.exposeString('b'),
    difference: t.exposeFloat('difference'),
    lower: t.exposeFloat('lower'),
    upper: t.exposeFloat('upper'),
    se: t.exposeFloat('se'),
    df: t.exposeFloat('df'),
    p: t.exposeFloat('p'),
  }),
});

const FTestType = builder.objectRef<FTest>('FTest').implement({
  fields: (t) => ({
    f: t.exposeFloat('f'),
    df1: t.exposeFloat('df1'),
    df2: t.exposeFloat('df2'),
    p: t.exposeFloat('p'),
  }),
});

const VarianceType = builder.objectRef<{ term: string; variance: number }>('Variance').implement({
  fields: (t) => ({ term: t.exposeString('term'), variance: t.exposeFloat('variance') }),
});

export const GroupType = builder.objectRef<Group>('Group').implement({
  description:
    'Cultivars that shared blocks connect, and the model fitted to them. Null fields could not be estimated.',
  fields: (t) => ({
    trials: t.exposeStringList('trials'),
    isolates: t.exposeStringList('isolates'),
    cultivarCount: t.int({ resolve: ({ cultivars }) => cultivars.length }),
    formula: t.string({
      nullable: true,
      description: 'As lme4 takes it.',
      resolve: (g) => g.comparison?.formula,
    }),
    variances: t.field({ type: [VarianceType], resolve: (g) => g.comparison?.variances ?? [] }),
    cultivarTest: t.field({
      type: FTestType,
      nullable: true,
      resolve: (g) => g.comparison?.cultivarTest,
    }),
    interactionTest: t.field({
      type: FTestType,
      nullable: true,
      description: 'Cultivar × isolate.',
      resolve: (g) => g.comparison?.interactionTest,
    }),
    heritability: t.float({
      nullable: true,
      description: "Cullis's. From one batch it is a repeatability.",
      resolve: (g) => g.genetics?.heritability,
    }),
  }),
});

const ControlType = builder.objectRef<ControlResult>('Control').implement({
  fields: (t) => ({
    kind: t.exposeString('kind', { description: '`susceptible`, `resistant` or `mock`.' }),
    cultivar: t.exposeString('cultivar', { nullable: true }),
    isolate: t.exposeString('isolate', { nullable: true }),
    severity: t.exposeFloat('severity', { description: 'Mean of replicate means, in percent.' }),
    limit: t.exposeFloat('limit'),
    passed: t.exposeBoolean('passed'),
  }),
});

const BatchStatusType = wordEnum('BatchStatus', [
  'passed',
  'withheld',
  'overridden',
  'unvalidated',
]);

export const BatchType = builder.objectRef<Batch & { inoculationId?: number }>('Batch').implement({
  description: 'One inoculation date of one experiment, and how its controls did.',
  fields: (t) => ({
    name: t.exposeString('trial'),
    inoculationId: t.exposeID('inoculationId', {
      nullable: true,
      description: 'One of its inoculations, for `overrideControls`.',
    }),
    status: t.expose('status', { type: BatchStatusType }),
    controls: t.expose('controls', { type: [ControlType] }),
    overrideReason: t.exposeString('overrideReason', { nullable: true }),
  }),
});

export const InoculationPartType = builder
  .objectRef<StudyInoculation & { counted: boolean }>('AnalysedInoculation')
  .implement({
    fields: (t) => ({
      id: t.exposeID('id'),
      batch: t.exposeString('trial'),
      isolate: t.exposeString('isolate', { description: 'Empty where it was not recorded.' }),
      mock: t.exposeBoolean('mock'),
      counted: t.exposeBoolean('counted', {
        description: 'Whether its leaves are in the ranking.',
      }),
    }),
  });

const NoteLevelType = wordEnum('NoteLevel', ['blocker', 'warning', 'info']);

export const NoteType = builder.objectRef<StudyNote>('Note').implement({
  description: 'Something that stops a test, could change a decision, or explains the result.',
  fields: (t) => ({
    code: t.exposeString('code', { description: 'Stable, unlike the message.' }),
    level: t.expose('level', { type: NoteLevelType }),
    message: t.exposeString('message'),
    fix: t.exposeString('fix', { nullable: true }),
    cultivars: t.exposeStringList('cultivars'),
  }),
});

const PointType = builder.objectRef<ProgressCurve['points'][number]>('ProgressPoint').implement({
  fields: (t) => ({
    dpi: t.exposeFloat('dpi'),
    mean: t.exposeFloat('mean', { description: 'Mean of replicate means.' }),
    se: t.exposeFloat('se', { nullable: true }),
  }),
});

export const CurveType = builder.objectRef<ProgressCurve>('ProgressCurve').implement({
  fields: (t) => ({
    cultivar: t.exposeString('cultivar'),
    points: t.expose('points', { type: [PointType] }),
    raudpc: t.exposeFloat('raudpc', { nullable: true, description: 'From 0 to 1.' }),
  }),
});

export const ReproductionType = builder.objectRef<Reproduction>('Reproduction').implement({
  description:
    'The data that was analysed, and an lme4 and emmeans script that gives the same numbers.',
  fields: (t) => ({
    csv: t.exposeString('csv'),
    csvName: t.exposeString('csvName', { description: 'The file name that the script reads.' }),
    script: t.exposeString('script'),
  }),
});
