import { type LeafMask, type Protocol, UserError } from '#grading';
import type { Territory } from '../find/find-leaves.ts';
import { cellOfPixel, type Grid, type Picture, type Size } from '../grid/grid.ts';
import { grow } from '../grid/regions.ts';
import type { CropPlan } from '../leaf/crop.ts';
import { cropOf } from '../leaf/measure-leaf.ts';
import { overviewOf, planLeaves } from '../measure-photo.ts';
import type { Model } from '../model/networks.ts';
import { openPhoto } from '../photo/open.ts';
import { blankGrid, paintMask } from '../render/masks.ts';
import { readMaskPng } from './mask-png.ts';

export interface Example {
  photo: string;
  /** One leaf's mask, or the path of a PNG with every corrected leaf of the photo. */
  mask: LeafMask | string;
  /** What messages call the photo. Its path, if not given. */
  name?: string;
}

/** A leaf as the pipeline crops it, and what a person says of each cell. */
export interface CorrectedLeaf {
  photoPath: string;
  photo: Size;
  territory: Territory;
  region: number;
  plan: CropPlan;
  crop: Picture;
  /** Mask values, or `ELSEWHERE`. */
  truth: Uint8Array;
}

/** A cell of the crop that is no part of this leaf or its rim. */
export const ELSEWHERE = 255;
/** A leaf that was found is a corrected one where the masks cover this much of its middle. */
const CORRECTED_SHARE = 0.5;

async function paintedMasks(photo: Size, examples: Example[]): Promise<Grid<Uint8Array>> {
  const whole = blankGrid(photo);
  for (const example of examples) {
    const mask =
      typeof example.mask === 'string' ? await readMaskPng(example.mask, photo) : example.mask;
    const { x, y, width, height } = mask.window;
    const inside = Math.min(x, y) >= 0 && x + width <= photo.width && y + height <= photo.height;
    if (!inside || mask.cells.length !== mask.width * mask.height) {
      throw new UserError('A mask does not fit the photo.');
    }
    paintMask(whole, mask);
  }
  return whole;
}

/** The value under the middle of each cell of a window. */
function sampled(values: Grid<Uint8Array | Int32Array>, photo: Size, plan: CropPlan): Int32Array {
  const { window, size } = plan;
  const [columns, rows] = [
    cellOfPixel(size.width, window.width),
    cellOfPixel(size.height, window.height),
  ];
  return Int32Array.from({ length: size.width * size.height }, (_, at) => {
    const x = ((window.x + columns[at % size.width]! + 0.5) * values.width) / photo.width;
    const y =
      ((window.y + rows[Math.floor(at / size.width)]! + 0.5) * values.height) / photo.height;
    return values.data[Math.floor(y) * values.width + Math.floor(x)]!;
  });
}

async function leavesOfPhoto(
  model: Model,
  protocol: Protocol,
  examples: Example[],
): Promise<CorrectedLeaf[]> {
  const photoPath = examples[0]!.photo;
  const photo = await openPhoto(photoPath);
  const masks = await paintedMasks(photo, examples);
  const { found, plans, scene } = await planLeaves(model, protocol, photo, await overviewOf(photo));
  const { territory } = scene;
  const whole = { x: 0, y: 0, width: photo.width, height: photo.height };
  const unmarked = Uint8Array.from(
    sampled(masks, photo, { window: whole, size: territory }),
    (value) => Number(!value),
  );
  // What the finder left out of a leaf still belongs to its truth.
  const reach = { ...territory, data: territory.data.slice() };
  grow(reach, unmarked, 0);
  const marked = new Int32Array(territory.count + 1);
  for (const [at, region] of territory.data.entries()) if (!unmarked[at]) marked[region]!++;

  const leaves: CorrectedLeaf[] = [];
  for (const [index, { region, area }] of found.entries()) {
    if (marked[region]! < CORRECTED_SHARE * area) continue;
    const plan = plans[index]!;
    const owners = sampled(reach, photo, plan);
    const truth = Uint8Array.from(sampled(masks, photo, plan), (value, at) =>
      owners[at] === region ? value : ELSEWHERE,
    );
    const crop = await cropOf(scene.picture, photo, plan);
    const size = { width: photo.width, height: photo.height };
    leaves.push({ photoPath, photo: size, territory, region, plan, crop, truth });
  }
  return leaves;
}

/** Finds the corrected leaves as grading would, so that the head learns from the crops it will see. */
export async function correctedLeaves(
  model: Model,
  protocol: Protocol,
  examples: Example[],
): Promise<{ leaves: CorrectedLeaf[]; warnings: string[] }> {
  const leaves: CorrectedLeaf[] = [];
  const warnings: string[] = [];
  for (const path of new Set(examples.map(({ photo }) => photo))) {
    const own = examples.filter(({ photo }) => photo === path);
    const name = own[0]!.name ?? path;
    const found = await leavesOfPhoto(model, protocol, own).catch((error: Error) => {
      throw error instanceof UserError ? new UserError(`${name}: ${error.message}`) : error;
    });
    if (found.length < own.length) {
      warnings.push(`${name}: A mask marks no leaf that the model finds, and was not used.`);
    }
    leaves.push(...found);
  }
  return { leaves, warnings };
}
