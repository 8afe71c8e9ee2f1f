import { BACKGROUND, HEALTHY, LESION, lesionColour } from '#grading';

export interface Point {
  x: number;
  y: number;
}

export interface Brush {
  value: number;
  /** In cells. */
  radius: number;
  /** Leaves the background alone, so that a lesion can be painted right up to the margin. */
  insideOnly: boolean;
}

/** Paints every cell within the brush's radius of the line between two points. */
export function stroke(
  cells: Uint8Array,
  width: number,
  from: Point,
  to: Point,
  { value, radius, insideOnly }: Brush,
): void {
  const [across, down] = [to.x - from.x, to.y - from.y];
  const span = (a: number, b: number, size: number) =>
    [
      Math.max(0, Math.floor(Math.min(a, b) - radius)),
      Math.min(size, Math.max(a, b) + radius),
    ] as const;
  const [[left, right], [top, bottom]] = [
    span(from.x, to.x, width),
    span(from.y, to.y, cells.length / width),
  ];
  for (let row = top; row < bottom; row++) {
    for (let column = left; column < right; column++) {
      const [x, y] = [column + 0.5 - from.x, row + 0.5 - from.y];
      const along = Math.min(
        1,
        Math.max(0, (x * across + y * down) / (across ** 2 + down ** 2 || 1)),
      );
      const at = row * width + column;
      if (Math.hypot(x - along * across, y - along * down) <= radius && (cells[at] || !insideOnly))
        cells[at] = value;
    }
  }
}

export function severityOfCells(cells: Uint8Array): number | null {
  let [leaf, lesion] = [0, 0];
  for (const cell of cells) {
    if (cell >= HEALTHY) leaf++;
    if (cell >= LESION) lesion++;
  }
  return leaf ? (100 * lesion) / leaf : null;
}

/** Background is dimmed, lesions are tinted, and healthy tissue is left as it is. */
export function tinted(cells: Uint8Array, width: number): ImageData {
  const picture = new ImageData(width, cells.length / width);
  for (const [at, cell] of cells.entries()) {
    if (cell === BACKGROUND) picture.data.set([10, 30, 60, 130], 4 * at);
    else if (cell >= LESION) picture.data.set([...lesionColour(cell), 110], 4 * at);
  }
  return picture;
}
