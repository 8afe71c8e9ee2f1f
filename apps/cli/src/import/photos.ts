import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';
import pLimit from 'p-limit';
import { counted, UserError, uploadQueries } from '#grading';
import { photosOf, readSheets } from '#tables';
import { readBytes } from '../analyze-table.ts';
import { findInputs } from '../grade/inputs.ts';
import { printable, startProgress } from '../grade/progress.ts';
import { nameOf } from '../grade/walk.ts';
import { type Client, Unreachable } from '../server/connect.ts';
import type { ImportFlags } from './command.ts';

export interface Photo {
  file: Buffer;
  path: string;
  /** The query string of its upload. */
  query: string;
}

interface NameReading {
  place: string | null;
  problem: string | null;
  known: boolean;
}

const AT_ONCE = 4;
const NAMES_AT_ONCE = 500;
const POLL_MS = 150;

/** A photo that is named by itself, or by a cultivar's own folder, keeps the two folders above it. */
function pathOf(file: Buffer, below: string): string {
  return below.split('/').length > 2 ? below : nameOf(file).split(/[/\\]/).slice(-3).join('/');
}

export async function findPhotos(paths: string[], flags: ImportFlags): Promise<Photo[]> {
  const {
    isolate = '',
    date = '',
    dpi = '',
    side = '',
    pattern = '',
    layout = '',
    photoSheet,
    move,
  } = flags;
  const { photos, passedOver } = await findInputs(paths);
  if (passedOver.length && !flags.watch)
    console.error(
      printable(
        `Passed over ${counted(passedOver.length, 'picture')} in a format that is not read, such as ${passedOver[0]}.`,
      ),
    );
  const sheet = photoSheet
    ? photosOf(await readSheets(await readBytes(photoSheet), photoSheet))
    : [];
  const named = photos.map(({ file, image }) => ({ file, path: pathOf(file, image) }));
  const details = { isolate, date, dpi, side, pattern, layout, move: move ? 'true' : '' };
  const queries = uploadQueries(
    named.map(({ path }) => path),
    details,
    sheet,
  );
  return named.map((photo, at) => ({ ...photo, query: queries[at]! }));
}

async function readNames(
  client: Client,
  id: string | null,
  photos: Photo[],
): Promise<NameReading[]> {
  const query =
    'query ($id: ID, $uploads: [String!]!) { names: previewNames(experimentId: $id, uploads: $uploads) { place problem known } }';
  const readings: NameReading[] = [];
  for (let first = 0; first < photos.length; first += NAMES_AT_ONCE) {
    const uploads = photos.slice(first, first + NAMES_AT_ONCE).map((photo) => photo.query);
    readings.push(...(await client.ask<{ names: NameReading[] }>(query, { id, uploads })).names);
  }
  return readings;
}

export async function previewPhotos(
  client: Client,
  id: string | null,
  photos: Photo[],
): Promise<void> {
  for (const [at, { place, problem }] of (await readNames(client, id, photos)).entries())
    console.log(printable(`${photos[at]!.path}: ${place ?? `needs a label. ${problem}`}`));
}

interface Sent {
  id: string;
  outcome: 'added' | 'moved' | 'unchanged';
}

/** Where the server may have the photo, its checksum is tried first. */
async function sendPhoto(
  client: Client,
  id: string,
  { file, query }: Photo,
  known: boolean,
): Promise<Sent> {
  const put = async (more: string, init: object) =>
    (
      await client.send(`/files/experiments/${id}/images?${query}${more}`, {
        method: 'PUT',
        ...init,
      })
    ).json() as Promise<Sent>;
  const hash = createHash('sha256');
  // Also where no checksum is needed, an unreadable file must not pass for a lost connection.
  await pipeline(createReadStream(file, known ? {} : { end: 0 }), hash).catch(
    (error: NodeJS.ErrnoException) => {
      throw new UserError(`It cannot be read (${error.code}).`);
    },
  );
  const whole = () => put('', { body: createReadStream(file), duplex: 'half' });
  if (!known) return whole();
  return put(`&sha256=${hash.digest('hex')}`, {}).catch((error: UserError) =>
    error.code === 'NOT_FOUND' ? whole() : Promise.reject(error),
  );
}

interface Stored {
  id: string;
  path: string;
  state: string;
  message: string;
}

/** Waits for these photos alone, and returns those that have something to say. */
async function awaitGrading(
  client: Client,
  id: string,
  ids: string[],
  onGraded: () => void,
): Promise<Stored[]> {
  const query = `query ($id: ID!, $ids: [ID!]!) { experiment(id: $id) {
    queued: images(ids: $ids, state: QUEUED) { totalCount }
    told: images(ids: $ids, withMessage: true, first: ${NAMES_AT_ONCE}) { nodes { id path state message } } } }`;
  const told: Stored[] = [];
  for (let first = 0; first < ids.length; first += NAMES_AT_ONCE) {
    const some = ids.slice(first, first + NAMES_AT_ONCE);
    for (let left = some.length; left > 0; ) {
      const { experiment } = await client.ask<{
        experiment: { queued: { totalCount: number }; told: { nodes: Stored[] } } | null;
      }>(query, { id, ids: some });
      if (!experiment) throw new UserError('The experiment was deleted meanwhile.');
      for (; left > experiment.queued.totalCount; left--) onGraded();
      if (left > 0) await setTimeout(Math.min(1000, POLL_MS + 10 * left));
      else told.push(...experiment.told.nodes);
    }
  }
  return told;
}

/** Those about the inbox and about unreadable photos are told photo by photo. */
async function alertsOf(client: Client, id: string): Promise<string[]> {
  type Alert = { code: string; message: string; dismissedBy: string | null };
  const query =
    'query ($id: ID!) { experiment(id: $id) { monitor { alerts { code message dismissedBy } } } }';
  const { experiment } = await client.ask<{ experiment: { monitor: { alerts: Alert[] } } | null }>(
    query,
    { id },
  );
  return (experiment?.monitor.alerts ?? []).flatMap(({ code, message, dismissedBy }) =>
    dismissedBy || ['INBOX', 'PHOTOS_POOR'].includes(code) ? [] : message,
  );
}

/** Returns whether every photo found its place. */
export async function importPhotos(client: Client, id: string, photos: Photo[]): Promise<boolean> {
  const names = await readNames(client, id, photos);
  const progress = startProgress(photos.length);
  const sent: Sent[] = [];
  const limit = pLimit(AT_ONCE);
  let refused = 0;
  try {
    await limit.map(photos, async (photo, at) => {
      try {
        sent.push(await sendPhoto(client, id, photo, names[at]!.known));
      } catch (error) {
        const onlyThisPhoto =
          error instanceof UserError &&
          !(error instanceof Unreachable) &&
          ['BAD_INPUT', 'CONFLICT', 'TOO_LARGE'].includes(error.code);
        if (!onlyThisPhoto) throw error;
        refused++;
        progress.say(`${photo.path}: ${error.message}`);
      }
    });
    const told = await awaitGrading(
      client,
      id,
      [...new Set(sent.map((photo) => photo.id))],
      progress.advance,
    );
    for (const { path, state, message } of told)
      progress.say(`${path}: ${state === 'INBOX' ? 'waits in the inbox. ' : ''}${message}`);
    const unplaced = new Set(
      told.filter(({ state }) => state !== 'GRADED').map((photo) => photo.id),
    );
    const count = (outcome: Sent['outcome']) =>
      sent.filter((photo) => photo.outcome === outcome && !unplaced.has(photo.id)).length;
    const inbox = told.filter(({ state }) => state === 'INBOX').length;
    const others = Object.entries({
      'already there': count('unchanged'),
      moved: count('moved'),
      'in the inbox': inbox,
      failed: refused + unplaced.size - inbox,
    }).flatMap(([what, number]) => (number ? `${number} ${what}` : []));
    for (const message of await alertsOf(client, id)) progress.say(`warning: ${message}`);
    progress.stop();
    console.log(`Added ${[counted(count('added'), 'photo'), ...others].join('; ')}.`);
    return refused + unplaced.size === 0;
  } finally {
    limit.clearQueue();
    progress.stop();
  }
}
