import type { LeafMask } from '#grading';

/** What a leaf is known by on another day. Lengths are in the photo's own pixels. */
export interface Shape {
  x: number;
  y: number;
  /** The square root of its area. */
  size: number;
  /** Fourier terms of its radius around its middle, as cosine and sine, from the second up. */
  outline: [cos: number, sin: number][];
}

const SECTORS = 64;
const HARMONICS = 12;

/** A sector's area stands for the radius, so that a stalk or a ragged edge hardly matters. */
export function shapeOf({ window, width, height, cells }: LeafMask): Shape {
  const [across, down] = [window.width / width, window.height / height];
  let [count, middleX, middleY] = [0, 0, 0];
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      if (!cells[at]) continue;
      count++;
      middleX += x;
      middleY += y;
    }
  }
  [middleX, middleY] = [middleX / count, middleY / count];
  const areas = new Float64Array(SECTORS);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      if (!cells[at]) continue;
      const angle = Math.atan2((y - middleY) * down, (x - middleX) * across);
      const sector = (angle / (2 * Math.PI) + 1) * SECTORS;
      const whole = Math.floor(sector);
      areas[whole % SECTORS]! += 1 - (sector - whole);
      areas[(whole + 1) % SECTORS]! += sector - whole;
    }
  }
  const radii = areas.map((area) => Math.sqrt((area * SECTORS) / count));
  const term = (order: number, wave: (angle: number) => number) => {
    const sum = radii.reduce(
      (total, r, at) => total + r * wave((2 * Math.PI * order * at) / SECTORS),
      0,
    );
    return Math.round((1e4 * sum) / SECTORS) / 1e4;
  };
  return {
    x: Math.round(window.x + (middleX + 0.5) * across),
    y: Math.round(window.y + (middleY + 0.5) * down),
    size: Math.round(10 * Math.sqrt(count * across * down)) / 10,
    outline: Array.from({ length: HARMONICS }, (_, at) => [
      term(at + 2, Math.cos),
      term(at + 2, Math.sin),
    ]),
  };
}
