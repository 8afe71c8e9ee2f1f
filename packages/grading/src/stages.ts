import { severityPercent } from './severity.ts';

export const STAGES = ['initial', 'mid', 'severe', 'end'] as const;
export type Stage = (typeof STAGES)[number];

/** The two stages that each level names. Levels have no order: count them, and never average them. */
export const LEVELS: readonly (readonly [Stage, Stage])[] = [
  ['initial', 'initial'],
  ['mid', 'mid'],
  ['severe', 'severe'],
  ['end', 'end'],
  ['initial', 'mid'],
  ['initial', 'severe'],
  ['initial', 'end'],
  ['mid', 'severe'],
  ['mid', 'end'],
  ['severe', 'end'],
];

/** A disease that was looked for and not found has 0. One that was not measured has no entry. */
export type PixelsByDisease = Record<string, number>;

export interface DiseaseShare {
  disease: string;
  pixels: number;
  percent: number;
  /** Null where the leaf does not have the disease. */
  stage: Stage | null;
}

/** The stage of a disease that is present and covers this percent of the leaf. */
export function stageOf(percent: number): Stage {
  if (!(percent >= 0 && percent <= 100)) throw new RangeError(`${percent}% is outside 0 to 100`);
  return percent < 10 ? 'initial' : percent <= 25 ? 'mid' : percent <= 50 ? 'severe' : 'end';
}

export function diseaseShares(byDisease: PixelsByDisease, leafPixels: number): DiseaseShare[] {
  return Object.entries(byDisease).map(([disease, pixels]) => {
    const percent = severityPercent(pixels, leafPixels);
    return { disease, pixels, percent, stage: pixels ? stageOf(percent) : null };
  });
}

/** The level of a leaf's two largest diseases. Null where it has fewer than two. */
export function levelOf(byDisease: PixelsByDisease, leafPixels: number): number | null {
  const [larger, smaller] = diseaseShares(byDisease, leafPixels).sort(
    (a, b) => b.pixels - a.pixels,
  );
  if (!larger?.stage || !smaller?.stage) return null;
  return LEVELS.findIndex(([low, high]) => low === smaller.stage && high === larger.stage);
}

/** What tables call a disease's figures: `black_rot_percent`, `black_rot_stage`. */
export function diseaseColumn(disease: string, figure: 'percent' | 'stage'): string {
  return `${disease.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '_')}_${figure}`;
}
