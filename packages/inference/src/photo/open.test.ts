import { readFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { trayOf } from '../draw/testing.ts';
import { drawTray } from '../draw/tray.ts';
import { openPhoto } from './open.ts';
import { fromRaw, sharp, toPicture } from './sharp.ts';

const tray = drawTray(trayOf([10, 45]));
const image = () => fromRaw(tray);
// Both hold the tray above. The second is stored turned and in Display P3, as phones do.
const heic = (name) => readFileSync(new URL(`fixtures/${name}.heic`, import.meta.url));
const decode = async (bytes) => (await openPhoto(await bytes)).picture(4000);

/** Averaging 4 × 4 pixels takes out compression noise, and leaves any shift of colour. */
async function leafDifference(picture) {
  const coarse = async (source) => (await toPicture(fromRaw(source).resize(tray.width / 4))).data;
  const [ours, wanted] = [await coarse(picture), await coarse(tray)];
  let [sum, count] = [0, 0];
  for (let at = 0; at < wanted.length; at += 3) {
    if (wanted[at + 1] - wanted[at + 2] < 15) continue;
    for (const channel of [0, 1, 2]) sum += Math.abs(ours[at + channel] - wanted[at + channel]);
    count += 3;
  }
  return sum / count;
}

describe('the same picture comes out of', () => {
  const stored = (orientation, turn, mirror) => async () => {
    const turned = await toPicture(image().rotate(turn));
    return fromRaw(turned)
      .flop(mirror)
      .withMetadata({ orientation })
      .jpeg({ quality: 95 })
      .toBuffer();
  };
  test.each(
    Object.entries({
      'a progressive JPEG': () => image().jpeg({ quality: 95, progressive: true }).toBuffer(),
      'a PNG': () => image().png().toBuffer(),
      'a 16-bit PNG': () => image().toColourspace('rgb16').png().toBuffer(),
      'a WebP': () => image().webp({ quality: 95 }).toBuffer(),
      'a TIFF': () => image().tiff({ compression: 'lzw' }).toBuffer(),
      'a 16-bit TIFF': () =>
        image().toColourspace('rgb16').tiff({ compression: 'deflate' }).toBuffer(),
      'a 16-bit TIFF with a profile': () =>
        image()
          .toColourspace('rgb16')
          .withIccProfile('p3')
          .tiff({ compression: 'deflate' })
          .toBuffer(),
      'a PNG with alpha': () => image().ensureAlpha().png().toBuffer(),
      'a Display P3 JPEG': () => image().withIccProfile('p3').jpeg({ quality: 95 }).toBuffer(),
      'a HEIC': () => heic('tray'),
      'a turned Display P3 HEIC': () => heic('tray-turned-p3'),
      'EXIF orientation 1': stored(1, 0, false),
      'EXIF orientation 2': stored(2, 0, true),
      'EXIF orientation 3': stored(3, 180, false),
      'EXIF orientation 4': stored(4, 180, true),
      'EXIF orientation 5': stored(5, 90, true),
      'EXIF orientation 6': stored(6, 270, false),
      'EXIF orientation 7': stored(7, 270, true),
      'EXIF orientation 8': stored(8, 90, false),
    }),
  )('%s', async (_, encode) => {
    const picture = await decode(encode());
    expect([picture.width, picture.height, picture.data.length]).toEqual([
      tray.width,
      tray.height,
      tray.data.length,
    ]);
    expect(await leafDifference(picture)).toBeLessThan(2.5);
  });

  test('a CMYK JPEG, within what ink can show', async () => {
    const picture = await decode(
      image().toColourspace('cmyk').withIccProfile('cmyk').jpeg({ quality: 95 }).toBuffer(),
    );
    expect(await leafDifference(picture)).toBeLessThan(8);
  });
});

test('what is transparent becomes white', async () => {
  const { data } = await decode(image().ensureAlpha(0).png().toBuffer());
  expect(new Set(data)).toEqual(new Set([255]));
});

async function pngClaiming(width, height) {
  const png = await image().png().toBuffer();
  png.writeUInt32BE(width, 16);
  png.writeUInt32BE(height, 20);
  png.writeUInt32BE(crc32(png.subarray(12, 29)), 29);
  return png;
}

const cutOff = async (bytes) => (await bytes).subarray(0, 0.7 * (await bytes).length);

test.each([
  ['an empty file', () => Buffer.alloc(0), /empty/],
  ['text', () => Buffer.from('cultivar,replicate\n'), /not a JPEG/],
  [
    'an SVG',
    () => Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="99" height="99"/>'),
    /not a JPEG/,
  ],
  ['a cut-off JPEG', () => cutOff(image().jpeg().toBuffer()), /cut off or damaged/],
  ['a cut-off PNG', () => cutOff(image().png().toBuffer()), /cut off or damaged/],
  ['a cut-off WebP', () => cutOff(image().webp().toBuffer()), /cut off or damaged/],
  [
    'a cut-off TIFF',
    () => cutOff(image().tiff({ compression: 'lzw' }).toBuffer()),
    /cut off or damaged/,
  ],
  ['a cut-off HEIC', () => cutOff(heic('tray')), /cut off or damaged/],
  ['a greyscale photo', () => image().toColourspace('b-w').jpeg().toBuffer(), /greyscale/],
  ['an icon', () => image().resize(20).png().toBuffer(), /too small/],
  ['225 megapixels', () => pngClaiming(15_000, 15_000), /225 megapixels; the limit is 200/],
])('%s is refused with the reason', async (_, bytes, reason) => {
  await expect(decode(bytes())).rejects.toMatchObject({
    code: 'BAD_PHOTO',
    message: expect.stringMatching(reason),
  });
});

describe('the resolution in a file', () => {
  const blank = (width, height, density, exif = {}) =>
    sharp({ create: { width, height, channels: 3, background: 'white' } })
      .withMetadata({ density })
      .withExifMerge(exif)
      .jpeg()
      .toBuffer();

  test.each([
    ['a named scanner', () => blank(900, 700, 300, { IFD0: { Model: 'CanoScan LiDE 300' } }), 300],
    ['a whole A4 sheet', () => blank(1240, 1754, 150), 150],
    ['a resolution that only scanners write', () => blank(900, 700, 600), 600],
  ])('is a scale for %s', async (_, bytes, dpi) => {
    const { scale } = await openPhoto(await bytes());
    expect(scale).toEqual({ source: 'scanner', pixelsPerMm: expect.closeTo(dpi / 25.4) });
  });

  test.each([
    ['a phone', () => blank(1240, 1754, 150, { IFD0: { Make: 'Apple', Model: 'iPhone 15' } })],
    ['any lens', () => blank(900, 700, 600, { IFD2: { ExposureTime: '1/60' } })],
    ['a photo that lost its EXIF', () => blank(2480, 3307, 300)],
    ['a screen resolution', () => blank(595, 842, 72)],
  ])('is no scale for %s', async (_, bytes) => {
    expect((await openPhoto(await bytes())).scale).toBeNull();
  });
});
