import type { Box } from '#grading';
import type { FoundLeaf } from '../find/find-leaves.ts';
import { longSide, networkSize, rescaled, type Size } from '../grid/grid.ts';

export interface CropPlan {
  /** In the photo's own pixels. */
  window: Box;
  /** What the tissue network is given. */
  size: Size;
}

const MARGIN = 0.05;
/** A blade's side in the crop, as a share of `cropSide`, in the pictures that were trained on. */
const BLADE_SHARE = 0.55;
/** The network tells leaf from background poorly in a crop narrower than this share of `cropSide`. */
const MIN_BREADTH = 0.5;
/** Between these zooms, resampling would blur more than the right size would help. */
const NEAR_NATIVE = [0.85, 1.3] as const;

/** A stretch of `length` pixels around the same middle, moved if need be to lie in the photo. */
function around(start: number, present: number, length: number, limit: number): [number, number] {
  const fitting = Math.min(limit, Math.max(present, Math.round(length)));
  const centred = Math.floor(start - (fitting - present) / 2);
  return [Math.max(0, Math.min(limit - fitting, centred)), fitting];
}

/** Narrow and compound leaves get a longer crop, and leaves with few pixels a smaller one. */
function zoomFor(length: number, bladeSide: number, cropSide: number): number {
  const forBlades = (length * BLADE_SHARE * cropSide) / bladeSide;
  const wanted = Math.min(Math.max(cropSide, forBlades), 2.5 * cropSide);
  const zoom = Math.min(wanted, Math.max(cropSide / 2, 1.5 * length)) / length;
  return zoom > NEAR_NATIVE[0] && zoom < NEAR_NATIVE[1] ? 1 : zoom;
}

export function planCrop(leaf: FoundLeaf, map: Size, photo: Size, cropSide: number): CropPlan {
  const margin = 1.5 + MARGIN * Math.sqrt(leaf.bladeArea);
  const { box } = leaf;
  const tight = rescaled(
    {
      x: box.x - margin,
      y: box.y - margin,
      width: box.width + 2 * margin,
      height: box.height + 2 * margin,
    },
    map,
    photo,
  );
  const pixelsPerCell = (photo.width * photo.height) / (map.width * map.height);
  const zoom = zoomFor(longSide(tight), Math.sqrt(leaf.bladeArea * pixelsPerCell), cropSide);
  const padded = (side: number) =>
    Math.max(MIN_BREADTH * cropSide, 32 * Math.ceil((side * zoom) / 32 - 0.1)) / zoom;
  const [x, width] = around(tight.x, tight.width, padded(tight.width), photo.width);
  const [y, height] = around(tight.y, tight.height, padded(tight.height), photo.height);
  return { window: { x, y, width, height }, size: networkSize({ width, height }, zoom) };
}
