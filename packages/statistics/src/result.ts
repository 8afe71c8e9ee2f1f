import type { GradeLimits, Trait } from '#grading';
import type { AnalysisScale, CheckRole } from './input.ts';
import type { Note } from './notes.ts';

/** Plain data throughout, so that it can cross to another thread. */
export interface Analysis {
  headline: string;
  trait: AnalysedTrait;
  scale: AnalysisScale;
  gradeLimits: GradeLimits;
  /** Every day in the data, whichever was analysed. */
  days: number[];
  /** The versions of the model that graded the readings analysed. */
  modelVersions: string[];
  /** The cultivar that verdicts refer to. */
  check: string | null;
  /** Whether every analysed batch passed its controls. */
  validated: boolean;
  /** Immune cultivars first, then each group from the most resistant down. */
  cultivars: CultivarResult[];
  /** One for each set of cultivars that shared replicates connect. The check's comes first. */
  groups: Group[];
  batches: Batch[];
  notes: Note[];
}

export interface AnalysedTrait {
  key: Trait | 'grade' | 'custom';
  label: string;
  /** `%`, `mm`, `mm/day` or empty. rAUDPC is given times 100, as `%`. */
  unit: string;
  /** The days that went into it. */
  days: number[];
}

export type Verdict =
  'more-resistant' | 'less-resistant' | 'undecided' | 'immune' | 'check' | 'untested';

/** What is known of a cultivar, over all isolates or against one. */
export interface Standing {
  /** The mean of its replicate means. */
  observed: number;
  adjusted: AdjustedMean | null;
  verdict: Verdict;
  versusCheck: CheckDifference | null;
  /** Cultivars that share a letter do not differ by Tukey's test. Up to 50 cultivars. */
  letters: string | null;
}

export interface CultivarResult extends Standing {
  cultivar: string;
  role: CheckRole | null;
  /** An index into `groups`, or null for an immune cultivar that is listed apart. */
  group: number | null;
  /** From 1, within its group or among the immune. Ranks of different groups do not compare. */
  rank: number;
  replicates: ReplicateMean[];
  leaves: number;
  /** Percent of leaves with a value above zero. */
  incidence: number;
  /** `effect` and `pev` are on the analysis scale, and `value` is in the trait's unit. */
  blup: { effect: number; pev: number; value: number } | null;
  /** From 0 to 100, averaged over replicates. Time courses use their last day. */
  diseaseIndex: number | null;
  /** The same, with all leaves taken together. */
  pooledDiseaseIndex: number | null;
  /** Leaves in each grade, from grade 0. */
  gradeCounts: number[];
  /** Empty with a single isolate. */
  byIsolate: (Standing & { isolate: string })[];
  /** Needs rAUDPC and a susceptible check with a `scaleValue`. */
  susceptibility: number | null;
}

export interface ReplicateMean {
  trial: string;
  isolate: string;
  replicate: string;
  mean: number;
  leaves: number;
}

/** `value`, `lower` and `upper` are in the trait's unit, and the rest on the analysis scale. */
export interface AdjustedMean {
  cultivar: string;
  value: number;
  lower: number;
  upper: number;
  estimate: number;
  se: number;
  df: number;
  estimateLower: number;
  estimateUpper: number;
}

/** On the analysis scale, with `p` adjusted for the whole family. */
export interface Difference {
  difference: number;
  se: number;
  df: number;
  t: number;
  p: number;
}

/** The cultivar minus the check, by Dunnett's test. */
export interface CheckDifference extends Difference {
  cultivar: string;
  lambda: number;
}

/** `a` minus `b`, by Tukey's test, with a simultaneous 95% interval. */
export interface PairDifference extends Difference {
  a: string;
  b: string;
  lower: number;
  upper: number;
}

/** Means that are compared with each other. Cultivars are in byte order. */
export interface Family {
  means: AdjustedMean[];
  pairs: PairDifference[] | null;
  letters: { cultivar: string; letters: string }[] | null;
  /** One for each check that is present, in the order standard, susceptible, resistant. */
  dunnett: { check: string; rows: CheckDifference[] }[];
}

export interface FTest {
  f: number;
  df1: number;
  df2: number;
  p: number;
}

export type Term =
  | 'residual'
  | 'unit'
  | 'cultivar'
  | 'cultivar:isolate'
  | 'trial:cultivar'
  | 'trial:cultivar:isolate';

export interface FittedModel {
  /** As lme4 takes it. */
  formula: string;
  variances: { term: Term; variance: number }[];
  remlCriterion: number;
}

/** Cultivars as fixed effects. The family that it extends is the one over all isolates. */
export interface Comparison extends FittedModel, Family {
  observations: number;
  units: number;
  singular: boolean;
  /** The design's degrees of freedom, where they replace Satterthwaite's. */
  dfCap: number | null;
  cultivarTest: FTest | null;
  interactionTest: FTest | null;
  byIsolate: (Family & { isolate: string })[];
}

/** Cultivars as random effects. */
export interface Genetics extends FittedModel {
  /** Cullis's. From one trial it is a repeatability. */
  heritability: number;
  meanPevOfDifference: number;
  /** The level that the BLUPs deviate from. */
  mean: number;
  blups: { cultivar: string; effect: number; pev: number }[];
}

export type Obstacle =
  | 'one-cultivar'
  | 'no-variation'
  | 'no-replication'
  | 'no-error-variation'
  | 'too-many-blocks'
  | 'no-convergence';

export interface Group {
  cultivars: string[];
  trials: string[];
  isolates: string[];
  /** Why there is no comparison. The note with the same code explains it. */
  obstacle: Obstacle | null;
  comparison: Comparison | null;
  genetics: Genetics | null;
}

export interface ControlResult {
  kind: 'susceptible' | 'resistant' | 'mock';
  /** Null for the mock, which pools all cultivars. */
  cultivar: string | null;
  isolate: string | null;
  /** Mean of replicate means, in percent. */
  severity: number;
  limit: number;
  passed: boolean;
}

export interface Batch {
  trial: string;
  /** `unvalidated` means that no susceptible check shows that the inoculum worked. */
  status: 'passed' | 'withheld' | 'overridden' | 'unvalidated';
  dpi: number | null;
  controls: ControlResult[];
  overrideReason: string | null;
}

export interface ProgressCurve {
  cultivar: string;
  /** Means of replicate means, with their standard error where there are two or more. */
  points: { dpi: number; mean: number; se: number | null; replicates: number; leaves: number }[];
  /** Mean rAUDPC, from 0 to 1. Null for traits other than severity, and with one day. */
  raudpc: number | null;
}
