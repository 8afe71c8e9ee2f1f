import { BACKGROUND, type Box, type LeafMask, type Protocol } from '#grading';
import { longSide, networkSize } from '../grid/grid.ts';
import { sideForCrops } from '../measure-photo.ts';
import { diseasesOf } from '../model/manifest.ts';
import type { Model } from '../model/networks.ts';
import { namedOnlyAs } from '../model/tissue.ts';
import { openPhoto, type PhotoSource } from '../photo/open.ts';
import { cropOf } from './measure-leaf.ts';
import { nameLesions } from './name-lesions.ts';

/** What the tissue network sees in a window that a person drew, as a start for painting. */
export async function proposeMask(
  model: Model,
  source: PhotoSource,
  window: Box,
  protocol: Pick<Protocol, 'crop'> = model.manifest,
): Promise<LeafMask> {
  const photo = await openPhoto(source);
  const plan = { window, size: networkSize(window, model.manifest.cropSide / longSide(window)) };
  const crop = await cropOf(await photo.picture(sideForCrops(photo, [plan])), photo, plan);
  const named = diseasesOf(model.manifest, protocol);
  const { chances, diseases } = namedOnlyAs(named, await model.tissue(crop));
  const cells = chances[BACKGROUND].map((_, at) =>
    chances.reduce((best, plane, value) => (plane[at]! > chances[best]![at]! ? value : best), 0),
  );
  const mask = { window, ...plan.size, cells, diseases: named };
  nameLesions(mask, diseases, crop);
  return mask;
}
