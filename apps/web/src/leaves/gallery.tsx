import Link from 'next/link';
import type { ReactNode } from 'react';
import { words } from '../ui/format.ts';
import { SeverityChip } from '../ui/severity.tsx';
import { href } from '../ui/url.ts';
import type { Leaf } from './fields.ts';
import { LeafPicture, useLayers } from './layers.tsx';

export function placeOf({ replicate, dpi }: Pick<Leaf, 'replicate' | 'dpi'>): string {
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
  const { currentGrade: grade, modelGrade, exclusion } = leaf;
  const { name } = leaf.replicate.cultivar;
  return (
    <Link
      href={href('/leaf/', { id: leaf.id })}
      prefetch={false}
      className={`leaf-card${exclusion ? ' excluded' : ''}`}
    >
      {modelGrade?.mask && (
        <LeafPicture mask={modelGrade.mask} layers={layers} label={`A leaf of ${name}`} />
      )}
      <span className="leaf-caption">
        <span className="row spread">
          <strong>{name}</strong>
          {grade && <SeverityChip severity={grade.severityPercent} limits={limits} />}
        </span>
        {!compact && <span className="muted">{placeOf(leaf)}</span>}
        {!compact && (
          <span className="row">
            {exclusion && <span className="badge">Excluded</span>}
            {grade?.source === 'PERSON' && <span className="badge">Corrected</span>}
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
