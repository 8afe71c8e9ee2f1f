import { randomLcg } from 'd3-random';
import type { Picture } from '../../packages/inference/src/grid/grid.ts';
import { fromRaw, toPicture } from '../../packages/inference/src/photo/sharp.ts';
import { type Classes, maskOf, pictureOf, type Sample } from './data.ts';

export const GROUNDS = [
  [236, 235, 230],
  [250, 250, 250],
  [168, 166, 168],
  [208, 194, 152],
  [48, 112, 190],
  [22, 22, 24],
];

export interface Tray {
  picture: Picture;
  classes: Uint8Array;
  /** Which leaf each pixel shows, from 1. */
  owners: Uint8Array;
  count: number;
}

interface Cutout {
  picture: Picture;
  /** Offsets from its centre, with the pixel's index and class. */
  cells: [x: number, y: number, at: number, kind: number][];
}

/** A plain ground with grain, lit from one side. */
export function ground(
  width: number,
  height: number,
  colour: number[],
  random: () => number,
): Picture {
  const data = new Uint8ClampedArray(3 * width * height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const light = 1.03 - (0.1 * (pixel % width)) / width + 0.04 * (random() - 0.5);
    for (let channel = 0; channel < 3; channel++)
      data[3 * pixel + channel] = colour[channel]! * light;
  }
  return { width, height, data: new Uint8Array(data.buffer) };
}

async function cutOut(sample: Sample, side: number, degrees: number): Promise<Cutout> {
  const turned = (grid: Classes, channels: 1 | 3) =>
    toPicture(fromRaw(grid, channels).resize(side, side).toColourspace('srgb')).then((sized) =>
      toPicture(fromRaw(sized).rotate(degrees)),
    );
  const [photo, mask] = [await pictureOf(sample), await maskOf(sample)];
  // Leaf in red and lesion in green, so that both survive interpolation.
  const planes = {
    ...mask,
    data: Uint8Array.from(
      [...mask.data].flatMap((kind) => [kind ? 255 : 0, kind > 1 ? 255 : 0, 0]),
    ),
  };
  const [picture, { data, width, height }] = [await turned(photo, 3), await turned(planes, 3)];
  const cells: Cutout['cells'] = [];
  for (let at = 0; at < width * height; at++) {
    if (data[3 * at]! > 127)
      cells.push([
        (at % width) - (width >> 1),
        Math.floor(at / width) - (height >> 1),
        at,
        data[3 * at + 1]! > 127 ? 2 : 1,
      ]);
  }
  return { picture, cells };
}

/** Real leaves in rows. With `touching`, every other leaf is pushed against or over its neighbour. */
export async function composeTray(
  samples: Sample[],
  seed: number,
  touching: boolean,
): Promise<Tray> {
  const random = randomLcg(seed);
  const [columns, rows] = [2 + Math.floor(3 * random()), 2 + Math.floor(2 * random())];
  const pitch = 330;
  const picture = ground(
    columns * pitch + 60,
    rows * pitch + 60,
    GROUNDS[seed % GROUNDS.length]!,
    random,
  );
  const [classes, owners] = [
    new Uint8Array(picture.data.length / 3),
    new Uint8Array(picture.data.length / 3),
  ];
  for (let index = 0; index < columns * rows; index++) {
    const sample = samples[Math.floor(random() * samples.length)]!;
    const leaf = await cutOut(sample, Math.round(200 + 70 * random()), 360 * random());
    const y = Math.round(30 + pitch * (Math.floor(index / columns) + 0.45 + 0.1 * random()));
    let x = Math.round(30 + pitch * ((index % columns) + 0.5));
    const placed = ([across, down]: Cutout['cells'][number]) =>
      (y + down) * picture.width + x + across;
    const overlap =
      touching && (index % columns) % 2 ? 1 + 0.1 * random() ** 2 * leaf.cells.length : 0;
    while (leaf.cells.filter((cell) => owners[placed(cell)]).length < overlap && x > pitch / 2)
      x -= 3;
    for (const cell of leaf.cells) {
      picture.data.set(leaf.picture.data.subarray(3 * cell[2], 3 * cell[2] + 3), 3 * placed(cell));
      classes[placed(cell)] = cell[3];
      owners[placed(cell)] = index + 1;
    }
  }
  return { picture, classes, owners, count: columns * rows };
}
