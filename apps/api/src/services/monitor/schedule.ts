import { groupBy } from '#statistics';
import type { Ledger, Reading, Unit } from '../../analysis/ledger.ts';
import type { Image } from '../../generated/prisma/client.ts';
import { daysLater } from '../dates.ts';

/** One planned replicate on an assessment day, or on another day that it was photographed. */
export interface Appointment {
  unit: Unit;
  dpi: number;
  date: string;
  state: 'upcoming' | 'due' | 'overdue' | 'done';
  imageId: number | null;
  /** Leaves that count or were dealt with, and how many there should be. */
  found: number;
  expected: number;
}

type Count = Pick<Appointment, 'unit' | 'imageId' | 'found' | 'expected'> & { dpi: number | null };

const USUAL_SHARE = 0.7;

export function isMiscounted({ imageId, found, expected }: Count): boolean {
  return imageId !== null && found !== expected;
}

export function scheduleOf(
  ledger: Ledger,
  images: Pick<Image, 'id' | 'replicateIds' | 'dpi'>[],
  today: string,
): Appointment[] {
  const { experiment, units, readings } = ledger;
  const photos = new Map(
    images.flatMap(({ id, replicateIds, dpi }) =>
      replicateIds.map((unit) => [`${unit} ${dpi}`, id]),
    ),
  );
  const byUnit = groupBy(readings, ({ unit }) => unit.id);
  const days = experiment.plan?.days ?? [];
  const daysOf = ({ id }: Unit) => [
    ...new Set([
      ...days,
      ...(byUnit.get(id) ?? []).flatMap(({ dpi, imageId }) => (imageId && dpi !== null ? dpi : [])),
    ]),
  ];
  return units
    .filter(({ planned }) => planned)
    .sort((a, b) => a.inoculationId - b.inoculationId || Number(a.block) - Number(b.block))
    .flatMap((unit) =>
      daysOf(unit).map((dpi): Appointment => {
        const own = byUnit.get(unit.id) ?? [];
        const seen = own.filter(
          (reading) => reading.dpi === dpi && !reading.assumed && !reading.otherSide,
        );
        const planned = unit.leavesExpected ?? 0;
        const absent = ledger
          .leavesOut(unit.id, dpi)
          .filter((id) => !seen.some(({ leafId }) => leafId === id)).length;
        const excluded = seen.filter(({ exclusion }) => exclusion).length;
        // An excluded leaf may be one of those planned, or one too many.
        const found = Math.max(seen.length - excluded, Math.min(seen.length, planned - absent));
        const expected = Math.max(0, planned - absent);
        const date = daysLater(unit.date ?? today, dpi);
        const imageId = photos.get(`${unit.id} ${dpi}`) ?? null;
        const done = imageId !== null || seen.length > 0 || expected === 0;
        const state = done
          ? 'done'
          : date < today
            ? 'overdue'
            : date === today
              ? 'due'
              : 'upcoming';
        return { unit, dpi, date, state, imageId, found, expected };
      }),
    );
}

/** With no plan, a replicate is expected to have as many leaves as most do, if they agree. */
export function usualCounts({ readings, leavesOut }: Ledger): Count[] {
  const photographed = readings.filter(({ imageId, otherSide }) => imageId !== null && !otherSide);
  const trays = [...groupBy(photographed, ({ unit, dpi }) => `${unit.id} ${dpi}`).values()];
  const [expected = 0, agreeing = []] =
    [...groupBy(trays, (own) => own.length)].sort((a, b) => b[1].length - a[1].length)[0] ?? [];
  if (agreeing.length < USUAL_SHARE * trays.length) return [];
  return trays.flatMap((own) => {
    const [{ unit, dpi, imageId }] = own as [Reading];
    return leavesOut(unit.id, dpi).length
      ? []
      : { unit, dpi, imageId, expected, found: own.length };
  });
}
