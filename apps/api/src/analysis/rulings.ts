import { coversDay, type DaySpan, type ExclusionReason } from '#grading';
import { groupBy } from '#statistics';
import type { Trial } from '../services/editing.ts';
import { sideOf } from '../services/intake/fellows.ts';
import type { Reading } from './ledger.ts';

export interface Ruling extends DaySpan {
  leafId: number;
  replicateId: number;
  reason: ExclusionReason;
  note: string | null;
}

/** A day on which some leaf of an inoculation was read. */
export interface DayRead {
  inoculationId: number;
  dpi: number;
}

export function isCounted({ exclusion, otherSide }: Reading): boolean {
  return !exclusion && !otherSide;
}

/** Leaves that were thrown out count on each later day that their replicate was read, or would have been. */
export function applyRulings(
  readings: Reading[],
  rulings: Ruling[],
  days: DayRead[],
  highestGrade: number,
): Reading[] {
  if (rulings.length === 0) return readings;
  const byLeaf = groupBy(readings, ({ leafId }) => leafId);
  const byUnit = groupBy(readings, ({ unit }) => unit.id);
  const rulingsOf = groupBy(rulings, ({ leafId }) => leafId);
  const daysOf = (some: Reading[] = []) => new Set(some.map(({ dpi }) => dpi));
  const daysRead = groupBy(days, ({ inoculationId }) => inoculationId);
  const rulingOn = (leafId: number, dpi: number | null) =>
    rulingsOf.get(leafId)?.findLast((ruling) => coversDay(ruling, dpi));
  const blighted = {
    thrownOut: true,
    severity: 100,
    grade: highestGrade,
    modelVersion: null,
    reviewed: true,
  };
  const assumed: Reading[] = [];
  for (const leafId of rulingsOf.keys()) {
    const own = byLeaf.get(leafId)?.toSorted((a, b) => (a.dpi ?? 0) - (b.dpi ?? 0)) ?? [];
    const last = own.at(-1);
    if (!last) continue;
    const fellows = byUnit.get(last.unit.id) ?? [];
    for (const { dpi } of daysRead.get(last.unit.inoculationId) ?? []) {
      if (daysOf(own).has(dpi) || rulingOn(leafId, dpi)?.reason !== 'fully-blighted') continue;
      if (daysOf(fellows).has(dpi) || fellows.every((fellow) => rulingOn(fellow.leafId, dpi)))
        assumed.push({
          ...last,
          ...blighted,
          dpi,
          assumed: true,
          imageId: null,
          otherSide: false,
          flags: [],
        });
    }
    for (const reading of own) {
      const ruling = rulingOn(leafId, reading.dpi);
      if (ruling?.reason === 'fully-blighted') Object.assign(reading, blighted);
      else if (ruling)
        reading.exclusion = { reason: ruling.reason, note: ruling.note, byPerson: true };
    }
  }
  return readings.concat(assumed);
}

export function markOtherSides(experiment: Trial, readings: Reading[]): void {
  const usual = sideOf(experiment, null);
  const isUsual = ({ side }: Reading) => sideOf(experiment, side) === usual;
  if (readings.every(isUsual)) return;
  for (const tray of groupBy(readings, ({ unit, dpi }) => `${unit.id} ${dpi}`).values()) {
    if (tray.some(isUsual)) for (const reading of tray) reading.otherSide = !isUsual(reading);
  }
}

/**
 * A compound leaf has more leaflets than were inoculated. Those beyond the planned number that never
 * show a lesion are left out, the smallest first: which of them had no droplet changes no result.
 */
export function markUninoculated(readings: Reading[]): void {
  const byLeaf = groupBy(readings, ({ leafId }) => leafId);
  const clean = ({ leafId }: Reading) =>
    byLeaf
      .get(leafId)
      ?.every(({ grade, reviewed, lesionPixels }) => grade === 0 && !reviewed && lesionPixels);
  for (const tray of groupBy(
    readings.filter(isCounted),
    ({ unit, dpi }) => `${unit.id} ${dpi}`,
  ).values()) {
    const surplus = tray.length - (tray[0]?.unit.leavesExpected ?? tray.length);
    const spare = tray.filter(clean).sort((a, b) => (a.leafPixels ?? 0) - (b.leafPixels ?? 0));
    for (const reading of spare.slice(0, Math.max(0, surplus)))
      reading.exclusion = {
        reason: 'uninoculated',
        byPerson: false,
        note: 'It has no lesion, and its replicate has more leaflets than were planned.',
      };
  }
}
