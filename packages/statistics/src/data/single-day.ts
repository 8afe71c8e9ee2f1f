import { counted } from '#grading';
import { groupBy, sortedNames } from '../collections.ts';
import { info, type Note, warning } from '../notes.ts';
import { list } from '../wording.ts';
import { byUnit, daysOf, fullDaysOf, type Reading } from './readings.ts';

function onDay(readings: Reading[], dpi: number): { readings: Reading[]; notes: Note[] } {
  const unread: string[] = [];
  const kept = [...groupBy(readings, (reading) => reading.trial)].flatMap(([trial, batch]) => {
    // A batch whose day was never recorded has only one day to offer.
    if (batch.every((reading) => reading.dpi === null)) return batch;
    const day = batch.filter((reading) => reading.dpi === dpi);
    if (day.length === 0) unread.push(trial);
    return day;
  });
  const notes: Note[] = [];
  if (kept.length === 0) return { readings: kept, notes };
  if (unread.length > 0) {
    const message = `Left out for having no readings on day ${dpi}: ${list(unread)}.`;
    notes.push(warning('other-days', message, 'Choose a day they share.'));
  }
  const missed = byUnit(readings.filter(({ trial }) => !unread.includes(trial))).filter(
    (unit) => !unit.some((reading) => reading.dpi === dpi || reading.dpi === null),
  );
  if (missed.length > 0) {
    const isolates = sortedNames(missed.map((unit) => unit[0]!.source.isolate ?? '')).filter(
      Boolean,
    );
    const which = isolates.length > 0 ? ` with ${list(isolates)}` : '';
    const message = `${counted(missed.length, 'replicate')}${which} had no reading on day ${dpi}, and ${missed.length === 1 ? 'is' : 'are'} left out.`;
    const cultivars = sortedNames(missed.map((unit) => unit[0]!.cultivar));
    notes.push(warning('other-days', message, 'Choose a day they share.', cultivars));
  }
  return { readings: kept, notes };
}

/** A block's effect absorbs its day, so only cultivars within a block need to share one. */
function onLastDay(readings: Reading[]): { readings: Reading[]; notes: Note[] } {
  const missed: string[] = [];
  const kept = [...groupBy(readings, (reading) => reading.block).values()].flatMap((block) => {
    const last = fullDaysOf(block).at(-1) ?? null;
    const day = block.filter((reading) => reading.dpi === last);
    if (day.length === block.length) return day;
    const present = new Set(day.map((reading) => reading.cultivar));
    const all = sortedNames(block.map((reading) => reading.cultivar));
    missed.push(...all.filter((cultivar) => !present.has(cultivar)));
    return day;
  });
  if (missed.length === 0) return { readings: kept, notes: [] };
  const message = `${counted(missed.length, 'replicate was', 'replicates were')} left out for not being read on the same day as the other cultivars.`;
  const fix = 'Read all cultivars of a replicate on one day.';
  return { readings: kept, notes: [warning('other-days', message, fix, sortedNames(missed))] };
}

/** Readings with no day cannot be put on any day of a batch that has days. */
function daylessNotes(all: Reading[], kept: Reading[]): Note[] {
  const used = new Set(kept.filter((reading) => reading.dpi === null));
  const lost = all.filter((reading) => reading.dpi === null && !used.has(reading));
  if (lost.length === 0 || kept.length === 0) return [];
  const message = `${counted(lost.length, 'reading has', 'readings have')} no day, unlike the rest, and ${lost.length === 1 ? 'is' : 'are'} left out.`;
  const cultivars = sortedNames(lost.map((reading) => reading.cultivar));
  return [warning('no-day', message, 'Give them their day.', cultivars)];
}

/** The readings of one day: the chosen one, or else the last. Days are never stacked. */
export function selectDay(
  all: Reading[],
  dpi: number | null,
): { readings: Reading[]; days: number[]; notes: Note[] } {
  const { readings, notes } = dpi === null ? onLastDay(all) : onDay(all, dpi);
  const days = daysOf(readings);
  notes.push(...daylessNotes(all, readings));
  const undated = days.length > 0 && readings.some((reading) => reading.dpi === null);
  if (days.length > 1 || undated) {
    const labels = undated ? [...days, 'not recorded'] : days;
    const message = `Replicates were read on different days (${list(labels)}). Cultivars are compared only within a replicate, so this is allowed for.`;
    notes.push(info('mixed-days', message));
  }
  return { readings, days, notes };
}
