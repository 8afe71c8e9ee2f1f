import { counted, looseKey } from '#grading';
import { groupBy, type Note, type NoteCode, warning } from '#statistics';
import type { Transaction } from '../db/database.ts';
import { IN_USE } from '../services/images.ts';
import type { Reading } from './ledger.ts';

/** The statistics' notes, and those that only the database can raise. */
export type StudyNote = Note<
  | NoteCode
  | 'no-scale'
  | 'mixed-roles'
  | 'days-not-given'
  | 'lookalike-names'
  | 'inbox'
  | 'scored-and-photographed'
  | 'disease-not-measured'
>;

export function scaleNote(unscaled: number, instead: string): StudyNote {
  return warning(
    'no-scale',
    `Lesion sizes need a scale, which ${counted(unscaled, 'leaf lacks', 'leaves lack')}. ${instead}`,
    'Open a photo and draw a line along its ruler, or photograph trays with a printed label.',
  );
}

export function unnamedNotes(count: number, disease: string): StudyNote[] {
  const message = `The share of ${disease} is not known for ${counted(count, 'leaf', 'leaves')}, which ${count === 1 ? 'is' : 'are'} left out.`;
  return count
    ? [
        warning(
          'disease-not-measured',
          message,
          'Paint their lesions by disease, or teach the model and grade again.',
        ),
      ]
    : [];
}

/** Photos with no day count as further leaves, which is wrong if they show the same leaves again. */
export async function missingDayNotes(
  db: Transaction,
  experimentIds: number[],
): Promise<StudyNote[]> {
  const repeated = await db.$queryRaw<{ name: string }[]>`
    SELECT DISTINCT c.name FROM "Image" i
    JOIN "Replicate" r ON r.id = ANY(i."replicateIds")
    JOIN "Cultivar" c ON c.id = r."cultivarId"
    WHERE i."experimentId" = ANY(${experimentIds}::int[]) AND i.dpi IS NULL AND i."withdrawnAt" IS NULL
    GROUP BY r.id, c.name HAVING max(i."takenAt") - min(i."takenAt") > interval '12 hours'`;
  if (repeated.length === 0) return [];
  const message = `Photos of ${counted(repeated.length, 'cultivar')} were taken on different days, but no day was given, so they are averaged as if they showed different leaves.`;
  const fix = 'Upload them again with the inoculation date, and with "Move" on.';
  return [
    warning(
      'days-not-given',
      message,
      fix,
      repeated.map(({ name }) => name),
    ),
  ];
}

export async function inboxNotes(db: Transaction, experimentIds: number[]): Promise<StudyNote[]> {
  const count = await db.image.count({
    where: { experimentId: { in: experimentIds }, state: 'INBOX', ...IN_USE },
  });
  const message = `${counted(count, 'photo waits', 'photos wait')} in the inbox, and ${count === 1 ? 'is' : 'are'} not in these results.`;
  return count ? [warning('inbox', message)] : [];
}

/** "Désirée" and "Desiree" may be two cultivars, so they are pointed out and never merged. */
export function lookalikeNotes(names: string[]): StudyNote[] {
  return [...groupBy(new Set(names), looseKey).values()]
    .filter((alike) => alike.length > 1)
    .map((alike) =>
      warning(
        'lookalike-names',
        `${alike.join(' and ')} are ranked as different cultivars.`,
        "If they are one, merge them on either's page.",
        alike,
      ),
    );
}

/** An import is refused beside photos, but photos may still arrive beside scores. */
export function doubledNotes(readings: Reading[]): StudyNote[] {
  const isScored = ({ imageId, assumed }: Reading) => imageId === null && !assumed;
  const trayOf = ({ unit, dpi }: Reading) => `${unit.id} ${dpi}`;
  if (!readings.some(({ imageId }) => imageId !== null) || !readings.some(isScored)) return [];
  const doubled = [...groupBy(readings, trayOf).values()].filter(
    (own) =>
      own.some(isScored) &&
      own.some(({ imageId }) => imageId !== null) &&
      own.length > (own[0]?.unit.leavesExpected ?? 0),
  );
  if (doubled.length === 0) return [];
  return [
    warning(
      'scored-and-photographed',
      `${counted(doubled.length, 'replicate was', 'replicates were')} both scored by eye and photographed on one day, and each reading counts as a leaf of its own.`,
      'If they are the same leaves, undo the import of the scores or remove the photos.',
      [...new Set(doubled.flatMap(([first]) => first?.unit.cultivar ?? []))],
    ),
  ];
}
