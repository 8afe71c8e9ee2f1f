import type { ReactNode } from 'react';
import { LESION, LEVELS, lesionColour, UNNAMED } from '#grading';
import { amount, words } from '../ui/format.ts';

/** The colour of the disease at this place in an experiment's or a mask's list. */
export const diseaseColour = (place: number): string =>
  `rgb(${lesionColour(LESION + place).join(' ')})`;

export const diseaseName = (disease: string): string =>
  disease === UNNAMED ? 'Unnamed lesion' : words(disease);

export const levelText = (level: number): string => LEVELS[level]?.join(' + ') ?? '';

export function Swatch({ place }: { place: number }): ReactNode {
  return <span className="swatch" style={{ background: diseaseColour(place) }} />;
}

interface SharesProps {
  shares: { disease: string; percent: number; stage: string | null }[];
  level: number | null;
  /** The mask's diseases, whose order gives the colours. */
  order: string[];
}

/** The diseases that one leaf has. */
export function Shares({ shares, level, order }: SharesProps): ReactNode {
  const present = shares.filter(({ stage }) => stage).sort((a, b) => b.percent - a.percent);
  return (
    present.length > 0 && (
      <ul className="list" aria-label="Diseases">
        {present.map(({ disease, percent, stage }) => (
          <li key={disease}>
            <Swatch place={order.indexOf(disease)} /> <strong>{diseaseName(disease)}</strong>{' '}
            {amount(percent, '%')}, {stage?.toLowerCase()} stage
          </li>
        ))}
        {level !== null && (
          <li className="muted">
            Level {level}: {levelText(level)}
          </li>
        )}
      </ul>
    )
  );
}
