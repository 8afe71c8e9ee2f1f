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
  /** It lies where it lay, as do most of its fellows. */
  inPlace: boolean;
}

const OUTLINE_NOISE = 0.004;
/** A leaning camera and a curling leaf mostly change how elongated it looks: the first term. */
const ELONGATION_WEIGHT = 0.15;
const SIZE_NOISE = 0.03;
/** Photos of the same leaves, taken minutes apart, differ by less than this on average. */
export const RETAKE_BELOW = 2.4;
/** A wilting leaf mostly stays under this, and two different potato leaflets are mostly over it. */
export const SAME_LEAF_BELOW = 12;
/** A leaf that has moved by its own size, or any further, costs as much as twice the unlikeness. */
const MOVED_COST = 0.7;
const TURNED_COST = 0.1;
const IN_PLACE_BELOW = 0.35;
const REFINED_TRIES = 6;
const LEAF_TURNS = 90;
const TRAY_TURNS = 36;

const WAVES = Array.from({ length: LEAF_TURNS }, (_, step) => {
  const angle = (2 * Math.PI * step) / LEAF_TURNS;
  return { cos: Math.cos(angle), sin: Math.sin(angle) };
});

/** The turn that best lays one outline on another, how well from 0 to 1, and the gap in radius left. */
function compare(
  before: Shape,
  after: Shape,
  mirror: 1 | -1,
): { turn: number; fit: number; gap: number } {
  const overlap = new Float64Array(LEAF_TURNS);
  let energy = 0;
  for (const [at, [a, unmirrored]] of before.outline.entries()) {
    const [b, [c, d] = [0, 0]] = [mirror * unmirrored, after.outline[at]];
    const weight = at === 0 ? ELONGATION_WEIGHT : 1;
    const [along, across] = [weight * (a * c + b * d), weight * (a * d - b * c)];
    energy += weight * (a * a + b * b + c * c + d * d);
    for (let step = 0; step < LEAF_TURNS; step++) {
      const wave = WAVES[((at + 2) * step) % LEAF_TURNS] as (typeof WAVES)[number];
      overlap[step] = (overlap[step] ?? 0) + along * wave.cos + across * wave.sin;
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
    fit: (2 * peak) / (energy || 1),
    gap: Math.sqrt(Math.max(0, 2 * (energy - 2 * peak))),
  };
}

/** The turn that best lays one set of places on another, about their middles. */
function turnBetween(from: Shape[], to: Shape[]): number {
  const [middleX, middleY] = [mean(from.map(({ x }) => x)), mean(from.map(({ y }) => y))];
  let [along, across] = [0, 0];
  for (const [at, { x, y }] of to.entries()) {
    const [a, b] = [(from[at]?.x ?? 0) - middleX, (from[at]?.y ?? 0) - middleY];
    along += a * x + b * y;
    across += a * y - b * x;
  }
  return Math.atan2(across, along);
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
      const { turn, fit, gap } = compare(from, to, flipped ? -1 : 1);
      const unlikeness = Math.hypot(
        gap / OUTLINE_NOISE,
        Math.log(to.size / (zoom * from.size)) / SIZE_NOISE,
      );
      // By ratio, so that fresh leaves are told apart by less than wilted ones are.
      const cost = Math.log(Math.hypot(Math.min(unlikeness, 2 * SAME_LEAF_BELOW), 0.7));
      return { before: row, after: column, from, to, turn, fit, unlikeness, cost };
    }),
  );
  type Option = (typeof options)[number][number];

  /** The best pairs if the tray was turned by `turn` and shifted so as to lay the anchors on each other. */
  function pairsFor(turn: number, anchorsFrom: Shape[], anchorsTo: Shape[]) {
    const [cos, sin] = [zoom * Math.cos(turn), zoom * Math.sin(turn)];
    const turnedX = ({ x, y }: Shape) => x * cos - y * sin;
    const turnedY = ({ x, y }: Shape) => x * sin + y * cos;
    const shiftX = mean(anchorsTo.map(({ x }) => x)) - mean(anchorsFrom.map(turnedX));
    const shiftY = mean(anchorsTo.map(({ y }) => y)) - mean(anchorsFrom.map(turnedY));
    const moved = ({ from, to }: Option) =>
      Math.sqrt((turnedX(from) + shiftX - to.x) ** 2 + (turnedY(from) + shiftY - to.y) ** 2) /
      to.size;
    const costOf = (option: Option) =>
      option.cost +
      MOVED_COST * Math.min(1, moved(option)) +
      TURNED_COST * option.fit * (1 - Math.cos(option.turn - turn));
    const pairs = munkres(options.map((row) => row.map(costOf))).flatMap(
      ([row, column]) => options[row]?.[column] ?? [],
    );
    return { pairs, moved, cost: mean(pairs.map(costOf)) };
  }

  /** The first pairs say which leaves are missing, and the exact turn. */
  function refined({ pairs, moved }: ReturnType<typeof pairsFor>) {
    const nearer = pairs
      .toSorted((a, b) => moved(a) - moved(b))
      .slice(0, Math.max(3, Math.ceil(0.7 * pairs.length)));
    const [from, to] = [nearer.map((pair) => pair.from), nearer.map((pair) => pair.to)];
    return pairsFor(turnBetween(from, to), from, to);
  }

  const byCost = (a: { cost: number }, b: { cost: number }) => a.cost - b.cost;
  const tries = Array.from({ length: TRAY_TURNS }, (_, step) =>
    pairsFor((2 * Math.PI * step) / TRAY_TURNS, before.shapes, after.shapes),
  )
    .sort(byCost)
    .slice(0, REFINED_TRIES);
  const [{ pairs, moved }] = [...tries, ...tries.map(refined).map(refined)].sort(byCost) as [
    ReturnType<typeof pairsFor>,
  ];
  const still = pairs.filter((pair) => moved(pair) < IN_PLACE_BELOW);
  const undisturbed = still.length > Math.max(2, pairs.length / 2);
  return pairs.map((pair) => ({
    before: pair.before,
    after: pair.after,
    unlikeness: pair.unlikeness,
    inPlace: undisturbed && still.includes(pair),
  }));
}

export function showSameLeaves(before: View, after: View): boolean {
  if (before.shapes.length !== after.shapes.length) return false;
  return mean(follow(before, after).map(({ unlikeness }) => unlikeness)) < RETAKE_BELOW;
}
