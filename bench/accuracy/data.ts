import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { crc32 } from 'node:zlib';
import Papa from 'papaparse';
import type { Grid, Picture } from '../../packages/inference/src/grid/grid.ts';
import { fromRaw, sharp, toPicture } from '../../packages/inference/src/photo/sharp.ts';

export const DATA = fileURLToPath(new URL('../../../shared/data/', import.meta.url));

export type Split = 'test' | 'validation';
export type Classes = Grid<Uint8Array>;

export interface Sample {
  image: string;
  mask: string;
  mask_kind: string;
  disease: string;
  group: string;
  split: string;
}

export function readCsv<Row>(path: string): Row[] {
  return Papa.parse<Row>(readFileSync(DATA + path, 'utf8'), { header: true, skipEmptyLines: true })
    .data;
}

/** Validation is the tenth of `train` that `training/photos.py` holds out. */
export function samplesOf(split: Split | 'train', source: string, disease?: string): Sample[] {
  const inSplit = (row: Sample) =>
    split === (row.split === 'train' && crc32(row.group) % 10 === 0 ? 'validation' : row.split);
  return readCsv<Sample>('leaves/index.csv').filter(
    (row) =>
      inSplit(row) && row.image.startsWith(`${source}/`) && (!disease || row.disease === disease),
  );
}

export function maskedSamples(split: Split | 'train', disease: string): Sample[] {
  return samplesOf(split, 'potato-plantvillage', disease).filter((row) => row.mask_kind === 'full');
}

export function healthySamples(split: Split): Sample[] {
  return ['potato-plantvillage', 'potato-pld'].flatMap((source) =>
    samplesOf(split, source, 'healthy'),
  );
}

export const pathOf = (sample: Sample): string => `${DATA}leaves/${sample.image}`;

export const maskPathOf = (sample: Sample): string => `${DATA}leaves/${sample.mask}`;

export function pictureOf(sample: Sample): Promise<Picture> {
  return toPicture(sharp(pathOf(sample)));
}

export function maskOf(sample: Sample): Promise<Classes> {
  return toPicture(sharp(maskPathOf(sample)).toColourspace('b-w'));
}

export function asJpeg(picture: Picture): Promise<Buffer> {
  return fromRaw(picture).jpeg({ quality: 92 }).toBuffer();
}

export function severityOf(classes: Uint8Array): number {
  let [leaf, lesion] = [0, 0];
  for (const value of classes) {
    if (value > 0) leaf++;
    if (value > 1) lesion++;
  }
  return leaf ? (100 * lesion) / leaf : 0;
}

export async function mapInTurn<Item, Result>(
  items: Item[],
  work: (item: Item, index: number) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const [index, item] of items.entries()) results.push(await work(item, index));
  return results;
}
