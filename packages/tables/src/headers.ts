import { UserError } from '#grading';
import { type Cell, columnLetter, LIMITS, textOf } from './sheet.ts';

/** The headers of each role, the most specific first, as `headerKey` spells them. */
const SYNONYMS = {
  cultivar: `cultivarname genotypename varietyname clonename germplasmname entryname linename cultivar genotype variety
    clone germplasm accession accessionname instn cv geno gen variedad genotipo cultivarid
    genotypeid cloneid line name entry`,
  replicate: 'replicate rep replication repetition repeticion block blk bloque bloco',
  isolate: 'isolate isolatename strain race pathotype inoculum aislamiento',
  treatment: 'treatment',
  trial: 'trial trialname batch experiment experimentname exp assay study studyname',
  site: 'site location environment env',
  year: 'year season',
  inoculationDate: 'inoculationdate dateinoculated dateofinoculation inoculatedon',
  date: 'date readingdate assessmentdate scoringdate',
  plant: 'plant plantid',
  leaf: 'leaf leafid leaflet subsample',
  dpi: 'dpi dai day days dayspostinoculation daysafterinoculation dap dia dias',
  hpi: 'hpi hai hours hourspostinoculation hoursafterinoculation',
  severity: `severity diseaseseverity sev sever severidad severidade diseasedarea leafareadiseased
    leafareaaffected diseasedleafarea`,
  grade: 'grade diseasegrade score diseasescore rating diseaserating',
  lesionDiameter: 'lesiondiameter diameter lesionsize caliper calipers',
  leafArea: 'leafarea leafcm2 leafmm2',
  modelVersion: 'modelversion model',
  mock: 'mock ismock',
  excluded: 'excluded isexcluded',
  // The rest are in leafgrade's own exports.
  caliper: 'calipermm',
  exclusionReason: 'exclusionreason',
  checkRole: 'checkrole',
  withheld: 'withheld',
  untracked: 'untracked',
};

export type Role = keyof typeof SYNONYMS;
export const ROLES = Object.keys(SYNONYMS) as Role[];
const KEYS = new Map(ROLES.map((role) => [role, SYNONYMS[role].split(/\s+/)]));
const ROLE_OF_KEY = new Map([...KEYS].flatMap(([role, keys]) => keys.map((key) => [key, role])));

/** Without case, accents, spaces and punctuation. */
export function headerKey(header: string): string {
  return header
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/** The same, and without a unit or a word like "number": "Severity (%)" and "Rep no." match. */
export function bareKey(header: string): string {
  return headerKey(header.replace(/\(.*?\)|\[.*?\]/g, ''))
    .replace(/^(percentage|percent|pct)/, '')
    .replace(/(percentage|percent|pct|number|no|nr|mm|(?<=area)[cm]m2)$/, '');
}

export function mentionsPercent(header: string): boolean {
  return /%|percent|pct|severity|incidence|efficiency/i.test(header);
}

/** The columns that could have this role, the likeliest first. */
export function columnsFor(role: Role, headers: string[]): number[] {
  const matching = (keyOf: (header: string) => string): number[] => {
    const keys = headers.map(keyOf);
    return (KEYS.get(role) ?? []).flatMap((key) => [...keys.keys()].filter((i) => keys[i] === key));
  };
  return [...new Set([...matching(headerKey), ...matching(bareKey)])];
}

export function columnNamed(name: string, headers: string[]): number {
  const tests = [
    (header: string) => header === name.trim(),
    (header: string) => headerKey(header) === headerKey(name),
    (header: string) => bareKey(header) === headerKey(name),
  ];
  return tests.map((test) => headers.findIndex((h) => h && test(h))).find((at) => at >= 0) ?? -1;
}

/** By its header or, where no header fits, by its letter. */
export function columnChosen(name: string, headers: string[]): number {
  const named = columnNamed(name, headers);
  return named >= 0 ? named : headers.findIndex((_, at) => columnLetter(at) === name.trim());
}

export const roleName = (role: Role): string => role.replace(/[A-Z]/g, '-$&').toLowerCase();

/** From settings such as `cultivar=Sorte`. Nothing after the `=` means that no column has the role. */
export function parseColumns(settings: string[]): Partial<Record<Role, string>> {
  const pairs = settings.map((setting) => {
    const [, name = '', header = ''] = /^([^=]*)=(.*)$/s.exec(setting) ?? [];
    const role = ROLES.find((own) => own.toLowerCase() === headerKey(name)) ?? roleOf(name);
    if (role) return [role, header.trim()];
    const roles = ROLES.map(roleName).join(', ');
    throw new UserError(`"${setting}" is not of the form ROLE=HEADER. The roles are ${roles}.`);
  });
  const roles = pairs.map(([role]) => role);
  const twice = roles.find((role, at) => roles.indexOf(role) < at);
  if (twice)
    throw new UserError(
      `Only one column can be the ${roleName(twice as Role)}. Head a column for each day like "Day 3".`,
    );
  return Object.fromEntries(pairs);
}

function roleOf(header: string): Role | undefined {
  return ROLE_OF_KEY.get(headerKey(header)) ?? ROLE_OF_KEY.get(bareKey(header));
}

export interface Header {
  index: number;
  headers: string[];
  score: number;
}

const UNIT = /^[([]?(%|percent|[cm]m[2²]?|in|inch(?:es)?|px|pixels)[)\]]?$/i;
const SCALE = /^[([]?([01]\s*[-–]\s*\d+)[)\]]?$/;

function withUnit(header: string, below: Cell | undefined): string {
  const role = roleOf(header);
  const scored = role === 'severity' || role === 'grade';
  const [, unit] = UNIT.exec(textOf(below)) ?? (scored ? SCALE.exec(textOf(below)) : null) ?? [];
  const isMeasure = scored || !role || role === 'lesionDiameter';
  return header && unit && isMeasure && !header.includes(unit) ? `${header} (${unit})` : header;
}

/** The row that looks most like a header, with any units from the row below. Titles are passed over. */
export function findHeader(rows: Cell[][], extraNames: string[] = []): Header {
  let best: Header = { index: 0, headers: [], score: -1 };
  for (const [index, row] of rows.slice(0, LIMITS.headerRow).entries()) {
    const headers = row.map(textOf);
    const filled = headers.filter(Boolean).length;
    const roles = headers.map(roleOf);
    const known =
      new Set(roles.filter(Boolean)).size +
      extraNames.filter((name) => columnNamed(name, headers) >= 0).length;
    const score = filled < 2 ? 0 : known + filled / (filled + 1);
    if (score > best.score + (best.score >= 2 ? 0.5 : 0)) best = { index, headers, score };
  }
  const below = rows[best.index + 1] ?? [];
  if (below.some((cell) => /^[\d.,]+$/.test(textOf(cell)))) return best;
  return { ...best, headers: best.headers.map((header, at) => withUnit(header, below[at])) };
}

export function quote(headers: (string | undefined)[]): string {
  const named = headers.filter(Boolean);
  const shown = named.slice(0, 20).map((header) => `"${header?.slice(0, 40)}"`);
  return shown.join(', ') + (named.length > 20 ? ', …' : '');
}
