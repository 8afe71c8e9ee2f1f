import * as z from 'zod/mini';
import { UserError } from '#grading';
import type { Size } from '../grid/grid.ts';
import { Blend, headInputs } from './head-inputs.ts';
import { type Chances, type FeatureMap, planesOf, type Tissue } from './tissue.ts';

const layerSchema = z
  .object({ weights: z.array(z.array(z.number())), biases: z.array(z.number()) })
  .check(z.refine(({ weights, biases }) => weights.length === biases.length && biases.length > 0));

/** Two layers that add to the tissue network's logits: three for tissue, then one a disease. */
export const headSchema = z
  .object({
    hidden: layerSchema,
    output: layerSchema,
    /** False where it only names lesions, and the network still outlines them. */
    redraws: z.boolean(),
    /** How many of its first diseases are the network's own. */
    inherited: z.int().check(z.gte(0)),
    /** Diseases, by their place, that it must never answer. */
    barred: z.array(z.int()),
  })
  .check(
    z.refine(({ hidden, output }) =>
      output.weights.every((row) => row.length === hidden.biases.length),
    ),
  );
export type Head = z.infer<typeof headSchema>;

export const TISSUES = 3;
/** The logit of each byte that a network gives. */
export const LOGITS = Float32Array.from({ length: 256 }, (_, byte) => Math.log((byte + 0.5) / 256));
const NEW_DISEASE = -3;
const NEVER = -1e4;

/** The logit that the head adds to, for one disease at one pixel. */
export function diseaseLogit(
  { inherited, barred }: Pick<Head, 'inherited' | 'barred'>,
  { diseases }: Tissue,
  disease: number,
  at: number,
): number {
  if (disease < inherited) return LOGITS[diseases[disease]![at]!]!;
  return barred.includes(disease) ? NEVER : NEW_DISEASE;
}

/** Turns the logits from `start` to `end` into chances, in place. */
export function softmax(values: Float64Array, start: number, end: number): void {
  let [highest, sum] = [-Infinity, 0];
  for (let at = start; at < end; at++) highest = Math.max(highest, values[at]!);
  for (let at = start; at < end; at++) sum += values[at] = Math.exp(values[at]! - highest);
  for (let at = start; at < end; at++) values[at]! /= sum;
}

/** A map's part of the first layer, cell by cell. It is linear, so it runs at the map's own size. */
function projected(map: FeatureMap, weights: number[][], first: number): Float32Array {
  const { data, channels } = map;
  const cells = map.width * map.height;
  const own = Float32Array.from(weights.flatMap((row) => row.slice(first, first + channels)));
  const sums = new Float32Array(cells * weights.length);
  const inputs = new Float32Array(channels);
  for (let cell = 0, to = 0; cell < cells; cell++) {
    for (let channel = 0; channel < channels; channel++) {
      inputs[channel] = data[channel * cells + cell]!;
    }
    for (let from = 0; from < own.length; ) {
      let sum = 0;
      for (let channel = 0; channel < channels; channel++) sum += own[from++]! * inputs[channel]!;
      sums[to++] = sum;
    }
  }
  return sums;
}

/** The first layer's sums, with those of maps of one size added together. */
function partialSums({ hidden }: Head, maps: FeatureMap[]): (Size & { sums: Float32Array })[] {
  const bySize = new Map<number, Size & { sums: Float32Array }>();
  let first = 0;
  for (const map of maps) {
    const sums = projected(map, hidden.weights, first);
    const earlier = bySize.get(map.width)?.sums;
    if (earlier) for (let at = 0; at < sums.length; at++) sums[at]! += earlier[at]!;
    bySize.set(map.width, { width: map.width, height: map.height, sums });
    first += map.channels;
  }
  if (first !== hidden.weights[0]!.length) {
    throw new UserError("The model's head.json does not fit its tissue network.");
  }
  return [...bySize.values()];
}

/** What the head adds to each logit, cell by cell. */
function shiftsOf(head: Head, maps: FeatureMap[]): Float32Array {
  const [grid, parts, blend] = [maps[0]!, partialSums(head, maps), new Blend()];
  const { weights, biases } = head.output;
  const hidden = new Float64Array(head.hidden.biases.length);
  const shifts = new Float32Array(grid.width * grid.height * biases.length);
  for (let y = 0, to = 0; y < grid.height; y++) {
    for (let x = 0; x < grid.width; x++) {
      hidden.set(head.hidden.biases);
      for (const part of parts) {
        blend.moveTo(x, y, grid, part);
        for (let unit = 0; unit < hidden.length; unit++) {
          hidden[unit]! += blend.of(part.sums, unit, hidden.length);
        }
      }
      for (let output = 0; output < biases.length; output++) {
        const row = weights[output]!;
        let sum = biases[output]!;
        for (let unit = 0; unit < hidden.length; unit++) {
          if (hidden[unit]! > 0) sum += row[unit]! * hidden[unit]!;
        }
        shifts[to++] = sum;
      }
    }
  }
  return shifts;
}

/** The tissue network's reading of a crop, as a lab's head amends it. */
export function withHead(head: Head, tissue: Tissue): Tissue {
  if (!head.redraws && head.output.biases.length === TISSUES) return tissue;
  const { crop } = tissue;
  const maps = headInputs(tissue);
  const [shifts, blend] = [shiftsOf(head, maps), new Blend()];
  const [outputs, size] = [head.output.biases.length, crop.width * crop.height];
  const logits = new Float64Array(outputs);
  const bytes = new Uint8Array(outputs * size);
  for (let y = 0, at = 0; y < crop.height; y++) {
    for (let x = 0; x < crop.width; x++, at++) {
      blend.moveTo(x, y, crop, maps[0]!);
      for (let output = 0; output < outputs; output++) {
        const own =
          output < TISSUES
            ? LOGITS[tissue.chances[output]![at]!]!
            : diseaseLogit(head, tissue, output - TISSUES, at);
        logits[output] = own + blend.of(shifts, output, outputs);
      }
      softmax(logits, 0, TISSUES);
      softmax(logits, TISSUES, outputs);
      for (let output = 0; output < outputs; output++) {
        bytes[output * size + at] = 255 * logits[output]! + 0.5;
      }
    }
  }
  const planes = planesOf(bytes, size);
  return {
    ...tissue,
    chances: head.redraws ? (planes.slice(0, TISSUES) as Chances) : tissue.chances,
    diseases: planes.slice(TISSUES),
  };
}
