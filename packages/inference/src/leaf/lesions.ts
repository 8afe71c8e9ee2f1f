import { BACKGROUND, LESION, type LeafMask } from '#grading';
import { DEPTH_STEP, depthOf } from '../grid/depth.ts';
import { emptyRegions, forEachBorder, type Regions, Unions } from '../grid/regions.ts';
import { cellSizes } from './areas.ts';

/** In the photo's own pixels. A limited lesion would have been larger if it had had room. */
export interface Lesion {
  x: number;
  y: number;
  pixels: number;
  /** Absent where lesions are not named. */
  disease?: string;
  limitedByMargin: boolean;
  limitedByLesion: boolean;
}

/** Two lesions have run together where the neck is narrower than this share of the smaller one. */
const NECK_SHARE = 0.75;
/** Bulges less than this many cells wider than their neck are a ragged edge. */
const MIN_BULGE = 2.5;
/** The share of a lesion's edge that must lie on the leaf's margin for that to limit it. */
const MARGIN_SHARE = 0.08;

/** Cell numbers from the deepest to the shallowest, without those of depth 0. */
function deepestFirst(depth: Uint16Array): Int32Array {
  let deepest = 0;
  for (let at = 0; at < depth.length; at++) if (depth[at]! > deepest) deepest = depth[at]!;
  // A counting sort: `next[level]` becomes the place of the next cell of that depth.
  const next = new Int32Array(deepest + 1);
  for (let at = 0; at < depth.length; at++) if (depth[at]) next[depth[at]! - 1]!++;
  for (let level = deepest - 1; level >= 0; level--) next[level]! += next[level + 1]!;
  const order = new Int32Array(next[0]!);
  for (let at = 0; at < depth.length; at++) if (depth[at]) order[next[depth[at]!]!++] = at;
  return order;
}

/** A watershed on depth: each round blob is one lesion, even where it has met another. It has one disease. */
function separateLesions(mask: LeafMask): Regions {
  const { width, cells } = mask;
  const diseased = new Uint8Array(cells.length);
  for (let at = 0; at < cells.length; at++) if (cells[at]! >= LESION) diseased[at] = 1;
  const depth = depthOf(mask, diseased);
  const lesions = emptyRegions(mask);
  const unions = new Unions();
  const peaks = [0];
  const meet = (at: number, beside: number) => {
    if (!lesions.data[beside] || cells[beside] !== cells[at]) return;
    lesions.data[at] ||= lesions.data[beside]!;
    if (lesions.data[at] === lesions.data[beside]) return;
    const [ours, theirs] = [unions.root(lesions.data[at]!), unions.root(lesions.data[beside]!)];
    // Numbers are given out deepest first, so the higher number has the lower peak.
    const lesser = Math.max(ours, theirs);
    const neck = Math.min(NECK_SHARE * peaks[lesser]!, peaks[lesser]! - MIN_BULGE * DEPTH_STEP);
    if (depth[at]! >= neck) unions.join(lesser, Math.min(ours, theirs));
  };
  for (const at of deepestFirst(depth)) {
    meet(at, at - width);
    meet(at, at + width);
    if (at % width) meet(at, at - 1);
    if ((at + 1) % width) meet(at, at + 1);
    if (lesions.data[at]) continue;
    lesions.data[at] = ++lesions.count;
    peaks.push(depth[at]!);
  }
  unions.apply(lesions);
  return lesions;
}

/** Each lesion of a leaf, largest first. Their pixels add up to the leaf's lesion pixels. */
export function measureLesions(mask: LeafMask, diseases: string[] = []): Lesion[] {
  const { width, height, cells, window } = mask;
  const lesions = separateLesions(mask);
  const [widths, heights] = cellSizes(mask);
  const tallies = Array.from({ length: lesions.count + 1 }, () => ({
    pixels: 0,
    x: 0,
    y: 0,
    edge: 0,
    margin: 0,
    met: false,
    value: LESION,
  }));
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      if (!lesions.data[at]) continue;
      const tally = tallies[lesions.data[at]!]!;
      const pixels = widths[x]! * heights[y]!;
      tally.pixels += pixels;
      tally.value = cells[at]!;
      tally.x += pixels * (x + 0.5);
      tally.y += pixels * (y + 0.5);
      const framed = x === 0 || y === 0 || x === width - 1 || y === height - 1;
      const least = framed
        ? BACKGROUND
        : Math.min(cells[at - 1]!, cells[at + 1]!, cells[at - width]!, cells[at + width]!);
      if (least < LESION) tally.edge++;
      if (least === BACKGROUND) tally.margin++;
    }
  }
  forEachBorder(lesions, (first, second) => {
    tallies[lesions.data[first]!]!.met = true;
    tallies[lesions.data[second]!]!.met = true;
  });
  return tallies
    .filter(({ pixels }) => pixels > 0)
    .sort((a, b) => b.pixels - a.pixels)
    .map(({ pixels, x, y, edge, margin, met, value }) => ({
      x: Math.floor(window.x + ((x / pixels) * window.width) / width),
      y: Math.floor(window.y + ((y / pixels) * window.height) / height),
      pixels,
      ...(diseases.length > 0 && { disease: diseases[value - LESION] }),
      limitedByMargin: margin > MARGIN_SHARE * edge,
      limitedByLesion: met,
    }));
}
