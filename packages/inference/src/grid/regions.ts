import type { Box } from '#grading';
import type { Grid, Size } from './grid.ts';

/** Region numbers from 1 to `count`; 0 is no region. */
export interface Regions extends Grid<Int32Array> {
  count: number;
}

export function emptyRegions({ width, height }: Size): Regions {
  return { width, height, data: new Int32Array(width * height), count: 0 };
}

/** A stretch of non-zero cells in one row, and the patch that it is part of. */
export interface Run {
  start: number;
  end: number;
  patch: number;
}

/** The runs of each patch of non-zero cells, numbered from 1. Corners do not connect. */
export function runsOf({ width }: Size, included: Uint8Array): { runs: Run[]; count: number } {
  const runs: Run[] = [];
  const unions = new Unions();
  let above = 0;
  for (let row = 0; row < included.length; row += width) {
    for (let at = row; at < row + width; at++) {
      if (!included[at]) continue;
      const start = at;
      while (at < row + width && included[at]) at++;
      while (above < runs.length && runs[above]!.end <= start - width) above++;
      for (let other = above; other < runs.length && runs[other]!.start < at - width; other++) {
        unions.join(runs.length, other);
      }
      runs.push({ start, end: at, patch: 0 });
    }
  }
  let count = 0;
  for (const [index, run] of runs.entries()) {
    const root = runs[unions.root(index)]!;
    root.patch ||= ++count;
    run.patch = root.patch;
  }
  return { runs, count };
}

/** Adds each patch of non-zero cells as a new region. */
export function addPatches(regions: Regions, included: Uint8Array): Regions {
  const { runs, count } = runsOf(regions, included);
  for (const { start, end, patch } of runs) regions.data.fill(regions.count + patch, start, end);
  regions.count += count;
  return regions;
}

export function patchesOf(size: Size, included: Uint8Array): Regions {
  return addPatches(emptyRegions(size), included);
}

/** Cells in each region, by region number. */
export function areasOf({ data, count }: Regions): Int32Array {
  const areas = new Int32Array(count + 1);
  for (let at = 0; at < data.length; at++) areas[data[at]!]!++;
  areas[0] = 0;
  return areas;
}

/** The box around each region, by region number. */
export function boxesOf({ data, width, height, count }: Regions): Box[] {
  const [left, top] = [
    new Int32Array(count + 1).fill(width),
    new Int32Array(count + 1).fill(height),
  ];
  const [right, bottom] = [new Int32Array(count + 1), new Int32Array(count + 1)];
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      const region = data[at]!;
      if (!region) continue;
      if (x < left[region]!) left[region] = x;
      if (x >= right[region]!) right[region] = x + 1;
      if (y < top[region]!) top[region] = y;
      bottom[region] = y + 1;
    }
  }
  return Array.from(left, (x, region) => ({
    x,
    y: top[region]!,
    width: right[region]! - x,
    height: bottom[region]! - top[region]!,
  }));
}

/** Kept between calls: large arrays that are made and dropped set off full garbage collections. */
let spareQueue = new Int32Array(0);

/**
 * Grows every region, one ring of cells at a time, into the free cells whose `cost` is at most
 * `limit`. Raising the limit call by call makes this a watershed.
 */
export function grow(regions: Regions, cost: Uint8Array, limit: number, rings = Infinity): void {
  const { width, data } = regions;
  if (spareQueue.length < data.length) spareQueue = new Int32Array(data.length);
  const queue = spareQueue;
  let head = 0;
  let tail = 0;
  const claim = (at: number, region: number) => {
    if (data[at] || cost[at]! > limit) return;
    data[at] = region;
    queue[tail++] = at;
  };
  for (let at = 0; at < data.length; at++) if (data[at]) queue[tail++] = at;
  for (let ring = 0; ring < rings && head < tail; ring++) {
    for (const end = tail; head < end; head++) {
      const at = queue[head]!;
      const region = data[at]!;
      const x = at % width;
      if (x > 0) claim(at - 1, region);
      if (x < width - 1) claim(at + 1, region);
      if (at >= width) claim(at - width, region);
      if (at + width < data.length) claim(at + width, region);
    }
  }
}

/** Calls `visit` for each pair of side-by-side cells that lie in two different regions. */
export function forEachBorder(
  { width, data }: Regions,
  visit: (first: number, second: number) => void,
): void {
  for (let at = 0; at < data.length; at++) {
    const region = data[at]!;
    if (!region) continue;
    if (data[at + 1] !== region && data[at + 1] && (at + 1) % width) visit(at, at + 1);
    if (data[at + width] !== region && data[at + width]) visit(at, at + width);
  }
}

/** Sets of region numbers that can be joined. */
export class Unions {
  private readonly parent: number[] = [];

  root(member: number): number {
    let root = member;
    while (this.parent[root] !== undefined) root = this.parent[root]!;
    if (root !== member) this.parent[member] = root;
    return root;
  }

  /** The second's root stays the root. */
  join(member: number, into: number): void {
    const [from, to] = [this.root(member), this.root(into)];
    if (from !== to) this.parent[from] = to;
  }

  apply({ data, count }: Regions): void {
    const roots = Int32Array.from({ length: count + 1 }, (_, region) => this.root(region));
    for (let at = 0; at < data.length; at++) data[at] = roots[data[at]!]!;
  }
}
