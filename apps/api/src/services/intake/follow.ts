import { munkres } from 'munkres';
import type { Shape } from '#inference';
import { mean, median } from '#statistics';

/** The leaves of one photo. */
export interface View {
  shapes: Shape[];
  pixelsPerMm: number | null;
}

export interface Pair {
  before: number;
  after: number;
  /** How far shape and size differ, in units of the noise between two photos of one leaf. */
  unlikeness: number;
}

const OUTLINE_NOISE = 0.004;
const SIZE_NOISE = 0.03;
/** Photos of the same leaves, taken minutes apart, differ by less than this on average. */
export const RETAKE_BELOW = 1.2;
/** Over days a leaf wilts and curls, but one that differs by more than this is another leaf. */
export const SAME_LEAF_BELOW = 14;
/** A leaf that has moved by its own size, or any further, costs this much. */
const MOVED_COST = 4;
const LEAF_TURNS = 90;
const TRAY_TURNS = 24;

const WAVES = Array.from({ length: LEAF_TURNS }, (_, step) => {
  const angle = (2 * Math.PI * step) / LEAF_TURNS;
  return { cos: Math.cos(angle), sin: Math.sin(angle) };
});

/** The turn that best lays one outline on another, and the difference in radius that is left. */
function compare(before: Shape, after: Shape, mirror: 1 | -1): { turn: number; gap: number } {
  const overlap = new Float64Array(LEAF_TURNS);
  let energy = 0;
  for (const [at, [a, unmirrored]] of before.outline.entries()) {
    const [b, [c, d] = [0, 0]] = [mirror * unmirrored, after.outline[at]];
    energy += a * a + b * b + c * c + d * d;
    for (let step = 0; step < LEAF_TURNS; step++) {
      const wave = WAVES[((at + 2) * step) % LEAF_TURNS] as (typeof WAVES)[number];
      overlap[step] =
        (overlap[step] ?? 0) + (a * c + b * d) * wave.cos + (a * d - b * c) * wave.sin;
    }
  }
  const best = overlap.indexOf(Math.max(...overlap));
  // The true peak lies between the steps, on the parabola through the three best.
  const [left = 0, top = 0, right = 0] = [-1, 0, 1].map(
    (step) => overlap[(best + step + LEAF_TURNS) % LEAF_TURNS],
  );
  const peak = top + (left - right) ** 2 / (8 * (2 * top - left - right) || 1);
  return {
    turn: (2 * Math.PI * best) / LEAF_TURNS,
    gap: Math.sqrt(Math.max(0, 2 * (energy - 2 * peak))),
  };
}

/**
 * Pairs the leaves of two photos, by their outlines and sizes and by their places on a tray that may
 * be turned any way. `flipped` is for photos of opposite sides. Every leaf of the smaller set is
 * paired, so the caller judges `unlikeness`.
 */
export function follow(before: View, after: View, flipped = false): Pair[] {
  if (before.shapes.length === 0 || after.shapes.length === 0) return [];
  const sizeOf = ({ shapes }: View) => median(shapes.map(({ size }) => size));
  const zoom =
    before.pixelsPerMm && after.pixelsPerMm
      ? after.pixelsPerMm / before.pixelsPerMm
      : sizeOf(after) / sizeOf(before);
  const options = before.shapes.map((from, row) =>
    after.shapes.map((to, column) => {
      const { turn, gap } = compare(from, to, flipped ? -1 : 1);
      const unlikeness = Math.hypot(
        gap / OUTLINE_NOISE,
        Math.log(to.size / (zoom * from.size)) / SIZE_NOISE,
      );
      return { before: row, after: column, from, to, turn, unlikeness };
    }),
  );
  type Option = (typeof options)[number][number];

  /** The best pairs if the tray was turned by `turn` and shifted so as to lay `anchors` on each other. */
  function pairsFor(
    turn: number,
    anchors: [from: Shape[], to: Shape[]],
  ): { pairs: Option[]; cost: number } {
    const [cos, sin] = [zoom * Math.cos(turn), zoom * Math.sin(turn)];
    const movedX = ({ x, y }: Shape) => x * cos - y * sin;
    const movedY = ({ x, y }: Shape) => x * sin + y * cos;
    const shiftX = mean(anchors[1].map(({ x }) => x)) - mean(anchors[0].map(movedX));
    const shiftY = mean(anchors[1].map(({ y }) => y)) - mean(anchors[0].map(movedY));
    const costOf = ({ from, to, unlikeness, turn: own }: Option) => {
      const moved =
        Math.hypot(movedX(from) + shiftX - to.x, movedY(from) + shiftY - to.y) / to.size;
      return (
        Math.min(unlikeness, SAME_LEAF_BELOW) +
        MOVED_COST * Math.min(1, moved) +
        0.5 * (1 - Math.cos(own - turn))
      );
    };
    const pairs = munkres(options.map((row) => row.map(costOf))).flatMap(
      ([row, column]) => options[row]?.[column] ?? [],
    );
    return { pairs, cost: mean(pairs.map(costOf)) };
  }

  const tries = Array.from({ length: TRAY_TURNS }, (_, step) => {
    const turn = (2 * Math.PI * step) / TRAY_TURNS;
    // The first pairs say which leaves are missing, and so where the middle of the rest is.
    const { pairs } = pairsFor(turn, [before.shapes, after.shapes]);
    return pairsFor(turn, [pairs.map(({ from }) => from), pairs.map(({ to }) => to)]);
  });
  const { pairs } = tries.reduce((best, next) => (next.cost < best.cost ? next : best));
  return pairs.map(({ before, after, unlikeness }) => ({ before, after, unlikeness }));
}

export function showSameLeaves(before: View, after: View): boolean {
  if (before.shapes.length !== after.shapes.length) return false;
  return mean(follow(before, after).map(({ unlikeness }) => unlikeness)) < RETAKE_BELOW;
}
