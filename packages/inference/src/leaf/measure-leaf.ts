import { type Flag, gradeOf, type LeafMask, type Protocol, severityPercent } from '#grading';
import type { FoundLeaf, Territory } from '../find/find-leaves.ts';
import { type Picture, rescaled, type Size } from '../grid/grid.ts';
import { diseasesOf } from '../model/manifest.ts';
import type { Model } from '../model/networks.ts';
import { namedOnlyAs } from '../model/tissue.ts';
import { badPhoto, GREYSCALE } from '../photo/open.ts';
import { cropped, toPicture } from '../photo/sharp.ts';
import { appearanceOf } from './appearance.ts';
import { type Areas, areasInPhoto } from './areas.ts';
import type { CropPlan } from './crop.ts';
import { type Diagnosis, diagnose } from './diagnose.ts';
import { flagsOf } from './flags.ts';
import { type Lesion, measureLesions } from './lesions.ts';
import { segment } from './segment.ts';

export interface MeasuredLeaf extends Areas {
  severityPercent: number;
  grade: number;
  /** The percent of the leaf that the model is in doubt about. */
  uncertainty: number;
  /** Null where the model knows no diseases of the protocol's crop. */
  diagnosis: Diagnosis | null;
  lesions: Lesion[];
  flags: Flag[];
  mask: LeafMask;
}

export interface Scene {
  model: Model;
  protocol: Protocol;
  photo: Size;
  picture: Picture;
  territory: Territory;
}

/** Unless the finder is certain, the tissue network must see this share of what it saw. */
const CONFIRMED_SHARE = 0.5;

export function cropOf(
  picture: Picture,
  photo: Size,
  { window, size }: CropPlan,
): Promise<Picture> {
  return toPicture(cropped(picture, rescaled(window, photo, picture), size));
}

export async function measureLeaf(
  { model, protocol, photo, picture, territory }: Scene,
  found: FoundLeaf,
  plan: CropPlan,
): Promise<MeasuredLeaf | null> {
  const crop = await cropOf(picture, photo, plan);
  const diseases = diseasesOf(model.manifest, protocol);
  const tissue = namedOnlyAs(diseases, await model.tissue(crop));
  const { mask, uncertainty, seenPixels } = segment(tissue, plan, photo, territory, found.region);
  const areas = areasInPhoto(mask, diseases, model.manifest.adapted?.untaught);
  const foundPixels = (found.area / territory.data.length) * photo.width * photo.height;
  const confirmed = found.certain || seenPixels >= CONFIRMED_SHARE * foundPixels;
  if (!confirmed || areas.leafPixels < CONFIRMED_SHARE * foundPixels) return null;

  const look = appearanceOf(crop, mask);
  // A greyscale photo saved as RGB passes the check of its header.
  if (look.chroma < 0.5 && look.brightness > 10) throw badPhoto(GREYSCALE);
  const severity = severityPercent(areas.lesionPixels, areas.leafPixels);
  const diagnosable = protocol.crop === model.manifest.crop;
  const leaf = {
    ...areas,
    severityPercent: severity,
    grade: gradeOf(severity, protocol.gradeLimits),
    uncertainty,
    diagnosis: diagnosable ? (await diagnose(model, crop, mask)).diagnosis : null,
    lesions: areas.lesionPixels ? measureLesions(mask, diseases) : [],
    mask: { ...mask, diseases },
  };
  return { ...leaf, flags: flagsOf(leaf, look, photo, protocol) };
}
