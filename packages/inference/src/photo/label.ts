import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { prepareZXingModule, type ReadResult, readBarcodes } from 'zxing-wasm/reader';
import { type Label, parseLabel, type Scale } from '#grading';
import { longSide, type Picture, rescaled } from '../grid/grid.ts';
import type { Photo } from './open.ts';
import { cropped, fromRaw, toPicture } from './sharp.ts';

// Left to itself, zxing-wasm fetches its code from a CDN.
const wasm = createRequire(import.meta.url).resolve('zxing-wasm/reader/zxing_reader.wasm');
prepareZXingModule({ overrides: { wasmBinary: new Uint8Array(readFileSync(wasm)).buffer } });

/** `x` and `y` are its middle, in the photo's own pixels. */
export interface SeenLabel extends Label {
  x: number;
  y: number;
  pixelsPerMm: number;
  /** How far from square the code looks, as a share of its side. */
  slant: number;
}

type Corners = ReadResult['position'];

/** A code's corners come in whole pixels, so it is read again, enlarged to this many. */
const MEASURED_SIDE = 400;
const SEARCH_SIDE = 4000;
const SLANTED_ABOVE = 0.04;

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

/** Half the cross product of the diagonals is the area, which a slight tilt hardly changes. */
function sideOf({ topLeft: a, topRight: b, bottomRight: c, bottomLeft: d }: Corners): number {
  return Math.sqrt(Math.abs((c.x - a.x) * (d.y - b.y) - (c.y - a.y) * (d.x - b.x)) / 2);
}

function slantOf({ topLeft: a, topRight: b, bottomRight: c, bottomLeft: d }: Corners): number {
  const length = (from: typeof a, to: typeof a) => Math.hypot(to.x - from.x, to.y - from.y);
  const sides = (length(a, b) + length(d, c)) / (length(a, d) + length(b, c));
  return Math.hypot(Math.log(sides), Math.log(length(a, c) / length(b, d)));
}

async function labelsIn(picture: Picture, photo: Photo, thorough: boolean): Promise<SeenLabel[]> {
  const toPhoto = photo.width / picture.width;
  const labels: SeenLabel[] = [];
  for (const { text, position } of await codesIn(picture, thorough)) {
    const label = parseLabel(text);
    if (!label) continue;
    const { topLeft, bottomRight } = position;
    const [x, y] = [(topLeft.x + bottomRight.x) / 2, (topLeft.y + bottomRight.y) / 2];
    const side = sideOf(position);
    const around = { x: x - side, y: y - side, width: 2 * side, height: 2 * side };
    const window = rescaled(around, picture, picture);
    const zoom = Math.ceil(MEASURED_SIDE / side);
    const size = { width: window.width * zoom, height: window.height * zoom };
    const enlarged = await codesIn(await toPicture(cropped(picture, window, size)), false);
    const exact = enlarged.find((code) => code.text === text)?.position;
    labels.push({
      ...label,
      x: x * toPhoto,
      y: y * toPhoto,
      pixelsPerMm: ((exact ? sideOf(exact) / zoom : side) * toPhoto) / label.sideMm,
      slant: slantOf(exact ?? position),
    });
  }
  return labels;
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

export function scaleOf(labels: SeenLabel[]): Scale | null {
  if (labels.length === 0) return null;
  const total = labels.reduce((sum, { pixelsPerMm }) => sum + pixelsPerMm, 0);
  return { pixelsPerMm: total / labels.length, source: 'label' };
}

export function slantWarnings(labels: SeenLabel[]): string[] {
  return labels.some(({ slant }) => slant > SLANTED_ABOVE)
    ? ['The label is seen at a slant, so millimetres may be off. Photograph from straight above.']
    : [];
}
