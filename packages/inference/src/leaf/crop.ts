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

/** Narrow and compound leaves get a longer crop, and leaves with few pixels a smaller one. */
export function planCrop(leaf: FoundLeaf, map: Size, photo: Size, cropSide: number): CropPlan {
  const margin = 1.5 + MARGIN * Math.sqrt(leaf.bladeArea);
  const { x, y, width, height } = leaf.box;
  const padded = {
    x: x - margin,
    y: y - margin,
    width: width + 2 * margin,
    height: height + 2 * margin,
  };
  const window = rescaled(padded, map, photo);
  const length = longSide(window);
  const bladeSide = Math.sqrt(
    (leaf.bladeArea * photo.width * photo.height) / (map.width * map.height),
  );
  const forBlades = (length * BLADE_SHARE * cropSide) / bladeSide;
  const wanted = Math.min(Math.max(cropSide, forBlades), 2.5 * cropSide);
  const side = Math.min(wanted, Math.max(cropSide / 2, 1.5 * length));
  return { window, size: networkSize(window, side / length) };
}
