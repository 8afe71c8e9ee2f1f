import { parse } from 'node:querystring';
import { UserError } from '#grading';
import type { Context } from '../context.ts';
import { trialById } from '../editing.ts';
import { replicateText } from '../replicates.ts';
import { checkMockFolder } from './folder-path.ts';
import { parseHints } from './hints.ts';
import { type Naming, namingOf } from './naming.ts';
import { type Roster, rosterOf } from './roster.ts';

export interface NameReading {
  path: string;
  place: string | null;
  problem: string | null;
  /** The experiment has a photo of this path, so its bytes may not need sending. */
  known: boolean;
}

const MAX_PREVIEWED = 2000;

async function placeNamed(
  { units, lack, folders, dpi, side }: Naming,
  roster: Roster | null,
): Promise<string> {
  if (units.length === 0) throw new UserError(lack);
  const names: string[] = [];
  for (const unit of units) {
    if (!roster) checkMockFolder([...folders, unit.cultivar], unit.isolate ?? null);
    const parts = [unit.cultivar, `replicate ${unit.block}`, unit.isolate, unit.date];
    names.push(
      roster ? replicateText(await roster.find(unit, folders)) : parts.filter(Boolean).join(', '),
    );
  }
  return [names.join('; '), dpi !== null && `day ${dpi}`, side && `${side.toLowerCase()} side`]
    .filter(Boolean)
    .join(', ');
}

/** How paths would be read, with nothing stored. Each photo is the query string of its upload. */
export async function previewNames(
  context: Context,
  experimentId: number | null,
  photos: string[],
): Promise<NameReading[]> {
  const { db } = context;
  const experiment = experimentId === null ? null : await trialById(context, experimentId);
  if (photos.length > MAX_PREVIEWED)
    throw new UserError(`Preview at most ${MAX_PREVIEWED} photos at once.`, 'TOO_LARGE');
  const refusal = (error: unknown) => {
    if (error instanceof UserError) return error;
    throw error;
  };
  const read = photos.map((query) => {
    const photo = parse(query);
    const path = String(photo.path);
    try {
      return { path, naming: namingOf(path, parseHints(photo)) };
    } catch (error) {
      return { path, naming: refusal(error) };
    }
  });
  const cultivars = read.flatMap(({ naming }) =>
    naming instanceof UserError ? [] : naming.units.map(({ cultivar }) => cultivar),
  );
  const roster = experiment?.plan
    ? await rosterOf({ db, experiment }, [...new Set(cultivars)])
    : null;
  const stored = await db.image.findMany({
    where: { experimentId: experimentId ?? 0, path: { in: read.map(({ path }) => path) } },
    select: { path: true },
  });
  const known = new Set(stored.map(({ path }) => path));
  return Promise.all(
    read.map(async ({ path, naming }) => {
      const place =
        naming instanceof UserError ? naming : await placeNamed(naming, roster).catch(refusal);
      const failed = place instanceof UserError;
      return {
        path,
        known: known.has(path),
        place: failed ? null : place,
        problem: failed ? place.message : null,
      };
    }),
  );
}
