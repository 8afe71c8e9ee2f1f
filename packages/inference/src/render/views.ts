import type { Box, LeafMask } from '#grading';
import { longSide, type Picture, rescaled } from '../grid/grid.ts';
import { diagnose } from '../leaf/diagnose.ts';
import { cropOf } from '../leaf/measure-leaf.ts';
import { sideForCrops, WORKING_SIDE } from '../measure-photo.ts';
import type { Model } from '../model/networks.ts';
import { openPhoto, type PhotoSource } from '../photo/open.ts';
import { cropped, fromRaw, stretched } from '../photo/sharp.ts';

/** The upright photo as any browser can show it. */
export async function previewJpeg(source: PhotoSource): Promise<Buffer> {
  const photo = await openPhoto(source);
  return fromRaw(await photo.picture(WORKING_SIDE))
    .jpeg({ quality: 85 })
    .toBuffer();
}

/** A picture of each window, at most `side` long, from one decoding of the photo. */
export async function windowJpegs(
  source: PhotoSource,
  windows: Box[],
  side: number,
): Promise<Buffer[]> {
  const photo = await openPhoto(source);
  const plans = windows.map((window) => {
    const zoom = Math.min(1, side / longSide(window));
    const size = { width: Math.ceil(window.width * zoom), height: Math.ceil(window.height * zoom) };
    return { window, size };
  });
  const picture = await photo.picture(sideForCrops(photo, plans));
  return Promise.all(
    plans.map(({ window, size }) =>
      cropped(picture, rescaled(window, photo, picture), size)
        .jpeg({ quality: 85 })
        .toBuffer(),
    ),
  );
}

async function partUnder(source: PhotoSource, mask: LeafMask): Promise<Picture> {
  const photo = await openPhoto(source);
  const plan = { window: mask.window, size: mask };
  return cropOf(await photo.picture(sideForCrops(photo, [plan])), photo, plan);
}

/** The Grad-CAM map of a leaf's diagnosis, to lay over its window: clear, through red, to yellow. */
export async function heatMapPng(
  model: Model,
  source: PhotoSource,
  mask: LeafMask,
): Promise<Buffer> {
  const crop = await partUnder(source, mask);
  const { heat } = await diagnose(model, crop, mask);
  const peak = Math.max(...heat.data, 1e-6);
  const levels = { ...heat, data: Uint8Array.from(heat.data, (value) => (255 * value) / peak) };
  const smooth = await stretched(fromRaw(levels, 1), mask).toColourspace('b-w').raw().toBuffer();
  const data = new Uint8Array(4 * smooth.length);
  for (const [at, level] of smooth.entries()) {
    data.set([255, Math.max(0, 2 * level - 270), 40, Math.min(200, 1.3 * level)], 4 * at);
  }
  return fromRaw({ ...mask, data }, 4)
    .png()
    .toBuffer();
}

/** A mask's window of the photo, with a pixel for each cell. */
export async function maskedPartJpeg(source: PhotoSource, mask: LeafMask): Promise<Buffer> {
  return fromRaw(await partUnder(source, mask))
    .jpeg({ quality: 95, chromaSubsampling: '4:4:4' })
    .toBuffer();
}

export function cellsPng(mask: LeafMask): Promise<Buffer> {
  return fromRaw({ ...mask, data: mask.cells }, 1)
    .toColourspace('b-w')
    .png()
    .toBuffer();
}
