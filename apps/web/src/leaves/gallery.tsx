import Link from 'next/link';
import type { ReactNode } from 'react';
import { gradeOf } from '#grading';
import { amount, words } from '../ui/format.ts';
import { SeverityChip } from '../ui/severity.tsx';
import { href } from '../ui/url.ts';
import { type Leaf, severityOf } from './fields.ts';
import { LeafPicture, useLayers } from './layers.tsx';

export function placeOf({
  replicate,
  dpi,
}: {
  replicate: Omit<Leaf['replicate'], 'id'>;
  dpi: number | null;
}): string {
  return [
    `Rep ${replicate.block}`,
    dpi !== null && `day ${dpi}`,
    inoculationName(replicate.inoculation),
  ]
    .filter(Boolean)
    .join(' · ');
}

export function inoculationName({ isolate, date }: Leaf['replicate']['inoculation']): string {
  return [isolate?.name, date].filter(Boolean).join(' · ');
}

/** A score by eye may be only a grade or a diameter. */
function Severity({ leaf, limits }: { leaf: Leaf; limits: readonly number[] }): ReactNode {
  const [severity, grade] = [severityOf(leaf), leaf.currentGrade];
  if (severity !== null) return <SeverityChip severity={severity} limits={limits} />;
  return (
    <span className="badge">
      {grade?.grade == null ? amount(grade?.lesionDiameterMm, 'mm') : `Grade ${grade.grade}`}
    </span>
  );
}

function Status({
  leaf: { exclusion, thrownOut, currentGrade, measuredGrade, reviewedBy },
}: {
  leaf: Leaf;
}): ReactNode {
  const corrected = currentGrade?.source === 'PERSON' && (measuredGrade ? 'Corrected' : 'By eye');
  const status =
    (exclusion && 'Excluded') ||
    (thrownOut && 'Thrown out') ||
    corrected ||
    (reviewedBy && 'Accepted');
  return status && <span className="badge">{status}</span>;
}

export function LeafScore({ leaf, limits }: { leaf: Leaf; limits: readonly number[] }): ReactNode {
  const severity = severityOf(leaf);
  return (
    <p className="headline row">
      <Severity leaf={leaf} limits={limits} />{' '}
      {severity !== null && `Grade ${gradeOf(severity, limits)}`}
      <Status leaf={leaf} />
    </p>
  );
}

function LeafCard({
  leaf,
  limits,
  compact,
}: {
  leaf: Leaf;
  limits: readonly number[];
  compact?: boolean;
}): ReactNode {
  const layers = useLayers();
  const { measuredGrade, modelGrade, exclusion } = leaf;
  const { name } = leaf.replicate.cultivar;
  return (
    <Link
      href={href('/leaf/', { id: leaf.id })}
      prefetch={false}
      className={`leaf-card${exclusion ? ' excluded' : ''}`}
    >
      {measuredGrade?.mask && (
        <LeafPicture mask={measuredGrade.mask} layers={layers} label={`A leaf of ${name}`} />
      )}
      <span className="leaf-caption">
        <span className="row spread">
          <strong>{name}</strong>
          <Severity leaf={leaf} limits={limits} />
        </span>
        {!compact && <span className="muted">{placeOf(leaf)}</span>}
        {!compact && (
          <span className="row">
            <Status leaf={leaf} />
            {modelGrade?.flags.map((flag) => (
              <span key={flag.name} className="badge warning" title={flag.meaning}>
                {words(flag.name)}
              </span>
            ))}
          </span>
        )}
      </span>
    </Link>
  );
}

export function Gallery({
  leaves,
  ...card
}: {
  leaves: Leaf[];
  limits: readonly number[];
  compact?: boolean;
}): ReactNode {
  return (
    <ul className={`gallery${card.compact ? ' compact' : ''}`}>
      {leaves.map((leaf) => (
        <li key={leaf.id}>
          <LeafCard leaf={leaf} {...card} />
        </li>
      ))}
    </ul>
  );
}
