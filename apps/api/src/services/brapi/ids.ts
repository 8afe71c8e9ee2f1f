import { type Protocol, UserError } from '#grading';

// Clients keep ids on a phone for days, and score leaves that no row stands for yet. So an id says
// where a thing is, and not which row it is.

export const MEASURES = ['severity', 'grade', 'lesion-diameter'] as const;
export type Measure = (typeof MEASURES)[number];

export interface UnitRef {
  replicateId: number;
  /** The leaf's number in it. Null for the whole replicate. */
  leaf: number | null;
}

export interface ValueRef extends UnitRef {
  dpi: number | null;
  measure: Measure;
}

const UNIT = /^replicate-(\d{1,9})(?:-leaf-(\d{1,6}))?$/;
const VALUE = /^(.+)\.(?:day-(\d{1,3})|undated)\.([a-z-]+)$/;

export function unitId({ replicateId, leaf }: UnitRef): string {
  return `replicate-${replicateId}${leaf === null ? '' : `-leaf-${leaf}`}`;
}

export function noSuchUnit(id: string): never {
  throw new UserError(
    `There is no observation unit "${id}". If there was, import the study again.`,
    'NOT_FOUND',
  );
}

export function parseUnitId(id: string): UnitRef {
  const [, replicate, leaf] = UNIT.exec(id) ?? noSuchUnit(id);
  return { replicateId: Number(replicate), leaf: leaf ? Number(leaf) : null };
}

export function observationId(value: ValueRef): string {
  return `${unitId(value)}.${value.dpi === null ? 'undated' : `day-${value.dpi}`}.${value.measure}`;
}

export function parseObservationId(id: string): ValueRef {
  const [, unit = '', day, word] = VALUE.exec(id) ?? [];
  const measure = MEASURES.find((known) => known === word);
  if (!measure) throw new UserError(`There is no observation "${id}".`, 'NOT_FOUND');
  return { ...parseUnitId(unit), dpi: day ? Number(day) : null, measure };
}

/** A grade means something only on its protocol's scale. */
export function variableId(measure: Measure, { name, version }: Protocol): string {
  return measure === 'grade' ? `grade.${name}.${version}` : measure;
}
