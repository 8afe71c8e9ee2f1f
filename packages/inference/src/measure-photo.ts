import { counted, middleOf, type Protocol } from '#grading';
import { findLeaves } from './find/find-leaves.ts';
import { inReadingOrder } from './find/reading-order.ts';
import { longSide, type Picture, type Size } from './grid/grid.ts';
import { type CropPlan, planCrop } from './leaf/crop.ts';
import { type MeasuredLeaf, measureLeaf } from './leaf/measure-leaf.ts';
import type { Model } from './model/networks.ts';
import type { Capture } from './photo/capture.ts';
import { readLabels, type SeenLabel } from './photo/label.ts';
import { openPhoto, type Photo, type PhotoSource } from './photo/open.ts';
import { scaleOf, slantWarnings } from './photo/surface.ts';

export interface MeasuredPhoto extends Size, Capture {
  /** In reading order. */
  leaves: MeasuredLeaf[];
  labels: SeenLabel[];
  warnings: string[];
  modelSha256: string;
}

/** Enough for the crops of a usual tray, and the size of an overlay. */
export const WORKING_SIDE = 1600;
const MAX_DETAIL_SIDE = 5000;
/** A leaf cut by the frame to less than this share of its fellows says nothing of the whole. */
const SLIVER_SHARE = 0.5;

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
}

/** sharp decodes a JPEG at half size, which is far faster, only on the way to a third or less. */
function overviewSide(photo: Size): number {
  const third = Math.floor(longSide(photo) / 3);
  return third >= 0.75 * WORKING_SIDE ? Math.min(third, WORKING_SIDE) : WORKING_SIDE;
}

/** The long side at which a photo must be decoded for these crops to lose no detail. */
export function sideForCrops(photo: Size, plans: CropPlan[]): number {
  const zoom = median(plans.map(({ size, window }) => longSide(size) / longSide(window)));
  const wanted = Math.min(1, zoom) * longSide(photo);
  const usual = overviewSide(photo);
  return wanted > 1.3 * usual ? Math.min(wanted, MAX_DETAIL_SIDE) : usual;
}

function withoutSlivers(leaves: MeasuredLeaf[]): MeasuredLeaf[] {
  const whole = leaves.filter((leaf) => !leaf.flags.includes('cut-by-frame'));
  const least = SLIVER_SHARE * median(whole.map((leaf) => leaf.leafPixels));
  return leaves.filter((leaf) => whole.includes(leaf) || leaf.leafPixels >= least);
}

function warningsFor(measured: number, slivers: number, unclear: number): string[] {
  const leavesAre = (count: number) => counted(count, 'leaf is', 'leaves are');
  return [
    measured + unclear === 0 && 'No leaf was found in this photo.',
    slivers > 0 && `${leavesAre(slivers)} mostly outside the frame and not measured.`,
    unclear > 0 && `${leavesAre(unclear)} too like the background to measure.`,
  ].filter((warning) => warning !== false);
}

export function overviewOf(photo: Photo): Promise<Picture> {
  return photo.picture(overviewSide(photo));
}

/** The leaves of a photo, how each is to be cropped, and a picture detailed enough for that. */
export async function planLeaves(
  model: Model,
  protocol: Protocol,
  photo: Photo,
  overview: Picture,
) {
  const { leaves: found, territory } = await findLeaves(model, overview, protocol.unit);
  const plans = found.map((leaf) => planCrop(leaf, territory, photo, model.manifest.cropSide));
  const side = sideForCrops(photo, plans);
  const picture = side === overviewSide(photo) ? overview : await photo.picture(side);
  return { found, plans, scene: { model, protocol, photo, picture, territory } };
}

async function measureLeaves(model: Model, protocol: Protocol, photo: Photo, overview: Picture) {
  const { found, plans, scene } = await planLeaves(model, protocol, photo, overview);
  const leaves: MeasuredLeaf[] = [];
  let unclear = 0;
  for (const [index, leaf] of found.entries()) {
    const measured = await measureLeaf(scene, leaf, plans[index]!);
    if (measured) leaves.push(measured);
    else if (leaf.certain) unclear++;
  }
  return { seen: leaves, unclear };
}

/** The whole pipeline. `overview` is the decoded photo, for drawing on without decoding again. */
export async function measurePhoto(
  model: Model,
  protocol: Protocol,
  source: PhotoSource,
  expectLabels = false,
): Promise<{ measured: MeasuredPhoto; overview: Picture }> {
  const photo = await openPhoto(source);
  const overview = await overviewOf(photo);
  const { seen, unclear } = await measureLeaves(model, protocol, photo, overview);
  const leaves = inReadingOrder(withoutSlivers(seen));
  const labels = await readLabels(overview, photo, expectLabels);
  const scale = scaleOf(labels, photo) ?? photo.scale;
  const measured = {
    width: photo.width,
    height: photo.height,
    takenAt: photo.takenAt,
    scale,
    labels,
    leaves,
    warnings: [
      ...warningsFor(leaves.length, seen.length - leaves.length, unclear),
      ...slantWarnings(
        scale,
        leaves.map(({ box }) => middleOf(box)),
      ),
    ],
    modelSha256: model.sha256,
  };
  return { measured, overview };
}
