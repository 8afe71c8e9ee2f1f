import { stat } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import { UserError } from '#grading';
import { type Client, Unreachable } from '../server/connect.ts';
import type { ImportFlags } from './command.ts';
import { findPhotos, importPhotos, type Photo } from './photos.ts';

const LOOK_EVERY_MS = 2000;

/**
 * Looks again and again, since network shares, where cameras often write, send no events. A file is
 * sent once it is unchanged between two looks, and again if it changes later.
 */
export async function watchFolders(
  client: Client,
  id: string,
  paths: string[],
  flags: ImportFlags,
): Promise<void> {
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());
  const [seen, sent] = [new Map<string, string>(), new Map<string, string>()];
  const keyOf = ({ file }: Photo) => file.toString('hex');
  let lastComplaint = '';
  console.error(`Watching ${paths.join(', ')}. Press Ctrl-C to stop.`);
  while (!stop.signal.aborted) {
    try {
      const ready: Photo[] = [];
      for (const photo of await findPhotos(paths, flags)) {
        const { size = 0, mtimeMs = 0 } = await stat(photo.file).catch(
          () => ({}) as Record<string, number>,
        );
        const state = `${size} ${mtimeMs} ${photo.query}`;
        if (size > 0 && seen.get(keyOf(photo)) === state && sent.get(keyOf(photo)) !== state)
          ready.push(photo);
        seen.set(keyOf(photo), state);
      }
      if (ready.length) await importPhotos(client, id, ready);
      for (const photo of ready) sent.set(keyOf(photo), seen.get(keyOf(photo))!);
      lastComplaint = '';
    } catch (error) {
      // A server that restarts, or a share that drops out, comes back.
      const mayPass =
        error instanceof Unreachable ||
        (error instanceof UserError && ['BAD_INPUT', 'UNAVAILABLE'].includes(error.code));
      if (!mayPass) throw error;
      if (error.message !== lastComplaint) console.error(`${error.message} Still watching.`);
      lastComplaint = error.message;
    }
    await setTimeout(LOOK_EVERY_MS, null, { signal: stop.signal }).catch(() => {});
  }
}
