import {
  type Analysis,
  type CultivarResult,
  describeMethods,
  type FTest,
  type Group,
  type PairDifference,
  type Standing,
  type Verdict,
} from '#statistics';

type Column<Row> = [title: string, align: 'left' | 'right', cell: (row: Row) => string | null];
type Line = Standing & Partial<CultivarResult> & { cultivar: string };

const VERDICTS: Record<Verdict, string | null> = {
  'more-resistant': 'more resistant',
  'less-resistant': 'less resistant',
  undecided: 'undecided',
  immune: 'nearly free of disease',
  check: 'check',
  untested: null,
};

/** Columns that would be empty are left out. */
function table<Row>(rows: Row[], columns: Column<Row>[]): string {
  const filled = columns.flatMap(([title, align, cell]) => {
    const cells = rows.map(cell);
    if (cells.every((text) => text === null)) return [];
    const texts = [title, ...cells.map((text) => text ?? '')];
    const width = texts.reduce((widest, text) => Math.max(widest, text.length), 0);
    return [texts.map((text) => (align === 'left' ? text.padEnd(width) : text.padStart(width)))];
  });
  const line = (at: number): string => filled.map((texts) => texts[at]).join('  ');
  return Array.from({ length: rows.length + 1 }, (_, at) => line(at).trimEnd()).join('\n');
}

function wrap(text: string, indent = ''): string {
  return text.replace(/(.{1,96})(?:\s+|$)/g, `$1\n${indent}`).trimEnd();
}

function pValue(p: number): string {
  return p < 0.001 ? '<0.001' : p.toFixed(3);
}

function short(value: number): string {
  return String(Number(value.toPrecision(4)));
}

function ranking(rows: Line[], { cultivars, check }: Analysis): string {
  const largest = cultivars.reduce((most, row) => Math.max(most, Math.abs(row.observed)), 0) || 100;
  const decimals = Math.min(8, Math.max(1, 2 - Math.floor(Math.log10(largest))));
  const fixed = (value: number): string => value.toFixed(decimals);
  const interval = ({ adjusted }: Line): string | null =>
    adjusted && `${fixed(adjusted.lower)} to ${fixed(adjusted.upper)}`;
  return table(rows, [
    ['Rank', 'right', (row) => row.rank?.toString() ?? null],
    ['Cultivar', 'left', (row) => row.cultivar],
    ['Adjusted', 'right', ({ adjusted }) => adjusted && fixed(adjusted.value)],
    ['95% interval', 'right', interval],
    ['Observed', 'right', (row) => fixed(row.observed)],
    ['BLUP', 'right', ({ blup }) => (blup ? fixed(blup.value) : null)],
    ['Index', 'right', (row) => row.diseaseIndex?.toFixed(0) ?? null],
    ['Reps', 'right', (row) => row.replicates?.length.toString() ?? null],
    ['Leaves', 'right', (row) => row.leaves?.toString() ?? null],
    ['Tukey', 'left', (row) => row.letters],
    [check ? `Against ${check}` : 'Verdict', 'left', (row) => VERDICTS[row.verdict]],
    ['p', 'right', ({ versusCheck }) => versusCheck && pValue(versusCheck.p)],
  ]);
}

function pairsTable(pairs: PairDifference[]): string {
  return table(pairs, [
    ['Cultivar', 'left', (pair) => pair.a],
    ['Minus', 'left', (pair) => pair.b],
    ['Difference', 'right', (pair) => short(pair.difference)],
    ['95% interval', 'right', (pair) => `${short(pair.lower)} to ${short(pair.upper)}`],
    ['p', 'right', (pair) => pValue(pair.p)],
  ]);
}

function modelLines({ comparison, genetics }: Group): string[] {
  if (!comparison) return [];
  const testLine = (name: string, test: FTest | null): string[] =>
    test
      ? [`${name}: F(${test.df1}, ${short(test.df2)}) = ${short(test.f)}, p ${pValue(test.p)}`]
      : [];
  const variances = comparison.variances.map(({ term, variance }) => `${term} ${short(variance)}`);
  const lines = [
    `Model: ${comparison.formula}`,
    `Variances: ${variances.join(', ')}`,
    ...testLine('Cultivars', comparison.cultivarTest),
    ...testLine('Cultivar × isolate', comparison.interactionTest),
    ...(genetics ? [`Heritability: ${genetics.heritability.toFixed(2)}`] : []),
  ];
  return [lines.join('\n')];
}

function groupSections(group: Group, index: number, analysis: Analysis, pairs: boolean): string[] {
  const rows = analysis.cultivars.filter((row) => row.group === index);
  const isolates = group.isolates.length > 1 ? group.isolates : [];
  const byIsolate = isolates.map((isolate) => {
    const lines = rows
      .flatMap(({ cultivar, byIsolate }) => byIsolate.map((own) => ({ cultivar, ...own })))
      .filter((line) => line.isolate === isolate)
      .sort((a, b) => (a.adjusted?.estimate ?? a.observed) - (b.adjusted?.estimate ?? b.observed));
    return `With isolate ${isolate || '(not recorded)'}\n${ranking(lines, analysis)}`;
  });
  const overall = (isolates.length > 0 ? 'Over all isolates\n' : '') + ranking(rows, analysis);
  const isolatesFirst = (group.comparison?.interactionTest?.p ?? 1) < 0.05;
  const listed = pairs ? (group.comparison?.pairs ?? []) : [];
  return [
    ...(analysis.groups.length > 1 ? [`Group ${index + 1}`] : []),
    ...(isolatesFirst ? [...byIsolate, overall] : [overall, ...byIsolate]),
    ...(listed.length > 0 ? [`Pairs, on the ${analysis.scale} scale\n${pairsTable(listed)}`] : []),
    ...modelLines(group),
  ];
}

export function textReport(analysis: Analysis, allPairs = false): string {
  const { headline, trait, cultivars, groups, notes } = analysis;
  const immune = cultivars.filter((row) => row.group === null);
  const unit = trait.unit && ` (${trait.unit})`;
  const days = trait.days.length > 0 ? ` at ${trait.days.join(', ')} dpi` : '';
  const remarks = notes.map(({ level, message, fix }) => {
    return wrap(`${level === 'info' ? '-' : '!'} ${message} ${fix ?? ''}`, '  ');
  });
  return [
    `${headline}\nTrait: ${trait.label}${unit}${days}. Lower is more resistant.`,
    ...(immune.length > 0 ? [`Immune, listed apart\n${ranking(immune, analysis)}`] : []),
    ...groups.flatMap((group, index) => groupSections(group, index, analysis, allPairs)),
    ...(remarks.length > 0 ? [`Notes\n${remarks.join('\n')}`] : []),
    `Methods\n${wrap(describeMethods(analysis))}`,
  ].join('\n\n');
}
