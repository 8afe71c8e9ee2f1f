import Papa from 'papaparse';
import {
  areaInMm2,
  type Box,
  diseaseColumn,
  diseaseShares,
  equivalentDiameter,
  levelOf,
  middleOf,
  type Protocol,
  scaleAt,
} from '#grading';
import type { MeasuredLeaf, MeasuredPhoto } from '#inference';

type Cell = string | number | boolean | null | undefined;

export interface Table {
  file: string;
  columns: string[];
  rows(image: string, photo: MeasuredPhoto): Cell[][];
}

const LEAF_COLUMNS = [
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

const LESION_COLUMNS = [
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
  'disease',
];

function rounded(value: number | null | undefined, digits: number): number | null {
  return value == null ? null : Number(value.toFixed(digits));
}

/** A file named `=cmd.jpg` gets a leading apostrophe, so that a spreadsheet does not run it. */
export function csvLines(rows: Cell[][]): string {
  return rows.length ? `${Papa.unparse(rows, { newline: '\n', escapeFormulae: true })}\n` : '';
}

function leafRows(image: string, { leaves, scale, modelSha256 }: MeasuredPhoto): Cell[][] {
  const mm2 = (pixels: number, box: Box) =>
    rounded(areaInMm2(pixels, scaleAt(scale, middleOf(box))), 2);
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
    mm2(leaf.leafPixels, leaf.box),
    mm2(leaf.lesionPixels, leaf.box),
    rounded(scaleAt(scale, middleOf(leaf.box)), 3),
    scale?.source,
    `sha256:${modelSha256.slice(0, 12)}`,
  ]);
}

function lesionRows(image: string, { leaves, scale }: MeasuredPhoto): Cell[][] {
  return leaves.flatMap(({ lesions, box }, leaf) =>
    lesions.map(({ x, y, pixels, disease, limitedByMargin, limitedByLesion }, lesion) => {
      const mm2 = areaInMm2(pixels, scaleAt(scale, middleOf(box)));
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
        disease,
      ];
    }),
  );
}

/** A disease that the model does not measure is blank, not zero. */
function diseaseCells(leaf: MeasuredLeaf, diseases: string[], staged: boolean): Cell[] {
  const shares = diseaseShares(leaf.pixelsByDisease, leaf.leafPixels);
  const own = diseases.map((name) => shares.find(({ disease }) => disease === name));
  const stages = [
    ...own.map((share) => share?.stage),
    levelOf(leaf.pixelsByDisease, leaf.leafPixels),
  ];
  return [...own.map((share) => share?.percent), ...(staged ? stages : [])];
}

/** `measured` holds the diseases that the model names. */
export function tablesFor(protocol: Protocol, measured: string[]): Table[] {
  const staged = protocol.staged ?? false;
  const diseases = [...new Set([...(staged ? protocol.diseases : []), ...measured])];
  const percents = diseases.map((name) => diseaseColumn(name, 'percent'));
  const stages = [...diseases.map((name) => diseaseColumn(name, 'stage')), 'level'];
  return [
    {
      file: 'leaves.csv',
      columns: [...LEAF_COLUMNS, ...percents, ...(staged ? stages : [])],
      rows: (image, photo) =>
        leafRows(image, photo).map((row, index) => [
          ...row,
          ...diseaseCells(photo.leaves[index]!, diseases, staged),
        ]),
    },
    { file: 'lesions.csv', columns: LESION_COLUMNS, rows: lesionRows },
  ];
}
