import { FLAGS, type Flag, type LeafMask, type Protocol } from '#grading';
import type { Size } from '../grid/grid.ts';
import type { Appearance } from './appearance.ts';
import { cellSizes } from './areas.ts';
import type { MeasuredLeaf } from './measure-leaf.ts';
import { rotsFromStalk } from './stalk.ts';

const FEW_PIXELS = 4000;
const BLURRED_BELOW = 0.25;
const UNCERTAIN_ABOVE = 15;
/** A resistant leaf answers droplets with dead flecks, which look like early blight. */
const DROPLET_SPOTS_UP_TO = 5;
/** A dead leaf shows nothing of what killed it, or of where that began. */
const DEAD_ABOVE = 85;

/** The length of the photo's frame that the leaf lies against, in pixels. */
function lengthOnFrame(mask: LeafMask, photo: Size): number {
  const { window, width, height, cells } = mask;
  const [widths, heights] = cellSizes(mask);
  const along = (sizes: Int32Array, first: number, step: number) =>
    sizes.reduce((sum, size, index) => sum + (cells[first + index * step] ? size : 0), 0);
  return (
    (window.y === 0 ? along(widths, 0, 1) : 0) +
    (window.x === 0 ? along(heights, 0, width) : 0) +
    (window.y + window.height === photo.height ? along(widths, (height - 1) * width, 1) : 0) +
    (window.x + window.width === photo.width ? along(heights, width - 1, width) : 0)
  );
}

export function flagsOf(
  leaf: Omit<MeasuredLeaf, 'flags'>,
  look: Appearance,
  photo: Size,
  protocol: Protocol,
): Flag[] {
  const { severityPercent: severity, diagnosis, mask } = leaf;
  const alive = severity <= DEAD_ABOVE;
  const fewPixels = leaf.leafPixels < FEW_PIXELS;
  const raised: Record<Flag, boolean> = {
    blur: !fewPixels && look.sharpness < BLURRED_BELOW,
    exposure: look.brightness < 35 || look.clipped > 0.15,
    'cut-by-frame': lengthOnFrame(mask, photo) > 0.2 * Math.sqrt(leaf.leafPixels),
    'few-pixels': fewPixels,
    'stalk-rot':
      alive &&
      leaf.lesions.some(
        (lesion) => lesion.limitedByMargin && lesion.pixels > 0.02 * leaf.leafPixels,
      ) &&
      rotsFromStalk(mask),
    yellowing: alive && look.yellow > 0.5,
    uncertain: leaf.uncertainty > UNCERTAIN_ABOVE,
    'other-disease':
      alive &&
      severity > DROPLET_SPOTS_UP_TO &&
      diagnosis !== null &&
      diagnosis.confidence >= 0.9 &&
      !['healthy', ...protocol.diseases].includes(diagnosis.name),
  };
  return (Object.keys(FLAGS) as Flag[]).filter((flag) => raised[flag]);
}
