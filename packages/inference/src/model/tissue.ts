import type { Grid, Picture } from '../grid/grid.ts';

/** Planes of the picture's size, each a probability from 0 to 255. */
export type Chances = [Uint8Array, Uint8Array, Uint8Array, ...Uint8Array[]];

/** One plane after another, at a half or a quarter of the picture's size. */
export interface FeatureMap extends Grid<Float32Array> {
  channels: number;
}

export interface Tissue {
  /** The picture that was read. */
  crop: Picture;
  /** Background, healthy, lesion. */
  chances: Chances;
  /** Each disease's chance, given that the place is lesion. Empty where lesions have no names. */
  diseases: Uint8Array[];
  /** The network's inner maps, which a lab's head reads. */
  features: FeatureMap[];
}

export function planesOf(bytes: Uint8Array, size: number): Uint8Array[] {
  return Array.from({ length: bytes.length / size }, (_, plane) =>
    bytes.subarray(plane * size, (plane + 1) * size),
  );
}

/** Drops the names where they are not wanted, as with apple's on a pear leaf. */
export function namedOnlyAs(diseases: string[], tissue: Tissue): Tissue {
  return { ...tissue, diseases: tissue.diseases.slice(0, diseases.length) };
}
