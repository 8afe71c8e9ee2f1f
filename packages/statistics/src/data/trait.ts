import { counted, type GradeLimits, TRAITS, UserError } from '#grading';
import { type AnalysisOptions, type AnalysisScale, type LeafRow, SCALES } from '../input.ts';
import { info, type Note, warning } from '../notes.ts';
import type { AnalysedTrait } from '../result.ts';
import { byUnit, daysOf, type Reading, readingsOf, type Source } from './readings.ts';
import { selectDay } from './single-day.ts';
import { summariseCourses } from './time-course.ts';

export interface TraitValues {
  trait: AnalysedTrait;
  scale: AnalysisScale;
  source: Source;
  /** One for each leaf. */
  readings: Reading[];
  /** The same leaves on every day, before a day was chosen or the days were summarised. */
  daily: Reading[];
  notes: Note[];
}

const NAMES = {
  severity: { label: 'severity', unit: '%' },
  raudpc: { label: 'rAUDPC', unit: '%' },
  grade: { label: 'disease index', unit: '%' },
  'lesion-diameter': { label: 'lesion diameter', unit: 'mm' },
  'growth-rate': { label: 'lesion growth rate', unit: 'mm/day' },
  'infection-efficiency': { label: 'infection efficiency', unit: '%' },
};

export function valueIsPercent({ trait }: AnalysisOptions): boolean {
  return typeof trait === 'object' ? trait.isPercent : trait === 'infection-efficiency';
}

function sourceOf(rows: readonly LeafRow[], { trait = 'severity', dpi }: AnalysisOptions): Source {
  if (trait === 'grade') return 'grade';
  if (trait !== 'severity' && trait !== 'raudpc') return 'value';
  const anyDay = dpi == null || trait === 'raudpc';
  const relevant = anyDay ? rows : rows.filter((row) => (row.dpi ?? dpi) === dpi);
  const gradesAlone =
    relevant.every((row) => row.severity == null) && relevant.some((row) => row.grade != null);
  return gradesAlone ? 'grade' : 'severity';
}

function isTimeCourse(readings: Reading[]): boolean {
  return daysOf(readings).length > 1 && byUnit(readings).some((unit) => daysOf(unit).length > 1);
}

function summaryOf(readings: Reading[], { trait, dpi }: AnalysisOptions): 'area' | 'slope' | null {
  if (trait === 'growth-rate') return 'slope';
  if (trait === 'raudpc') return 'area';
  return typeof trait !== 'string' && dpi == null && isTimeCourse(readings) ? 'area' : null;
}

function nameOf(
  { trait = 'severity' }: AnalysisOptions,
  source: Source,
  overDays: boolean,
): Omit<AnalysedTrait, 'days'> {
  if (typeof trait === 'object') {
    const label = overDays ? `${trait.name}, averaged over time` : trait.name;
    return { key: 'custom', label, unit: trait.isPercent ? '%' : '' };
  }
  if (source === 'value') return { key: trait, ...NAMES[trait] };
  if (!overDays) return { key: source, ...NAMES[source] };
  const label = source === 'grade' ? 'rAUDPC of the disease index' : NAMES.raudpc.label;
  return { key: 'raudpc', label, unit: '%' };
}

function gradeNotes(rows: readonly LeafRow[], source: Source, options: AnalysisOptions): Note[] {
  if (source === 'grade' && options.trait !== 'grade') {
    const message = 'There are grades but no severities, so the disease index is compared.';
    return [info('grades-only', message)];
  }
  const unused = rows.filter(
    (row) => row.severity == null && row.grade != null && (options.dpi ?? row.dpi) === row.dpi,
  );
  if (source !== 'severity' || unused.length === 0) return [];
  const message = `${counted(unused.length, 'reading was', 'readings were')} left out for having a grade but no severity.`;
  return [warning('grades-left-out', message, 'Choose the trait "grade" to use them all.')];
}

export function traitValuesOf(
  rows: readonly LeafRow[],
  options: AnalysisOptions,
  limits: GradeLimits,
): TraitValues {
  const { trait: wanted, scale: wantedScale = 'angular' } = options;
  if (typeof wanted === 'string' && !(wanted in NAMES)) {
    throw new UserError(`There is no trait "${wanted}". Choose grade, ${TRAITS.join(', ')}.`);
  }
  if (!SCALES.includes(wantedScale)) {
    throw new UserError(`There is no scale "${wantedScale}". Choose ${SCALES.join(', ')}.`);
  }
  const source = sourceOf(rows, options);
  const daily = readingsOf(rows, source, limits);
  const summary = summaryOf(daily, options);
  const name = nameOf(options, source, summary === 'area');
  const { readings, days, notes } = summary
    ? summariseCourses(daily, summary, name.unit === '%')
    : selectDay(daily, options.dpi ?? null);
  return {
    trait: { ...name, days },
    scale: name.unit === '%' && source !== 'grade' ? wantedScale : 'percent',
    source,
    readings,
    daily,
    notes: [...notes, ...gradeNotes(rows, source, options)],
  };
}
