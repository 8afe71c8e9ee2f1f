import { Matrix, solve } from 'ml-matrix';
import type { Grid, Picture } from '../grid/grid.ts';

export interface Point {
  x: number;
  y: number;
}

/** How a printed code lies in a picture. */
export interface Pose extends Point {
  /** Of a square as large as the code would look if it had the scale of its middle all over. */
  side: number;
  /** For each pixel to the right and down, the share by which the surface comes nearer. */
  across: number;
  down: number;
}

/** Corners in the order top left, top right, bottom right, bottom left. */
export type Corners = [Point, Point, Point, Point];

/** A perspective: x and its two slopes, y and its two, and two for the depth. */
type Terms = [number, number, number, number, number, number, number, number];

const SAMPLES_A_MODULE = 4;
const ROUNDS = 8;
/** A fit that explains less of the picture's variance has lost the code, to glare or a fold. */
const LEAST_FIT = 0.6;

function between({ data, width, height }: Picture, x: number, y: number): number {
  const [left, top] = [Math.floor(x - 0.5), Math.floor(y - 0.5)];
  if (!(left >= 0 && top >= 0 && left < width - 1 && top < height - 1)) return Number.NaN;
  const [right, lower, green] = [x - 0.5 - left, y - 0.5 - top, 3 * (top * width + left) + 1];
  const row = (at: number) => data[at]! * (1 - right) + data[at + 3]! * right;
  return row(green) * (1 - lower) + row(green + 3 * width) * lower;
}

/** Points over the code and a module around it, from −1 to 1 across the code, with their lightness. */
function templateOf({
  data,
  width: size,
}: Grid<Uint8ClampedArray>): [u: number, v: number, light: number][] {
  const dark = (x: number, y: number) =>
    Number(
      Math.min(x, y) >= 0 &&
        Math.max(x, y) < size &&
        data[Math.floor(y) * size + Math.floor(x)]! < 128,
    );
  const steps = Array.from(
    { length: SAMPLES_A_MODULE * (size + 2) },
    (_, at) => (at + 0.5) / SAMPLES_A_MODULE - 1,
  );
  const blur = [-0.25, 0, 0.25];
  return steps.flatMap((y) =>
    steps.map((x): [number, number, number] => {
      let darkness = 0;
      for (const dy of blur) for (const dx of blur) darkness += dark(x + dx, y + dy);
      return [(2 * x) / size - 1, (2 * y) / size - 1, 1 - darkness / blur.length ** 2];
    }),
  );
}

/**
 * A reader gives corners in whole pixels, too roughly to tell a leaning camera by. So the known pattern
 * is fitted to the picture itself, under a perspective and a light that may fall off across it.
 */
export function poseOf(
  picture: Picture,
  modules: Grid<Uint8ClampedArray>,
  [a, b, c, d]: Corners,
): Pose {
  const alongEach = (axis: 'x' | 'y') => [
    (a[axis] + b[axis] + c[axis] + d[axis]) / 4,
    (b[axis] + c[axis] - a[axis] - d[axis]) / 4,
    (c[axis] + d[axis] - a[axis] - b[axis]) / 4,
  ];
  const rough = [...alongEach('x'), ...alongEach('y'), 0, 0];
  const template = templateOf(modules);
  // Half a module, so that the slope of an edge is felt from a little way off.
  const reach = Math.max(0.5, (0.5 * Math.hypot(rough[1]!, rough[4]!)) / modules.width);
  let [shape, explained] = [rough, 0];
  for (let round = 0; round < ROUNDS; round++) {
    const [x0, xu, xv, y0, yu, yv, gu, gv] = shape as Terms;
    const normal = Array.from({ length: 14 }, () => new Float64Array(15));
    let [count, total, squares] = [0, 0, 0];
    for (const [u, v, light] of template) {
      const w = 1 / (1 + gu * u + gv * v);
      const [dx, dy] = [(xu * u + xv * v) * w, (yu * u + yv * v) * w];
      const at = (right: number, lower: number) =>
        between(picture, x0 + dx + right, y0 + dy + lower);
      const [level, slopeX, slopeY] = [
        at(0, 0),
        (at(reach, 0) - at(-reach, 0)) / (2 * reach),
        (at(0, reach) - at(0, -reach)) / (2 * reach),
      ];
      if (Number.isNaN(level + slopeX + slopeY)) continue;
      const inward = -(slopeX * dx + slopeY * dy) * w;
      // biome-ignore format: the eight terms of the perspective, the six of the light, and what is to be explained
      const terms = [
        slopeX, slopeX * u * w, slopeX * v * w, slopeY, slopeY * u * w, slopeY * v * w, inward * u, inward * v,
        light, light * u, light * v, 1, u, v, -level,
      ];
      for (let row = 0; row < 14; row++)
        for (let column = row; column < 15; column++)
          normal[row]![column]! += terms[row]! * terms[column]!;
      count++;
      total += level;
      squares += level * level;
    }
    const left = new Matrix(
      normal.map((_, row) =>
        normal.map((__, column) => normal[Math.min(row, column)]![Math.max(row, column)]!),
      ),
    );
    const right = normal.map((row) => row[14]!);
    const step = solve(left, Matrix.columnVector(right), true).to1DArray();
    explained =
      1 -
      (squares - step.reduce((sum, value, at) => sum + value * right[at]!, 0)) /
        (squares - (total * total) / count);
    shape = shape.map((value, at) => value + step[at]!);
    if (Math.max(...step.slice(0, 6).map(Math.abs)) < 0.01) break;
  }
  const [x, xu, xv, y, yu, yv, gu, gv] = (explained > LEAST_FIT ? shape : rough) as Terms;
  const area = xu * yv - xv * yu;
  return {
    x,
    y,
    side: 2 * Math.sqrt(Math.abs(area)),
    across: (gv * yu - gu * yv) / area,
    down: (gu * xv - gv * xu) / area,
  };
}
