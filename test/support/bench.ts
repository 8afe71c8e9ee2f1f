// A lab's bench: prints the real PDF, lays drawn leaves beside its labels, and photographs them.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { drawLeaf } from '../../packages/inference/src/draw/leaf.ts';
import { folderOf } from './files.ts';
import { PDFTOPPM } from './needs.ts';

/** Pixels a millimetre, which gives a leaf about the 250 pixels that the manual asks for. */
const FINENESS = 5;
const px = (mm) => Math.round(mm * FINENESS);

async function pictureOf(image) {
  const { data, info } = await image.removeAlpha().raw().toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height };
}

const imageOf = ({ data, width, height }) => sharp(data, { raw: { width, height, channels: 3 } });

export async function printed(pdf) {
  const folder = await folderOf({ 'labels.pdf': pdf });
  execFileSync(PDFTOPPM, ['-r', String(25.4 * FINENESS), '-png', 'labels.pdf', 'page'], {
    cwd: folder,
  });
  const pages = readdirSync(folder).filter((name) => name.endsWith('.png'));
  return Promise.all(pages.sort().map((name) => pictureOf(sharp(join(folder, name)))));
}

/** The labels of A4 pages, cut out along their lines, in order. */
export function cutOut(pages, count) {
  return Array.from({ length: count }, (_, at) => {
    const place = {
      left: px(9 + 64 * (at % 3)),
      top: px(9 + 35 * (Math.floor(at / 3) % 7)),
      width: px(64),
      height: px(35),
    };
    return imageOf(pages[Math.floor(at / 21)])
      .extract(place)
      .png()
      .toBuffer();
  });
}

/** Paper for a row of leaves, with a label that was dropped on it askew. */
export async function trayWith(label, leaves, degrees = 0) {
  const background = '#e2e1da';
  const input = await sharp(await label)
    .rotate(degrees, { background })
    .toBuffer();
  const paper = sharp({
    create: { width: px(85 + 56 * leaves), height: px(84), channels: 3, background },
  });
  return pictureOf(paper.composite([{ input, left: px(4), top: px(4) }]));
}

const areas = new Map();

/** In mm², by counting the pixels that the leaf covers. */
export function trueArea({ seed, length }) {
  if (!areas.has(seed)) {
    const canvas = { width: 300, height: 300, data: new Uint8Array(3 * 300 * 300) };
    drawLeaf(canvas, { seed, severityPercent: 0 }, { x: 150, y: 150, length: 200, radians: 0 });
    areas.set(
      seed,
      canvas.data.filter((green, at) => at % 3 === 1 && green > 66).length / 200 ** 2,
    );
  }
  return areas.get(seed) * length ** 2;
}

/**
 * Each leaf has a `seed`, a `severity`, and an `x`, `y` and `length` in mm. Returns the JPEG, and the
 * leaves with their places in its pixels.
 */
export async function photograph(paper, leaves, { degrees = 0, zoom = 1, takenAt }) {
  const scene = { ...paper, data: Buffer.from(paper.data).map((level) => 0.9 * level) };
  for (const { seed, severity, x, y, length, turn = 0 } of leaves)
    drawLeaf(
      scene,
      { seed, severityPercent: severity },
      { x: px(x), y: px(y), length: length * FINENESS, radians: turn - Math.PI / 2 },
    );
  const [cos, sin] = [Math.cos, Math.sin].map((wave) => zoom * wave((degrees * Math.PI) / 180));
  // The camera also leans a little, which shortens one direction.
  const lean = 0.985;
  const image = imageOf(scene).affine([cos, -sin, lean * sin, lean * cos], {
    background: '#3c4046',
  });
  if (takenAt) image.withExif({ IFD2: { DateTimeOriginal: takenAt.replaceAll('-', ':') } });
  const { data, info } = await image.jpeg({ quality: 88 }).toBuffer({ resolveWithObject: true });
  const placed = leaves.map((leaf) => {
    const [x, y] = [px(leaf.x) - paper.width / 2, px(leaf.y) - paper.height / 2];
    return {
      ...leaf,
      atX: info.width / 2 + cos * x - sin * y,
      atY: info.height / 2 + lean * (sin * x + cos * y),
    };
  });
  return { jpeg: data, leaves: placed };
}
