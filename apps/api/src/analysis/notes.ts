import { counted, nameKey } from '#grading';
import { groupBy, type Note } from '#statistics';
import type { Db } from '../db/database.ts';

/** The statistics' notes, and those that only the database can raise. */
export type StudyNote = Omit<Note, 'code'> & {
  code: Note['code'] | 'no-scale' | 'mixed-roles' | 'days-not-given' | 'lookalike-names';
};

export function scaleNote(unscaled: number, instead: string): StudyNote {
  return {
    code: 'no-scale',
    level: 'warning',
    message: `Lesion sizes need a scale, which ${counted(unscaled, 'leaf lacks', 'leaves lack')}. ${instead}`,
    fix: 'Open a photo and draw a line along its ruler, or photograph trays with a printed scale label.',
    cultivars: [],
  };
}

/** Photos with no day count as further leaves, which is wrong if they show the same leaves again. */
export async function missingDayNotes(db: Db, experimentIds: number[]): Promise<StudyNote[]> {
  const repeated = await db.$queryRaw<{ name: string }[]>`
    SELECT DISTINCT c.name FROM "Image" i
    JOIN "_ImageToReplicate" link ON link."A" = i.id
    JOIN "Replicate" r ON r.id = link."B"
    JOIN "Cultivar" c ON c.id = r."cultivarId"
    WHERE i."experimentId" = ANY(${experimentIds}::int[]) AND i.dpi IS NULL AND i."withdrawnAt" IS NULL
    GROUP BY r.id, c.name HAVING max(i."takenAt") - min(i."takenAt") > interval '12 hours'`;
  if (repeated.length === 0) return [];
  return [
    {
      code: 'days-not-given',
      level: 'warning',
      message: `Photos of ${counted(repeated.length, 'cultivar')} were taken on different days, but no day was given, so they are averaged as if they showed different leaves.`,
      fix: 'Remove them, and upload each day with its number.',
      cultivars: repeated.map(({ name }) => name),
    },
  ];
}

/** "Désirée" and "Desiree" may be two cultivars, so they are pointed out and never merged. */
export function lookalikeNotes(readings: { cultivar: string }[]): StudyNote[] {
  const names = [...new Set(readings.map(({ cultivar }) => cultivar))];
  // Punctuation between digits stays: clones 1-12 and 11-2 are different.
  const spellings = groupBy(names, (name) =>
    nameKey(name)
      .normalize('NFD')
      .replace(/\p{M}|(?<!\d)\p{P}|\p{P}(?!\d)/gu, ''),
  );
  return [...spellings.values()]
    .filter((alike) => alike.length > 1)
    .map((cultivars) => ({
      code: 'lookalike-names',
      level: 'warning',
      message: `${cultivars.join(' and ')} are ranked as different cultivars.`,
      fix: 'If they are one, rename the folder and upload it again with "Move" on.',
      cultivars,
    }));
}
