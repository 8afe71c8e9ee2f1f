import { Matrix, solve } from 'ml-matrix';
import { type Scale, scaleAt } from '#grading';
import { longSide, type Size } from '../grid/grid.ts';
import type { Point } from './code-pose.ts';

/** What one label shows of the surface that it lies on, in the photo's own pixels. */
export interface Gauge extends Point {
  pixelsPerMm: number;
  across: number;
  down: number;
}

// Slopes are per length of the photo, of which a phone that leans by 5° gives about 0.1.
/** A label's size is far surer than its slope, which a slight curl changes. */
const SIZE_WEIGHT = 15;
const STEEP_ABOVE = 1.4;

/**
 * On a plane, the scale to the power 2/3 changes evenly across the photo. One label gives that change
 * by its own perspective, and several that lie apart give it better by their sizes.
 */
export function scaleOf(labels: Gauge[], photo: Size): Scale | null {
  if (labels.length === 0) return null;
  const mean = (read: (label: Gauge) => number) =>
    labels.reduce((sum, label) => sum + read(label), 0) / labels.length;
  const [x, y, length] = [mean((label) => label.x), mean((label) => label.y), longSide(photo)];
  const equations = labels.flatMap((label) => {
    const nearness = label.pixelsPerMm ** (2 / 3);
    return [
      [1, (label.x - x) / length, (label.y - y) / length, nearness].map(
        (term) => SIZE_WEIGHT * term,
      ),
      [0, 1, 0, nearness * label.across * length],
      [0, 0, 1, nearness * label.down * length],
    ];
  });
  const system = new Matrix(equations);
  const [middle, across, down] = solve(
    system.subMatrixColumn([0, 1, 2]),
    system.getColumnVector(3),
  ).to1DArray() as [number, number, number];
  return {
    source: 'label',
    pixelsPerMm: middle ** 1.5,
    perspective: { x, y, across: across / middle / length, down: down / middle / length },
  };
}

export function slantWarnings(scale: Scale | null, leaves: Point[]): string[] {
  const steep =
    scale &&
    leaves.some(
      (leaf) =>
        Math.abs(Math.log((scaleAt(scale, leaf) ?? 1) / scale.pixelsPerMm)) > Math.log(STEEP_ABOVE),
    );
  return steep
    ? [
        'The photo is taken at a steep slant, so millimetres are less sure. Photograph from straight above.',
      ]
    : [];
}
