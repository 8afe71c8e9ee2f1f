import type { Size } from '../grid/grid.ts';
import { colourMap } from './colour-map.ts';
import type { FeatureMap, Tissue } from './tissue.ts';

/** What a head reads. The first map has the head's own stride. */
export function headInputs({ crop, chances, features }: Tissue): FeatureMap[] {
  return [colourMap(crop, chances), ...features];
}

/** The four cells of a map that lie around a place, and the weight of each. */
export class Blend {
  readonly cells = new Int32Array(4);
  readonly weights = new Float64Array(4);

  /** (x, y) is a cell of a grid of size `from` that covers the same picture as `map`. */
  moveTo(x: number, y: number, from: Size, map: Size): void {
    const across = Math.max(0, ((x + 0.5) * map.width) / from.width - 0.5);
    const down = Math.max(0, ((y + 0.5) * map.height) / from.height - 0.5);
    const [left, top] = [Math.floor(across), Math.floor(down)];
    const right = Math.min(left + 1, map.width - 1);
    const bottom = Math.min(top + 1, map.height - 1);
    const { cells, weights } = this;
    cells[0] = top * map.width + left;
    cells[1] = top * map.width + right;
    cells[2] = bottom * map.width + left;
    cells[3] = bottom * map.width + right;
    weights[3] = (across - left) * (down - top);
    weights[2] = down - top - weights[3];
    weights[1] = across - left - weights[3];
    weights[0] = 1 - weights[1] - weights[2] - weights[3];
  }

  /** The value there, where that of cell `n` is at `start + n * step`. */
  of(values: Float32Array, start: number, step: number): number {
    const { cells, weights } = this;
    return (
      weights[0]! * values[start + cells[0]! * step]! +
      weights[1]! * values[start + cells[1]! * step]! +
      weights[2]! * values[start + cells[2]! * step]! +
      weights[3]! * values[start + cells[3]! * step]!
    );
  }
}
