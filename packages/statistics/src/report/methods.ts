import { counted } from '#grading';
import type { Analysis, Batch, Group } from '../result.ts';
import { list } from '../wording.ts';

const SCALE_WORDS = {
  angular: 'on the angular scale, asin(√(percent/100)), and means were back-transformed',
  logit:
    'on the logit scale, ln((percent + 0.5)/(100.5 − percent)), and means were back-transformed',
  percent: 'untransformed',
};

const BLOCK = 'a block is one replicate of one isolate in one batch (trial)';

function dataSentence({ trait, cultivars }: Analysis): string {
  const units = cultivars.flatMap((row) => row.replicates);
  const leaves = cultivars.reduce((total, row) => total + row.leaves, 0);
  const batches = counted(new Set(units.map((unit) => unit.trial)).size, 'batch', 'batches');
  const days = trait.days.length > 0 ? ` at ${list(trait.days, 20)} days post inoculation` : '';
  return `The trait was ${trait.label}${days}, from ${counted(leaves, 'leaf', 'leaves')} in ${counted(units.length, 'replicate')} of ${counted(cultivars.length, 'cultivar')} in ${batches}.`;
}

function controlSentence(batch: Batch): string[] {
  const name = batch.trial ? `Batch ${batch.trial}` : 'The batch';
  if (batch.status === 'withheld') return [`${name} failed its controls and was left out.`];
  if (batch.status !== 'overridden') return [];
  return [`${name} failed its controls and was kept for this reason: “${batch.overrideReason}”.`];
}

function modelSentences(groups: Group[], { scale }: Analysis): string[] {
  const comparisons = groups.flatMap((group) => group.comparison ?? []);
  if (comparisons.length === 0) return ['The data allowed no test, and are only described.'];
  const genetics = groups.flatMap((group) => group.genetics ?? []);
  const families = comparisons.flatMap((comparison) => [comparison, ...comparison.byIsolate]);
  const checks = new Set(families.flatMap((family) => family.dunnett.map(({ check }) => check)));
  const formulas = (models: { formula: string }[]): string =>
    [...new Set(models.map((model) => model.formula))].join(' or ');
  const mixed = comparisons.some(({ formula }) => formula.includes('|'));
  const capped = comparisons.filter((comparison) => comparison.dfCap !== null).length;
  const df =
    capped < comparisons.length
      ? 'Satterthwaite’s'
      : 'the design’s, as the variance of the error term was zero';
  const exception =
    capped > 0 && capped < comparisons.length
      ? ' The design’s apply where the error variance was zero.'
      : '';
  return [
    `Values were analysed ${SCALE_WORDS[scale]}.`,
    mixed
      ? `The model ${formulas(comparisons)} was fitted by REML, where ${BLOCK}, a unit is one cultivar in one block, and leaves are subsamples. Degrees of freedom were ${df}.${exception}`
      : `The model ${formulas(comparisons)} was fitted by least squares, where ${BLOCK}.`,
    checks.size > 0
      ? `Cultivars were compared with ${list([...checks])} by Dunnett’s two-sided test, and with each other by the Tukey–Kramer test, each at a family-wise 5% level.`
      : 'Cultivars were compared by the Tukey–Kramer test at a family-wise 5% level.',
    genetics.length > 0 ? `BLUPs and Cullis’s heritability came from ${formulas(genetics)}.` : '',
  ];
}

/** A methods paragraph for the statistics that were really done. */
export function describeMethods(analysis: Analysis): string {
  const { batches, cultivars, groups, notes } = analysis;
  if (cultivars.length === 0) return 'No readings were analysed.';
  const immune = cultivars.filter((row) => row.group === null).length;
  const unproven = batches.filter(
    ({ status, trial }) =>
      status === 'unvalidated' && groups.some(({ trials }) => trials.includes(trial)),
  ).length;
  return [
    dataSentence(analysis),
    analysis.validated ? 'Every batch analysed met the limits for its controls.' : '',
    ...batches.flatMap(controlSentence),
    unproven > 0
      ? `${counted(unproven, 'batch was', 'batches were')} not validated by controls.`
      : '',
    immune > 0
      ? `${counted(immune, 'cultivar')} with almost no disease in any replicate did not enter the model.`
      : '',
    groups.length > 1 ? `${groups.length} unconnected groups were analysed apart.` : '',
    notes.some((note) => note.code === 'identical-leaves')
      ? 'Leaves were identical within replicates, so each replicate counted as one value.'
      : '',
    ...modelSentences(groups, analysis),
  ]
    .filter(Boolean)
    .join(' ');
}
