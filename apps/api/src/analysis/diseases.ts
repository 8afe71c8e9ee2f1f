import { LEVELS, levelOf, type PixelsByDisease, STAGES, severityPercent, stageOf } from '#grading';
import { groupBy, mean, sum } from '#statistics';
import type { Reading } from './ledger.ts';

/** Percent of the leaf, by disease. One that was not measured has no entry. */
export type Shares = Record<string, number>;

/**
 * Where a person has typed a severity, or thrown the leaf out, the diseases divide that as they divide
 * the mask. A mask with no lesion cannot say how.
 */
export function sharesOf({
  pixelsByDisease,
  leafPixels,
  severity,
}: Pick<Reading, 'pixelsByDisease' | 'leafPixels' | 'severity'>): Shares {
  const measured = Object.entries(pixelsByDisease ?? {});
  const total = sum(measured.map(([, pixels]) => pixels));
  if (severity === null || !leafPixels || (total === 0 && severity > 0)) return {};
  const whole =
    severity === severityPercent(total, leafPixels) ? leafPixels : (100 * total) / severity;
  return Object.fromEntries(
    measured.map(([disease, pixels]) => [disease, severityPercent(pixels, whole)]),
  );
}

export const levelOfShares = (shares: Shares): number | null =>
  levelOf(shares as PixelsByDisease, 100);

export interface DiseaseSummary {
  disease: string;
  meanPercent: number | null;
  leaves: number;
  stageCounts: number[];
}

interface SharedLeaf {
  /** Names its replicate. */
  unit: string;
  shares?: Shares;
}

export function diseaseSummaries(diseases: string[], leaves: SharedLeaf[]): DiseaseSummary[] {
  return diseases.map((disease) => {
    const measured = leaves.flatMap(({ unit, shares }) =>
      shares?.[disease] === undefined ? [] : { unit, percent: shares[disease] },
    );
    const means = [...groupBy(measured, ({ unit }) => unit).values()].map((own) =>
      mean(own.map(({ percent }) => percent)),
    );
    const stages = measured.flatMap(({ percent }) => (percent > 0 ? stageOf(percent) : []));
    return {
      disease,
      meanPercent: means.length ? mean(means) : null,
      leaves: measured.length,
      stageCounts: STAGES.map((stage) => stages.filter((own) => own === stage).length),
    };
  });
}

export function levelCounts(leaves: SharedLeaf[]): number[] {
  const levels = leaves.map(({ shares }) => levelOfShares(shares ?? {}));
  return LEVELS.map((_, level) => levels.filter((own) => own === level).length);
}
