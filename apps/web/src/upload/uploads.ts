import pLimit from 'p-limit';
import { useSyncExternalStore } from 'react';
import { compareNames, hasPhotoExtension, isOtherPicture, isSystemFile } from '#grading';
import { send } from '../api/client.ts';

export interface Upload {
  total: number;
  finished: number;
  /** Photos that the experiment had already. */
  repeats: number;
  moved: number;
  /** Files that are not named as pictures. */
  passedOver: string[];
  refused: { path: string; message: string }[];
}

export interface Dropped {
  path: string;
  file: File;
}

const NONE: Upload = { total: 0, finished: 0, repeats: 0, moved: 0, passedOver: [], refused: [] };

// Kept outside React, so that an upload goes on while its user looks at other pages.
const uploads = new Map<string, Upload>();
const listeners = new Set<() => void>();
const inTurn = pLimit(3);

function update(experimentId: string, change: (upload: Upload) => Partial<Upload>): void {
  const upload = uploads.get(experimentId) ?? NONE;
  uploads.set(experimentId, { ...upload, ...change(upload) });
  const busy = [...uploads.values()].some(isUploading);
  window.onbeforeunload = busy ? (event) => event.preventDefault() : null;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function isUploading({ finished, total }: Upload): boolean {
  return finished < total;
}

export function useUpload(experimentId: string): Upload {
  return useSyncExternalStore(
    subscribe,
    () => uploads.get(experimentId) ?? NONE,
    () => NONE,
  );
}

async function uploadOne(
  experimentId: string,
  { path, file }: Dropped,
  details: Record<string, string>,
): Promise<void> {
  try {
    const url = `/files/experiments/${experimentId}/images?${new URLSearchParams({ ...details, path })}`;
    if (isOtherPicture(path))
      throw new Error('This format is not read. Save it as JPEG, PNG, WebP, HEIC or TIFF.');
    const { outcome } = await send<{ outcome: string }>(url, { method: 'PUT', body: file });
    update(experimentId, ({ finished, repeats, moved }) => ({
      finished: finished + 1,
      repeats: repeats + Number(outcome === 'unchanged'),
      moved: moved + Number(outcome === 'moved'),
    }));
  } catch (error) {
    const refusal = { path, message: (error as Error).message };
    update(experimentId, ({ finished, refused }) => ({
      finished: finished + 1,
      refused: [...refused, refusal],
    }));
  }
}

/** Sends the pictures among some files, and returns how many there were. */
export function startUpload(
  experimentId: string,
  files: Dropped[],
  details: Record<string, string>,
): number {
  const isPicture = (path: string) => hasPhotoExtension(path) || isOtherPicture(path);
  const own = files.filter(({ path }) => !isSystemFile(path));
  const others = own.map(({ path }) => path).filter((path) => !isPicture(path));
  const pictures = own
    .filter(({ path }) => isPicture(path))
    .sort((a, b) => compareNames(a.path, b.path));
  update(experimentId, (upload) => {
    const before = isUploading(upload) ? upload : NONE;
    return {
      ...before,
      total: before.total + pictures.length,
      passedOver: [...before.passedOver, ...others],
    };
  });
  for (const picture of pictures) inTurn(uploadOne, experimentId, picture, details);
  return pictures.length;
}
