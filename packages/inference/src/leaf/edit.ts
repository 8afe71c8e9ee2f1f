import {
  BACKGROUND,
  type Box,
  type LeafMask,
  renamed,
  UNNAMED,
  UserError,
  valueAt,
} from '#grading';
import { type Areas, areasInPhoto } from './areas.ts';
import { type Lesion, measureLesions } from './lesions.ts';
import { type Shape, shapeOf } from './shape.ts';

/** In the photo's own pixels. */
export interface Line {
  x1: number;
  y1: number;
  x2: number;
  y2: number;
}

export interface MeasuredMask extends Areas {
  mask: LeafMask;
  lesions: Lesion[];
  shape: Shape;
}

const MAX_MERGED_SIDE = 1024;
const MARGIN = 0.08;

/** Measures a mask that a person has made, just as a model's is. */
export function measureMask(mask: LeafMask): MeasuredMask {
  const { pixelsByDisease: counts, ...areas } = areasInPhoto(mask, mask.diseases);
  if (areas.leafPixels === 0)
    throw new UserError('Nothing of the leaf is left. If it is not a leaf, remove it instead.');
  const { [UNNAMED]: unnamed, ...named } = counts;
  const lesions = measureLesions(mask, mask.diseases).map(({ disease, ...lesion }) =>
    disease && disease !== UNNAMED ? { ...lesion, disease } : lesion,
  );
  // While any lesion has no name, no disease's share is known.
  return { ...areas, pixelsByDisease: unnamed ? {} : named, mask, lesions, shape: shapeOf(mask) };
}

/** Paints masks on a new grid over `window`. Where they overlap, disease wins. */
function repainted(masks: LeafMask[], window: Box, cellsPerPixel: number): LeafMask {
  const [width, height] = [window.width, window.height].map((n) =>
    Math.ceil(n * cellsPerPixel),
  ) as [number, number];
  const cells = new Uint8Array(width * height);
  const diseases = [
    ...new Set(masks.flatMap((mask) => (mask.diseases?.length ? mask.diseases : UNNAMED))),
  ];
  for (const mask of masks.map((each) => renamed(each, diseases))) {
    for (let row = 0, at = 0; row < height; row++) {
      const y = window.y + ((row + 0.5) * window.height) / height;
      for (let column = 0; column < width; column++, at++)
        cells[at] = Math.max(
          cells[at]!,
          valueAt(mask, window.x + ((column + 0.5) * window.width) / width, y),
        );
    }
  }
  return { window, width, height, cells, diseases };
}

function boxFrom(left: number, top: number, right: number, bottom: number): Box {
  return { x: left, y: top, width: right - left, height: bottom - top };
}

function trimmed(mask: LeafMask): LeafMask {
  const [{ box }, { window }] = [areasInPhoto(mask), mask];
  const margin = Math.ceil(MARGIN * Math.max(box.width, box.height));
  const closer = boxFrom(
    Math.max(window.x, box.x - margin),
    Math.max(window.y, box.y - margin),
    Math.min(window.x + window.width, box.x + box.width + margin),
    Math.min(window.y + window.height, box.y + box.height + margin),
  );
  return repainted([mask], closer, mask.width / window.width);
}

/** The two sides of a straight cut, the left or upper one first. */
export function splitMask(mask: LeafMask, { x1, y1, x2, y2 }: Line): MeasuredMask[] {
  const { window, width, height } = mask;
  const isLeft = (at: number) => {
    const x = window.x + (((at % width) + 0.5) * window.width) / width;
    const y = window.y + ((Math.floor(at / width) + 0.5) * window.height) / height;
    return (x2 - x1) * (y - y1) > (y2 - y1) * (x - x1);
  };
  return [true, false]
    .map((side) => {
      const cells = mask.cells.map((cell, at) => (isLeft(at) === side ? cell : BACKGROUND));
      if (!cells.some(Boolean)) throw new UserError('The line does not cross the leaf.');
      return measureMask(trimmed({ ...mask, cells }));
    })
    .sort((a, b) => a.shape.x + a.shape.y - b.shape.x - b.shape.y);
}

export function mergeMasks(masks: LeafMask[]): MeasuredMask {
  const windows = masks.map(({ window }) => window);
  const window = boxFrom(
    Math.min(...windows.map(({ x }) => x)),
    Math.min(...windows.map(({ y }) => y)),
    Math.max(...windows.map(({ x, width }) => x + width)),
    Math.max(...windows.map(({ y, height }) => y + height)),
  );
  const finest = Math.max(...masks.map((mask) => mask.width / mask.window.width));
  const most = MAX_MERGED_SIDE / Math.max(window.width, window.height);
  return measureMask(repainted(masks, window, Math.min(finest, most)));
}
