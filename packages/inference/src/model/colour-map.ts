import type { Picture, Size } from '../grid/grid.ts';
import type { Chances, FeatureMap } from './tissue.ts';

/** The head works on cells of this many pixels each way. */
export const HEAD_STRIDE = 2;
/** Half-widths, in cells, of the squares over which colours are also averaged. */
const REACHES = [1, 3, 10];

/** One channel's mean in each cell. */
function cellMeans({ width, height }: Size, bytes: Uint8Array, first = 0, step = 1): Float32Array {
  const means = new Float32Array((width * height) / HEAD_STRIDE ** 2);
  for (let y = 0, cell = 0; y < height; y += HEAD_STRIDE) {
    for (let x = 0; x < width; x += HEAD_STRIDE) {
      const at = first + step * (y * width + x);
      const below = at + step * width;
      means[cell++] = (bytes[at]! + bytes[at + step]! + bytes[below]! + bytes[below + step]!) / 4;
    }
  }
  return means;
}

/** The mean over a square around each cell, with zeros beyond the edges. */
function boxMean({ width, height }: Size, values: Float32Array, reach: number): Float32Array {
  const along = (from: Float32Array, length: number, step: number, lines: number, gap: number) => {
    const to = new Float32Array(from.length);
    for (let start = 0; start < lines * gap; start += gap) {
      for (let place = -reach, sum = 0; place < length; place++) {
        if (place + reach < length) sum += from[start + (place + reach) * step]!;
        if (place > reach) sum -= from[start + (place - reach - 1) * step]!;
        if (place >= 0) to[start + place * step] = sum / (2 * reach + 1);
      }
    }
    return to;
  };
  return along(along(values, width, 1, height, width), height, width, width, 1);
}

/**
 * Each cell's colour, as it is and as it differs from the leaf's healthy tissue. The network has
 * learnt to ignore some colours, such as yellow, that another lab's disease may have.
 */
export function colourMap(crop: Picture, [background, healthy]: Chances): FeatureMap {
  const size = { width: crop.width / HEAD_STRIDE, height: crop.height / HEAD_STRIDE };
  const channel = (index: number) => cellMeans(crop, crop.data, index, 3).map((mean) => mean + 10);
  const [red, green, blue] = [channel(0), channel(1), channel(2)];
  const onLeaf = cellMeans(crop, background).map((chance) => Number(chance < 25));
  const healthiness = cellMeans(crop, healthy);
  const usualCells: number[] = [];
  for (let cell = 0; cell < green.length; cell += 3)
    if (healthiness[cell]! > 127) usualCells.push(cell);
  // A dead leaf has no healthy tissue to differ from.
  const usual = (plane: Float32Array) =>
    Float32Array.from(usualCells, (cell) => plane[cell]!).sort()[usualCells.length >> 1] ??
    Number.NaN;
  const departure = (plane: Float32Array, unit = 1) => {
    const middle = usual(plane);
    return plane.map((value) => (value - middle) / unit || 0);
  };

  const ratios = [
    green.map(Math.log),
    red.map((value, cell) => Math.log(value / green[cell]!)),
    blue.map((value, cell) => Math.log(value / green[cell]!)),
  ];
  const differences = [
    red,
    red.map((value, cell) => value - green[cell]!),
    red.map((value, cell) => value + green[cell]! - 2 * blue[cell]!),
  ];
  const departures = ratios.map((plane) => departure(plane));
  const onLeafOnly = departures.map((plane) => plane.map((value, cell) => value * onLeaf[cell]!));
  const surroundings = REACHES.flatMap((reach) => {
    const cover = boxMean(size, onLeaf, reach);
    return onLeafOnly.map((plane) =>
      boxMean(size, plane, reach).map((mean, cell) => mean / (cover[cell]! + 0.02)),
    );
  });
  const planes = [
    ...ratios,
    ...departures,
    ...differences.map((plane) => departure(plane, usual(green))),
    ...surroundings,
    boxMean(size, onLeaf, 2),
  ];
  const data = new Float32Array(planes.length * green.length);
  for (const [index, plane] of planes.entries()) data.set(plane, index * green.length);
  return { ...size, channels: planes.length, data };
}
