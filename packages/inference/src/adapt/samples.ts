import { LESION } from '#grading';
import { HEAD_STRIDE } from '../model/colour-map.ts';
import { diseaseLogit, type Head, LOGITS, TISSUES } from '../model/head.ts';
import { Blend, headInputs } from '../model/head-inputs.ts';
import type { Model } from '../model/networks.ts';
import type { Tissue } from '../model/tissue.ts';
import { type CorrectedLeaf, ELSEWHERE } from './corrected.ts';
import { type View, viewOf } from './views.ts';

/** One cell to learn from. */
export interface Sample {
  inputs: Float32Array;
  /** The network's own logits there: tissue, then diseases. */
  logits: Float32Array;
  /** The share of the cell that is background, healthy and lesion. */
  tissue: number[];
  /** Its disease's place, or -1. */
  disease: number;
  /** Undoes the favour that hard cells get in the draw, so that areas are learnt without bias. */
  weight: number;
}

export interface Naming extends Pick<Head, 'inherited' | 'barred'> {
  count: number;
}

const VIEWS = 12;
/** A lesion's cell, or one that the network gets wrong, is drawn this many times as often. */
const FAVOUR = 8;

const tissueOf = (value: number) => Math.min(value, LESION);

function drawSamples(
  { crop, truth, recoloured }: View,
  tissue: Tissue,
  naming: Naming,
  count: number,
  random: () => number,
): Sample[] {
  const maps = headInputs(tissue);
  const grid = maps[0]!;
  const corners = [0, 1, crop.width, crop.width + 1];
  const candidates: { x: number; y: number; at: number; favour: number }[] = [];
  for (let y = 0; y < grid.height; y++) {
    for (let x = 0; x < grid.width; x++) {
      const at = HEAD_STRIDE * (y * crop.width + x);
      if (corners.some((corner) => truth[at + corner] === ELSEWHERE)) continue;
      const hard = truth[at]! >= LESION || tissue.chances[truth[at]!]![at]! < 230;
      candidates.push({ x, y, at, favour: hard ? FAVOUR : 1 });
    }
  }
  const meanFavour = candidates.reduce((sum, { favour }) => sum + favour, 0) / candidates.length;
  const channels = maps.reduce((sum, map) => sum + map.channels, 0);
  const blend = new Blend();
  return candidates
    .filter(({ favour }) => random() * meanFavour * candidates.length < favour * count)
    .map(({ x, y, at, favour }) => {
      const inputs = new Float32Array(channels);
      let input = 0;
      for (const map of maps) {
        blend.moveTo(x, y, grid, map);
        for (let channel = 0; channel < map.channels; channel++) {
          inputs[input++] = blend.of(map.data, channel * map.width * map.height, 1);
        }
      }
      const logits = new Float32Array(TISSUES + naming.count);
      const shares = [0, 0, 0];
      let highest = 0;
      for (const corner of corners) {
        shares[tissueOf(truth[at + corner]!)]! += 1 / corners.length;
        highest = Math.max(highest, truth[at + corner]!);
        for (let kind = 0; kind < TISSUES; kind++) {
          logits[kind]! += LOGITS[tissue.chances[kind]![at + corner]!]! / corners.length;
        }
      }
      for (let disease = 0; disease < naming.count; disease++) {
        logits[TISSUES + disease] = diseaseLogit(naming, tissue, disease, at);
      }
      const disease = naming.count && !recoloured && highest >= LESION ? highest - LESION : -1;
      return { inputs, logits, tissue: shares, disease, weight: meanFavour / favour };
    });
}

/** About `count` cells of a leaf, from several views of it. */
export async function samplesOf(
  model: Model,
  leaf: CorrectedLeaf,
  naming: Naming,
  count: number,
  random: () => number,
): Promise<Sample[]> {
  const views: Sample[][] = [];
  for (let index = 0; index < VIEWS; index++) {
    const view = viewOf(leaf, index, random);
    const tissue = await model.untaughtTissue(view.crop);
    views.push(drawSamples(view, tissue, naming, count / VIEWS, random));
  }
  return views.flat();
}
