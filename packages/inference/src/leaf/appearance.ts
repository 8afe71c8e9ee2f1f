import { HEALTHY, type LeafMask } from '#grading';
import type { Picture } from '../grid/grid.ts';

/** How a leaf looks in its crop. These figures raise flags and play no part in severity. */
export interface Appearance {
  /** Mean of the brightest channel, 0 to 255. */
  brightness: number;
  /** Share of the leaf with a channel at its maximum. */
  clipped: number;
  /** Share of the healthy tissue that is yellow. */
  yellow: number;
  /** Fine detail over coarse detail. Blur removes the first and leaves the second. */
  sharpness: number;
  /** Mean difference between the brightest and the darkest channel. */
  chroma: number;
}

/** Steps, in cells, at which detail is measured. Below three, noise passes for detail. */
const [FINE, COARSE] = [3, 9];

export function appearanceOf({ data, width, height }: Picture, { cells }: LeafMask): Appearance {
  const curvature = (green: number, step: number) => {
    const [across, down] = [3 * step, 3 * step * width];
    const around =
      data[green - across]! + data[green + across]! + data[green - down]! + data[green + down]!;
    return (4 * data[green]! - around) ** 2;
  };
  let [leaf, healthy, brightness, clipped, yellow, chroma] = [0, 0, 0, 0, 0, 0];
  let [fine, coarse] = [0, 0];
  // Every other row and column is plenty for means.
  for (let y = COARSE; y < height - COARSE; y += 2) {
    for (let x = COARSE; x < width - COARSE; x += 2) {
      const at = y * width + x;
      if (!cells[at]) continue;
      const red = data[3 * at]!;
      const green = data[3 * at + 1]!;
      const blue = data[3 * at + 2]!;
      const brightest = Math.max(red, green, blue);
      leaf++;
      brightness += brightest;
      chroma += brightest - Math.min(red, green, blue);
      if (brightest >= 250) clipped++;
      fine += curvature(3 * at + 1, FINE);
      coarse += curvature(3 * at + 1, COARSE);
      if (cells[at] !== HEALTHY) continue;
      healthy++;
      if (red > 0.93 * green && blue < 0.65 * green && green > 110) yellow++;
    }
  }
  return {
    brightness: brightness / (leaf || 1),
    clipped: clipped / (leaf || 1),
    yellow: yellow / (healthy || 1),
    sharpness: Math.sqrt(fine / (coarse || 1)),
    chroma: chroma / (leaf || 1),
  };
}
