import Papa from 'papaparse';
import { areaInMm2, equivalentDiameter } from '#grading';
import type { MeasuredPhoto } from '#inference';

type Cell = string | number | boolean | null | undefined;

export const LEAF_COLUMNS = [
  'image',
  'leaf',
  'x',
  'y',
  'width',
  'height',
  'leaf_pixels',
  'lesion_pixels',
  'severity_percent',
  'grade',
  'diagnosis',
  'confidence',
  'flags',
  'uncertainty',
  'lesion_count',
  'leaf_mm2',
  'lesion_mm2',
  'pixels_per_mm',
  'scale_source',
  'model',
];

export const LESION_COLUMNS = [
  'image',
  'leaf',
  'lesion',
  'x',
  'y',
  'pixels',
  'diameter_pixels',
  'area_mm2',
  'diameter_mm',
  'limited_by_margin',
  'limited_by_lesion',
];

function rounded(value: number | null | undefined, digits: number): number | null {
  return value == null ? null : Number(value.toFixed(digits));
}

/** A file named `=cmd.jpg` gets a leading apostrophe, so that a spreadsheet does not run it. */
export function csvLines(rows: Cell[][]): string {
  return rows.length ? `${Papa.unparse(rows, { newline: '\n', escapeFormulae: true })}\n` : '';
}

export function leafRows(image: string, { leaves, scale, modelSha256 }: MeasuredPhoto): Cell[][] {
  const mm2 = (pixels: number) => rounded(areaInMm2(pixels, scale?.pixelsPerMm), 2);
  return leaves.map((leaf, index) => [
    image,
    index + 1,
    leaf.box.x,
    leaf.box.y,
    leaf.box.width,
    leaf.box.height,
    leaf.leafPixels,
    leaf.lesionPixels,
    leaf.severityPercent,
    leaf.grade,
    leaf.diagnosis?.name,
    rounded(leaf.diagnosis?.confidence, 4),
    leaf.flags.join(';'),
    rounded(leaf.uncertainty, 2),
    leaf.lesions.length,
    mm2(leaf.leafPixels),
    mm2(leaf.lesionPixels),
    rounded(scale?.pixelsPerMm, 3),
    scale?.source,
    `sha256:${modelSha256.slice(0, 12)}`,
  ]);
}

export function lesionRows(image: string, { leaves, scale }: MeasuredPhoto): Cell[][] {
  return leaves.flatMap(({ lesions }, leaf) =>
    lesions.map(({ x, y, pixels, limitedByMargin, limitedByLesion }, lesion) => {
      const mm2 = areaInMm2(pixels, scale?.pixelsPerMm);
      return [
        image,
        leaf + 1,
        lesion + 1,
        x,
        y,
        pixels,
        rounded(equivalentDiameter(pixels), 1),
        rounded(mm2, 3),
        rounded(mm2 && equivalentDiameter(mm2), 2),
        limitedByMargin,
        limitedByLesion,
      ];
    }),
  );
}
