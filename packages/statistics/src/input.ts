import type { GradeLimits, Protocol, Trait } from '#grading';

/** One leaf on one day. Null or absent means not recorded, which is never the same as zero. */
export interface LeafRow {
  cultivar: string;
  replicate: string;
  /** The batch: one inoculation date. Mock rows carry the trial that they control. */
  trial?: string | null;
  isolate?: string | null;
  /** Names the same leaf on every day, within its replicate. */
  leaf?: string | number | null;
  dpi?: number | null;
  /** Percent of the leaf. */
  severity?: number | null;
  /** Where `severity` is one disease's share: that of all together, on which controls are judged. */
  totalSeverity?: number | null;
  /** Used only where there is no severity. */
  grade?: number | null;
  /**
   * The reading for any other trait: millimetres across for `lesion-diameter` and `growth-rate`,
   * percent for `infection-efficiency`, or the value of a custom trait.
   */
  value?: number | null;
  mock?: boolean;
  /** In any unit, but the same one for all rows. */
  leafArea?: number | null;
  modelVersion?: string | null;
}

export const SCALES = ['angular', 'percent', 'logit'] as const;
/** `percent` leaves values as they are, whatever their unit. */
export type AnalysisScale = (typeof SCALES)[number];

export const CHECK_ROLES = ['standard', 'susceptible', 'resistant'] as const;
export type CheckRole = (typeof CHECK_ROLES)[number];

export interface Check {
  cultivar: string;
  role: CheckRole;
  /** A susceptible check's assigned place on the susceptibility scale, from 0 to about 9. */
  scaleValue?: number | null;
}

/** Any numeric reading in `LeafRow.value`, where less means more resistant. */
export interface CustomTrait {
  name: string;
  isPercent: boolean;
}

export interface AnalysisOptions {
  checks?: readonly Check[];
  /** Without limits, no batch is judged or withheld. */
  controls?: Protocol['controls'];
  /** The day on which controls are judged. A batch not read that day is judged on its last. */
  controlDpi?: number | null;
  /** Batches to analyse although their controls failed. */
  overrides?: readonly { trial: string; reason: string }[];
  /** Ignored by `raudpc` and `growth-rate`. Without it, other named traits use the last day. */
  dpi?: number | null;
  /** By default severity, or rAUDPC when a batch has several days and no `dpi` is given. */
  trait?: Trait | 'grade' | CustomTrait;
  /** By default angular. Grades and traits that are not percentages are never transformed. */
  scale?: AnalysisScale;
  gradeLimits?: GradeLimits;
  /** Keeps immune cultivars in the model. */
  pooled?: boolean;
  /** Lists every Tukey pair even above 40 cultivars. */
  allPairs?: boolean;
}
