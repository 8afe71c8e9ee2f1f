import { DEFAULT_PROTOCOL, protocolNamed } from '#grading';
import { type MeasuredPhoto, measurePhoto } from '../../packages/inference/src/measure-photo.ts';
import type { Model } from '../../packages/inference/src/model/networks.ts';
import type { PhotoSource } from '../../packages/inference/src/photo/open.ts';
import type { Split } from './data.ts';
import type { Scoreboard } from './scoreboard.ts';

export type Measure = (photo: PhotoSource, protocol?: string) => Promise<MeasuredPhoto>;

export interface Bench {
  split: Split;
  model: Model;
  measure: Measure;
  board: Scoreboard;
}

/** The shipped pipeline, from file to leaves. */
export function measureWith(model: Model): Measure {
  return async (photo, protocol = DEFAULT_PROTOCOL) =>
    (await measurePhoto(model, protocolNamed(protocol), photo)).measured;
}

/** The severity of a photo's largest leaf. A photo in which none was found counts as 0. */
export function mainSeverity(photo: MeasuredPhoto): number {
  return mainLeaf(photo)?.severityPercent ?? 0;
}

export function mainLeaf({ leaves }: MeasuredPhoto): MeasuredPhoto['leaves'][number] | undefined {
  return leaves.toSorted((a, b) => b.leafPixels - a.leafPixels)[0];
}
