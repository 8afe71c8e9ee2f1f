import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { prepareZXingModule, readBarcodes } from 'zxing-wasm/reader';
import { labelSideMm, type Scale } from '#grading';
import type { Picture, Size } from '../grid/grid.ts';
import { fromRaw } from './sharp.ts';

// Left to itself, zxing-wasm fetches its code from a CDN.
const wasm = createRequire(import.meta.url).resolve('zxing-wasm/reader/zxing_reader.wasm');
prepareZXingModule({ overrides: { wasmBinary: new Uint8Array(readFileSync(wasm)).buffer } });

/** The scale given by a printed leafgrade label, if the picture shows one. */
export async function scaleFromLabel(picture: Picture, photo: Size): Promise<Scale | null> {
  const rgba = await fromRaw(picture).ensureAlpha().raw().toBuffer();
  const data = new Uint8ClampedArray(rgba.buffer, rgba.byteOffset, rgba.length);
  const codes = await readBarcodes({ ...picture, data } as Parameters<typeof readBarcodes>[0], {
    formats: ['QRCode'],
    tryHarder: false,
    tryInvert: false,
    tryRotate: false,
    tryDownscale: false,
  });
  for (const { text, position } of codes) {
    const sideMm = labelSideMm(text);
    if (!sideMm) continue;
    const { topLeft: a, topRight: b, bottomRight: c, bottomLeft: d } = position;
    // Half the cross product of the diagonals is the area, which a slight tilt hardly changes.
    const area = Math.abs((c.x - a.x) * (d.y - b.y) - (c.y - a.y) * (d.x - b.x)) / 2;
    return {
      pixelsPerMm: (Math.sqrt(area) / sideMm) * (photo.width / picture.width),
      source: 'label',
    };
  }
  return null;
}
