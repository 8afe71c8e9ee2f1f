import { LESION, type LeafMask } from '#grading';
import type { Picture } from '../grid/grid.ts';

/** Steps in a unit of log colour. Lesion cells in one step look alike. */
const COLOUR_STEPS = 6;
const ROUNDS = 3;
/** How strongly a cell follows those that look like it. */
const PULL = 2;
/** How far a disease's lead on the leaf is discounted, from 0 to 1. */
const EVENING = 0.7;
/** Diseases with less than this share of the leaf get no help from that. */
const SMALL_SHARE = 0.02;
const SURE = 0.8;
/** A further disease counts only if the model is sure of this share of the leaf, */
const LEAST_SHARE = 0.008;
/** and if the network alone gave it this share. */
const LEAST_OWN_SHARE = 0.004;

const sum = (values: Float32Array) => values.reduce((a, b) => a + b, 0);

/** For each place, the number of its group of like colour. */
function colourGroups({ data, width }: Picture, cells: Uint8Array, places: number[]): number[] {
  const around = [
    0,
    -1,
    1,
    -width,
    width,
    -2 * width - 2,
    2 - 2 * width,
    2 * width - 2,
    2 * width + 2,
  ];
  const groups = new Map<number, number>();
  return places.map((at) => {
    const near = around.filter((step) => cells[at + step] === LESION);
    const [red, green, blue] = [0, 1, 2].map((channel) => {
      const total = near.reduce((all, step) => all + data[3 * (at + step) + channel]!, 0);
      return COLOUR_STEPS * Math.log(12 + total / near.length);
    }) as [number, number, number];
    const key =
      1e4 * Math.round(green / 2) +
      100 * Math.round(1.5 * (red - green)) +
      Math.round(blue - green);
    if (!groups.has(key)) groups.set(key, groups.size);
    return groups.get(key)!;
  });
}

/**
 * The network lets a leaf's main disease spill over its neighbours. On one leaf, lesions of one
 * colour are mostly one disease, so each cell also hears the vote of its colour.
 */
function pooledByColour(own: Float32Array[], groups: number[], leafCells: number): Float32Array[] {
  const count = groups.reduce((a, b) => Math.max(a, b), 0) + 1;
  let chances = own;
  for (let round = 0; round < ROUNDS; round++) {
    const weighed = chances.map((plane, disease) => {
      const total = sum(plane);
      const votes = new Float32Array(count).fill((3 * total) / groups.length);
      for (const [place, group] of groups.entries()) votes[group]! += plane[place]!;
      const lead = (total + SMALL_SHARE * leafCells) ** EVENING;
      const pulls = votes.map((vote) => (vote / lead) ** PULL);
      return own[disease]!.map((chance, place) => chance * pulls[groups[place]!]!);
    });
    const totals = groups.map((_, place) => weighed.reduce((all, plane) => all + plane[place]!, 0));
    chances = weighed.map((plane) => plane.map((weight, place) => weight / totals[place]!));
  }
  return chances;
}

function likeliest(chances: Float32Array[], among: number[], place: number): number {
  let best = among[0]!;
  for (const disease of among)
    if (chances[disease]![place]! > chances[best]![place]!) best = disease;
  return best;
}

/** Gives each lesion cell its disease, in place. Doubt alone must not add a second disease. */
export function nameLesions({ cells }: LeafMask, planes: Uint8Array[], crop: Picture): void {
  if (planes.length < 2) return;
  const places: number[] = [];
  let leafCells = 0;
  for (let at = 0; at < cells.length; at++) {
    if (cells[at]) leafCells++;
    if (cells[at] === LESION) places.push(at);
  }
  const own = planes.map((plane) => Float32Array.from(places, (at) => (plane[at]! + 0.5) / 256));
  const chances = pooledByColour(own, colourGroups(crop, cells, places), leafCells);
  const totals = own.map(sum);
  const present = [...planes.keys()].filter(
    (disease) =>
      totals[disease] === Math.max(...totals) ||
      (totals[disease]! >= LEAST_OWN_SHARE * leafCells &&
        chances[disease]!.filter((chance) => chance >= SURE).length >= LEAST_SHARE * leafCells),
  );
  for (const [place, at] of places.entries())
    cells[at] = LESION + likeliest(chances, present, place);
}
