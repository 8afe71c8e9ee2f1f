import { diseaseColumn } from '#grading';

export const LEVELS = ['leaf', 'lesion', 'replicate', 'cultivar'] as const;
export type Level = (typeof LEVELS)[number];

export const COLUMN_TYPES = ['text', 'date', 'integer', 'number', 'boolean'] as const;
export type ColumnType = (typeof COLUMN_TYPES)[number];

export type Cell = string | number | boolean | null;
export type Row = Record<string, Cell>;

export interface Column {
  /** In a row, and in GraphQL. */
  key: string;
  /** In a file. */
  name: string;
  type: ColumnType;
  unit: string | null;
  description: string;
}

/** Rows come a page at a time, so that no table need be held whole. */
export interface Table {
  columns: Column[];
  pages: AsyncIterable<Row[]> | Iterable<Row[]>;
}

type Specs = Record<string, readonly [ColumnType, description: string, unit?: string]>;
type Value<Type> = Type extends 'text' | 'date'
  ? string
  : Type extends 'boolean'
    ? boolean
    : number;
type RowOf<Of extends Specs> = { [Key in keyof Of]: Value<Of[Key][0]> | null };

export const STATUSES = ['measured', 'thrown-out', 'excluded', 'missing'] as const;
export const REVIEWS = ['unreviewed', 'accepted', 'corrected', 'scored'] as const;

const OF_LEAF = '% of the leaf';

// biome-ignore format: a line for each column
const LEAF = {
  trial: ['text', "The batch: its name, or its date of inoculation, or else the experiment's name."],
  cultivar: ['text', "The cultivar's name."],
  isolate: ['text', 'What was applied. Blank where it was not recorded.'],
  replicate: ['text', 'The block, within its trial and isolate.'],
  leaf: ['text', 'Its name or number in its replicate, the same on every day.'],
  dpi: ['integer', 'The day of the reading. Blank where it was not recorded.', 'days post inoculation'],
  severityPercent: ['number', "What the analysis uses: a person's value, or else the model's. Blank where the leaf is excluded or missing, or only a grade or a diameter was scored.", OF_LEAF],
  grade: ['integer', "On the protocol's scale, from 0. Blank where the leaf is excluded or missing."],
  status: ['text', '`measured`; `thrown-out` as fully blighted, which counts as 100%; `excluded`; or `missing`: planned and not photographed, or blank in a table of scores.'],
  excluded: ['boolean', 'Whether the reading is left out of results.'],
  exclusionReason: ['text', "A person's coded reason; `uninoculated` for a spare leaflet; or `other-side` where the protocol's side was photographed too."],
  exclusionNote: ['text', 'More on the exclusion.'],
  mock: ['boolean', 'A water control, which comparisons leave out.'],
  checkRole: ['text', '`susceptible`, `resistant` or `standard`, where the cultivar is a check.'],
  withheld: ['boolean', 'The controls of its batch failed and nobody has overridden that, so comparisons leave it out.'],
  review: ['text', "`unreviewed`, `accepted` or `corrected` for a model's reading; `scored` for one made by eye, without a photo."],
  reviewedBy: ['text', 'Who last accepted, corrected or scored it.'],
  modelSeverityPercent: ['number', "The model's latest value, whatever a person has said.", OF_LEAF],
  personSeverityPercent: ['number', "A person's value, typed, painted or imported, also where the leaf is excluded.", OF_LEAF],
  modelGrade: ['integer', "The grade of the model's value."],
  personGrade: ['integer', "A person's grade, or that of their value."],
  modelVersion: ['text', "The start of the SHA-256 of the file that gave the model's value."],
  lesionDiameterMm: ['number', 'As a person measured it, or else the mean of its spreading lesions, as 2√(area/π). 0 where its replicate has none that day; blank where only this leaf has none, or there is no scale.', 'mm'],
  growthDiameterMm: ['number', 'The diameter whose slope over days is the growth rate. A lesion that spreads later has its size here from the start.', 'mm'],
  infectionEfficiencyPercent: ['number', 'Spreading lesions over droplets.', '% of droplets'],
  caliperMm: ['number', 'The diameter as a person measured it, spreading or not.', 'mm'],
  lesionCount: ['integer', 'The number of lesions in its mask.'],
  leafPixels: ['integer', "The leaf's area in its mask.", 'pixels'],
  lesionPixels: ['integer', "The lesions' area in its mask.", 'pixels'],
  leafMm2: ['number', "The leaf's area. Blank without a scale.", 'mm²'],
  lesionMm2: ['number', "The lesions' area. Blank without a scale.", 'mm²'],
  diagnosis: ['text', "The model's name for the disease, or `healthy`."],
  confidence: ['number', 'The probability that the diagnosis is right.', '0 to 1'],
  uncertainty: ['number', 'The part that the model is in doubt about.', OF_LEAF],
  flags: ['text', "The model's reasons to look at the leaf, separated by `;`."],
  untracked: ['boolean', "Its replicate's leaves could not be followed from day to day, so a time course uses their daily means."],
  experiment: ['text', "The experiment's name."],
  inoculationDate: ['date', 'The date of inoculation.', 'YYYY-MM-DD'],
  readOn: ['date', "The date of the reading: by the camera's clock, or else the inoculation plus `dpi`.", 'YYYY-MM-DD'],
  side: ['text', '`upper` or `under`, where it was recorded.'],
  image: ['text', "The photo's path, as it was uploaded."],
  position: ['integer', "The leaf's number in the photo's reading order, from 1."],
  leafId: ['integer', 'The physical leaf, in the installation that made this row.'],
  observationId: ['integer', 'The leaf on this day, in the installation that made this row.'],
} as const satisfies Specs;

const { trial, cultivar, isolate, replicate, leaf, dpi, status, mock, checkRole, withheld } = LEAF;
const { experiment, inoculationDate, image, observationId } = LEAF;

// biome-ignore format: a line for each column
const LESION = {
  trial, cultivar, isolate, replicate, leaf, dpi,
  lesion: ['integer', 'Its number on the leaf, the largest first.'],
  diameterMm: ['number', '2√(area/π), or as measured with calipers. Blank without a scale.', 'mm'],
  areaMm2: ['number', 'Its area. Blank without a scale.', 'mm²'],
  pixels: ['integer', 'Its area.', 'pixels'],
  x: ['integer', "Its middle, from the upright photo's left edge.", 'pixels'],
  y: ['integer', "Its middle, from the upright photo's top edge.", 'pixels'],
  disease: ['text', 'Its disease, where the protocol tells several apart.'],
  reaction: ['text', '`none`, `hr`, `spreading` or `sporulating`, for as many of the largest lesions as there were droplets.'],
  reactionConfirmed: ['boolean', 'Whether a person gave or accepted the reaction.'],
  sporulation: ['integer', "A person's score, from 0 to 3."],
  limitedByMargin: ['boolean', "It has reached the leaf's edge."],
  limitedByLesion: ['boolean', 'It has run into another lesion.'],
  status, excluded: LEAF.excluded, mock, withheld, experiment, image, observationId,
} as const satisfies Specs;

// biome-ignore format: a line for each column
const REPLICATE = {
  trial, cultivar, isolate, replicate, dpi,
  severityPercent: ['number', 'The mean of the leaves that count.', OF_LEAF],
  diseaseIndex: ['number', 'Their mean grade.', '% of the highest grade'],
  incidencePercent: ['number', 'Those with a severity, or else a grade, above 0.', '% of leaves'],
  lesionDiameterMm: ['number', 'The mean of those that have a diameter.', 'mm'],
  infectionEfficiencyPercent: LEAF.infectionEfficiencyPercent,
  leavesCounted: ['integer', 'Leaves that were measured or thrown out.'],
  leavesExcluded: ['integer', 'Readings that are left out.'],
  leavesMissing: ['integer', 'Leaves that have no reading.'],
  mock, checkRole, withheld, experiment, inoculationDate,
} as const satisfies Specs;

const OF_TRAIT = 'that of `unit`';
const ANALYSED = 'that of `scale`';

// biome-ignore format: a line for each column
const CULTIVAR = {
  cultivar, checkRole,
  rank: ['integer', 'From 1, the most resistant first, within its group or among the immune.'],
  group: ['integer', 'Cultivars that shared replicates connect, from 1. Blank for an immune one.'],
  verdict: ['text', '`more-resistant` or `less-resistant` than the check, `undecided`, `immune`, `check`, `untested`, or `missing` where no reading counts.'],
  trait: ['text', 'What was analysed: that of the results page as it opens.'],
  unit: ['text', "The trait's unit."],
  days: ['text', 'The days that went into it, separated by `;`.', 'days post inoculation'],
  observedMean: ['number', "The mean of its replicates' means.", OF_TRAIT],
  adjustedMean: ['number', "The model's mean, transformed back.", OF_TRAIT],
  lower: ['number', 'The lower end of its 95% interval.', OF_TRAIT],
  upper: ['number', 'The upper end of its 95% interval.', OF_TRAIT],
  blup: ['number', 'Its prediction with cultivars random.', OF_TRAIT],
  scale: ['text', 'The scale of the analysis: `angular`, `logit`, or `percent` for untransformed.'],
  check: ['text', 'The cultivar that verdicts refer to.'],
  differenceFromCheck: ['number', 'The cultivar minus the check.', ANALYSED],
  differenceSe: ['number', 'Its standard error.', ANALYSED],
  pDunnett: ['number', "Dunnett's two-sided p-value.", '0 to 1'],
  letters: ['text', "Cultivars that share a letter do not differ by Tukey's test."],
  diseaseIndex: ['number', 'The mean grade, averaged over replicates.', '% of the highest grade'],
  replicates: ['integer', 'The number of replicates analysed.'],
  leaves: ['integer', 'The number of leaves analysed.'],
  decision: ['text', "A breeder's `advance` or `drop`."],
  note: ['text', "A person's remark."],
  experiment,
} as const satisfies Specs;

export type LeafRow = RowOf<typeof LEAF>;
export type LesionRow = RowOf<typeof LESION>;
export type ReplicateRow = RowOf<typeof REPLICATE>;
export type CultivarRow = RowOf<typeof CULTIVAR>;

const SPECS: Record<Level, Specs> = {
  leaf: LEAF,
  lesion: LESION,
  replicate: REPLICATE,
  cultivar: CULTIVAR,
};

/** Starts the key of a disease's share, which no fixed column's does. */
export const SHARE_OF = 'share of ';
export const STAGE_OF = 'stage of ';

const LEVEL: Column = {
  key: 'level',
  name: 'level',
  type: 'integer',
  unit: null,
  description:
    'Names the stages of its two largest diseases, from 0 to 9. Count levels, and never average them.',
};

export function columnsOf(level: Level, diseases: string[] = []): Column[] {
  const fixed = Object.entries(SPECS[level]).map(([key, [type, description, unit = null]]) => {
    const name = key.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
    return { key, name, type, unit, description };
  });
  const shares = (level === 'leaf' || level === 'replicate' ? diseases : []).map(
    (disease): Column => ({
      key: SHARE_OF + disease,
      name: diseaseColumn(disease, 'percent'),
      type: 'number',
      unit: OF_LEAF,
      description: `The part of the severity that is ${disease}. Blank where it was not measured.`,
    }),
  );
  if (level !== 'leaf' || diseases.length === 0) return [...fixed, ...shares];
  const stages = diseases.map(
    (disease): Column => ({
      key: STAGE_OF + disease,
      name: diseaseColumn(disease, 'stage'),
      type: 'text',
      unit: null,
      description: `\`initial\`, \`mid\`, \`severe\` or \`end\`. Blank where it has no ${disease}.`,
    }),
  );
  return [...fixed, ...shares, ...stages, LEVEL];
}

/** The data dictionary, itself a table. */
export function dictionaryOf(columns: Column[]): Table {
  const heads = { name: 'column', type: 'type', unit: 'unit', description: 'description' };
  return {
    columns: Object.entries(heads).map(([key, name]) => ({
      key,
      name,
      type: 'text',
      unit: null,
      description: '',
    })),
    pages: [columns.map((column) => ({ ...column }))],
  };
}
