import { UserError } from '#grading';
import type { Shape } from '#inference';

interface Point {
  x: number;
  y: number;
}

/** For each leaf, the index of its replicate. It is not `clear` where a leaf lies on a border. */
export interface Division {
  owners: number[];
  clear: boolean;
}

/** A leaf's middle must lie this share of a cell's width from the border. */
const MARGIN = 0.06;

/** `rows`, `columns`, or rows by columns as in `2x3`. */
export function parseLayout(layout: string, count: number): [rows: number, columns: number] {
  const text = layout.trim().toLowerCase();
  if (/^rows?$/.test(text)) return [count, 1];
  if (/^col(umn)?s?$/.test(text)) return [1, count];
  const [, rows, columns] = /^([1-9]\d?)\s*[x×]\s*([1-9]\d?)$/.exec(text) ?? [];
  if (rows) return [Number(rows), Number(columns)];
  throw new UserError(`"${layout}" is not a layout. Give rows, columns, or a grid such as 2x3.`);
}

const middleOf = (values: number[]) => (Math.min(...values) + Math.max(...values)) / 2;
const apart = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);

function nearest(leaves: Point[], anchors: Point[]): Division {
  let clear = true;
  const owners = leaves.map((leaf) => {
    const [first = leaf, second = leaf] = anchors.toSorted(
      (a, b) => apart(a, leaf) - apart(b, leaf),
    );
    const fromBorder =
      (apart(second, leaf) ** 2 - apart(first, leaf) ** 2) / (2 * apart(first, second) ** 2);
    clear &&= fromBorder > MARGIN;
    return anchors.indexOf(first);
  });
  return { owners, clear };
}

/**
 * Each label lies at the same place in its row, column or cell. So the labels, moved as one onto the
 * middle of the leaves, mark the middles of the cells, however the tray is turned.
 */
export function divideByLabels(leaves: Point[], labels: Point[]): Division {
  const [origin = { x: 0, y: 0 }, ...others] = labels;
  const [neighbour = origin] = others.sort((a, b) => apart(a, origin) - apart(b, origin));
  const pitch = apart(origin, neighbour);
  const [cos, sin] = [(neighbour.x - origin.x) / pitch, (neighbour.y - origin.y) / pitch];
  const aligned = (points: Point[]) => {
    const turned = points.map(({ x, y }) => ({ x: x * cos + y * sin, y: y * cos - x * sin }));
    const middle = { x: middleOf(turned.map(({ x }) => x)), y: middleOf(turned.map(({ y }) => y)) };
    return turned.map(({ x, y }) => ({ x: x - middle.x, y: y - middle.y }));
  };
  const anchors = aligned(labels);
  const inLine = anchors.every(({ y }) => Math.abs(y) < 0.3 * pitch);
  const flat = (points: Point[]) => (inLine ? points.map(({ x }) => ({ x, y: 0 })) : points);
  return nearest(flat(aligned(leaves)), flat(anchors));
}

/** Equal cells over the leaves, numbered row by row in the upright photo. */
export function divideByGrid(leaves: Shape[], layout: string, count: number): Division {
  const [rows, columns] = parseLayout(layout, count);
  if (rows * columns !== count)
    throw new UserError(`A layout of ${layout} does not hold ${count} replicates.`);
  const inCells = (axis: 'x' | 'y', cells: number) => {
    const start = Math.min(...leaves.map((leaf) => leaf[axis] - 0.75 * leaf.size));
    const end = Math.max(...leaves.map((leaf) => leaf[axis] + 0.75 * leaf.size));
    return (leaf: Shape) => (cells > 1 ? (cells * (leaf[axis] - start)) / (end - start) : 0.5);
  };
  const [across, down] = [inCells('x', columns), inCells('y', rows)];
  const anchors = Array.from({ length: count }, (_, cell) => ({
    x: (cell % columns) + 0.5,
    y: Math.floor(cell / columns) + 0.5,
  }));
  return nearest(
    leaves.map((leaf) => ({ x: across(leaf), y: down(leaf) })),
    anchors,
  );
}
