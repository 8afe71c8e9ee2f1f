import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import pLimit from 'p-limit';
import { useSyncExternalStore } from 'react';
import { isOtherPicture } from '#grading';
import { send } from '../api/client.ts';
import type { Batch, Named } from './names.ts';

export interface Upload {
  total: number;
  finished: number;
  /** Photos that the experiment had already. */
  repeats: number;
  moved: number;
  /** Files that are not named as pictures. */
  passedOver: string[];
  refused: { path: string; message: string }[];
  /** The server is out of reach, and the photos in hand are being tried again. */
  stalled?: boolean;
  lastId?: string;
}

const NONE: Upload = { total: 0, finished: 0, repeats: 0, moved: 0, passedOver: [], refused: [] };
const RETRY_MS = 3000;

// Kept outside React, so that an upload goes on while its user looks at other pages.
const uploads = new Map<string, Upload>();
const listeners = new Set<() => void>();
const inTurn = pLimit(3);

function update(experimentId: string, change: (upload: Upload) => Partial<Upload>): void {
  const upload = uploads.get(experimentId) ?? NONE;
  const now = { ...upload, ...change(upload) };
  uploads.set(experimentId, now);
  localStorage.setItem(`unsent ${experimentId}`, String(now.total - now.finished));
  const busy = [...uploads.values()].some(isUploading);
  window.onbeforeunload = busy ? (event) => event.preventDefault() : null;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** What was left when the page was last closed or reloaded. */
export function unsentEarlier(experimentId: string): number {
  return Number(localStorage.getItem(`unsent ${experimentId}`));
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

interface Sent {
  id: string;
  outcome: string;
}

/** Where the server may have the photo, its checksum is tried first, so that a resumed upload is quick. */
async function sendPhoto(experimentId: string, { file, query, known }: Named): Promise<Sent> {
  const url = `/files/experiments/${experimentId}/images?${query}`;
  // Read first: a file that has gone would otherwise look like a server that has.
  const body = await file.arrayBuffer();
  const whole = () => send<Sent>(url, { method: 'PUT', body });
  // The browser's own hashing is not offered over plain http.
  return known
    ? send<Sent>(`${url}&sha256=${bytesToHex(sha256(new Uint8Array(body)))}`, {
        method: 'PUT',
      }).catch(whole)
    : whole();
}

const serverIsUp = () =>
  fetch('/healthz').then(
    ({ ok }) => ok,
    () => false,
  );

/** A photo is refused only once it has failed twice with the server up. */
async function sendPatiently(experimentId: string, photo: Named): Promise<Sent> {
  if (isOtherPicture(photo.path))
    throw new Error('This format is not read. Save it as JPEG, PNG, WebP, HEIC or TIFF.');
  for (let failures = 0; ; ) {
    try {
      return await sendPhoto(experimentId, photo);
    } catch (error) {
      if (await serverIsUp()) {
        if (++failures > 1) throw error;
        continue;
      }
      update(experimentId, () => ({ stalled: true }));
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
}

async function uploadOne(experimentId: string, photo: Named): Promise<void> {
  try {
    const { id, outcome } = await sendPatiently(experimentId, photo);
    update(experimentId, ({ finished, repeats, moved }) => ({
      finished: finished + 1,
      repeats: repeats + Number(outcome === 'unchanged'),
      moved: moved + Number(outcome === 'moved'),
      stalled: false,
      lastId: id,
    }));
  } catch (error) {
    const refusal = { path: photo.path, message: (error as Error).message };
    update(experimentId, ({ finished, refused }) => ({
      finished: finished + 1,
      refused: [...refused, refusal],
    }));
  }
}

export function startUpload(experimentId: string, { photos, passedOver }: Batch): void {
  update(experimentId, (upload) => {
    const before = isUploading(upload) ? upload : { ...NONE, lastId: undefined };
    return {
      ...before,
      total: before.total + photos.length,
      passedOver: [...before.passedOver, ...passedOver],
    };
  });
  for (const photo of photos) inTurn(uploadOne, experimentId, photo);
}
