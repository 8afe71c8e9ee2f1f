import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { prepareZXingModule, type ReadResult, readBarcodes } from 'zxing-wasm/reader';
import { type Label, parseLabel } from '#grading';
import { longSide, type Picture } from '../grid/grid.ts';
import { poseOf } from './code-pose.ts';
import type { Photo } from './open.ts';
import { fromRaw } from './sharp.ts';
import type { Gauge } from './surface.ts';

// Left to itself, zxing-wasm fetches its code from a CDN.
const wasm = createRequire(import.meta.url).resolve('zxing-wasm/reader/zxing_reader.wasm');
prepareZXingModule({ overrides: { wasmBinary: new Uint8Array(readFileSync(wasm)).buffer } });

export type SeenLabel = Label & Gauge;

const SEARCH_SIDE = 4000;

async function codesIn(picture: Picture, thorough: boolean): Promise<ReadResult[]> {
  const rgba = await fromRaw(picture).ensureAlpha().raw().toBuffer();
  const data = new Uint8ClampedArray(rgba.buffer, rgba.byteOffset, rgba.length);
  return readBarcodes({ ...picture, data } as Parameters<typeof readBarcodes>[0], {
    formats: ['QRCode'],
    tryHarder: thorough,
    tryDownscale: thorough,
    tryInvert: false,
    tryRotate: false,
  });
}

async function labelsIn(picture: Picture, photo: Photo, thorough: boolean): Promise<SeenLabel[]> {
  const zoom = photo.width / picture.width;
  return (await codesIn(picture, thorough)).flatMap(({ text, symbol, position }) => {
    const label = parseLabel(text);
    if (!label) return [];
    const { topLeft, topRight, bottomRight, bottomLeft } = position;
    const { x, y, side, across, down } = poseOf(picture, symbol, [
      topLeft,
      topRight,
      bottomRight,
      bottomLeft,
    ]);
    return {
      ...label,
      x: x * zoom,
      y: y * zoom,
      pixelsPerMm: (side * zoom) / label.sideMm,
      across: across / zoom,
      down: down / zoom,
    };
  });
}

/** Where labels are `expected` and some are not seen, the photo is searched again in more detail. */
export async function readLabels(
  overview: Picture,
  photo: Photo,
  expected: boolean,
): Promise<SeenLabel[]> {
  const labels = await labelsIn(overview, photo, expected);
  const named = labels.filter(({ code }) => code);
  const complete = named.length > 0 && named.every(({ onSheet }) => named.length >= onSheet);
  if (!expected || complete || longSide(overview) === longSide(photo)) return labels;
  const closer = await labelsIn(await photo.picture(SEARCH_SIDE), photo, true);
  return closer.length > labels.length ? closer : labels;
}
