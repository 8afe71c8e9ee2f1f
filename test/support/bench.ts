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

/** A phone that is turned by `degrees` and leans by `lean` degrees, as far away as the paper is long. */
function viewOf(paper, degrees, zoom, lean) {
  const [cos, sin, level, rise] = [degrees, lean].flatMap((angle) =>
    [Math.cos, Math.sin].map((wave) => wave((angle * Math.PI) / 180)),
  );
  const distance = paper.width;
  const projected = (x, y) => {
    const [dx, dy] = [x - paper.width / 2, y - paper.height / 2];
    const [u, v] = [cos * dx - sin * dy, sin * dx + cos * dy];
    const near = zoom / (1 + (v * rise) / distance);
    return [u * near, v * level * near];
  };
  const corners = [0, paper.width].flatMap((x) => [0, paper.height].map((y) => projected(x, y)));
  const [[left, width], [top, height]] = [0, 1].map((axis) => {
    const values = corners.map((corner) => corner[axis]);
    return [Math.min(...values), Math.ceil(Math.max(...values) - Math.min(...values))];
  });
  return {
    place: (x, y) => ({ atX: projected(x, y)[0] - left, atY: projected(x, y)[1] - top }),
    picture({ data: source }) {
      const data = Buffer.alloc(3 * width * height, 62);
      for (let row = 0; row < height; row++) {
        const seen = (row + 0.5 + top) / zoom;
        const v = seen / (level - (seen * rise) / distance);
        for (let column = 0; column < width; column++) {
          const u = ((column + 0.5 + left) / zoom) * (1 + (v * rise) / distance);
          const x = cos * u + sin * v + paper.width / 2 - 0.5;
          const y = cos * v - sin * u + paper.height / 2 - 0.5;
          if (x < 0 || y < 0 || x >= paper.width - 1 || y >= paper.height - 1) continue;
          for (let channel = 0; channel < 3; channel++) {
            const at = 3 * (Math.floor(y) * paper.width + Math.floor(x)) + channel;
            const [right, lower, below] = [x % 1, y % 1, at + 3 * paper.width];
            const upper = source[at] + (source[at + 3] - source[at]) * right;
            data[3 * (row * width + column) + channel] =
              0.5 +
              upper +
              (source[below] + (source[below + 3] - source[below]) * right - upper) * lower;
          }
        }
      }
      return { data, width, height };
    },
  };
}

/**
 * Each leaf has a `seed`, a `severity`, and an `x`, `y` and `length` in mm. Returns the JPEG, and the
 * leaves with their places in its pixels.
 */
export async function photograph(paper, leaves, { degrees = 0, zoom = 1, lean = 0, takenAt }) {
  const scene = { ...paper, data: Buffer.from(paper.data).map((level) => 0.9 * level) };
  for (const { seed, severity, x, y, length, turn = 0 } of leaves)
    drawLeaf(
      scene,
      { seed, severityPercent: severity },
      { x: px(x), y: px(y), length: length * FINENESS, radians: turn - Math.PI / 2 },
    );
  const view = viewOf(paper, degrees, zoom, lean);
  const image = imageOf(view.picture(scene));
  if (takenAt) image.withExif({ IFD2: { DateTimeOriginal: takenAt.replaceAll('-', ':') } });
  const placed = leaves.map((leaf) => ({ ...leaf, ...view.place(px(leaf.x), px(leaf.y)) }));
  return { jpeg: await image.jpeg({ quality: 88 }).toBuffer(), leaves: placed };
}
