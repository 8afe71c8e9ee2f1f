import sharp, { type Sharp } from 'sharp';
import type { Box } from '#grading';
import type { Grid, Picture, Size } from '../grid/grid.ts';

// Photos are spread over processes and each is read once, so threads and a cache only cost.
sharp.concurrency(1);
sharp.cache(false);

export { sharp };

export function fromRaw({ data, width, height }: Grid<Uint8Array>, channels: 1 | 3 | 4 = 3): Sharp {
  return sharp(data, { raw: { width, height, channels }, limitInputPixels: false });
}

export async function toPicture(image: Sharp): Promise<Picture> {
  const { data, info } = await image.raw().toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height };
}

export function stretched(image: Sharp, { width, height }: Size): Sharp {
  return image.resize(width, height, { fit: 'fill', kernel: 'cubic' });
}

export function cropped(picture: Picture, { x, y, width, height }: Box, size: Size): Sharp {
  return stretched(fromRaw(picture).extract({ left: x, top: y, width, height }), size);
}
