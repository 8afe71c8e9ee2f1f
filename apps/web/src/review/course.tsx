import Image from 'next/image';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { graphql, useChange, useData } from '../api/client.ts';
import { seen, severityOf } from '../leaves/fields.ts';
import { amount } from '../ui/format.ts';
import { Problem } from '../ui/states.tsx';
import { href } from '../ui/url.ts';
import type { ReviewedLeaf } from './edits.ts';

const FellowsQuery = graphql(`
  query Fellows($filter: ObservationFilter!) {
    observations(filter: $filter, first: 1000) { nodes { id dpi position replicate { id } measuredGrade { mask { pictureUrl } } } }
  }
`);
const LinkLeaf = graphql(
  `mutation LinkLeaf($leaf: SeenLeaf!, $sameAs: ID!) { linkLeaf(leaf: $leaf, sameAs: $sameAs) { id } }`,
);

function Thumb({ url }: { url: string | undefined }): ReactNode {
  return url && <Image src={url} alt="" width={72} height={72} />;
}

/** The same leaf on each day. */
export function Course({ leaf }: { leaf: ReviewedLeaf }): ReactNode {
  return (
    leaf.course.length > 1 && (
      <ul className="thumbs" aria-label="This leaf on each day">
        {leaf.course.map((day) => (
          <li key={day.id}>
            <Link
              href={href('/leaf/', { id: day.id })}
              prefetch={false}
              aria-current={day.id === leaf.id || undefined}
            >
              <Thumb url={day.measuredGrade?.mask?.pictureUrl} />
              Day {day.dpi ?? '?'}: {amount(severityOf(day), '%', 0)}
            </Link>
          </li>
        ))}
      </ul>
    )
  );
}

function Candidates({
  leaf,
  experimentId,
  onDone,
}: {
  leaf: ReviewedLeaf;
  experimentId: string;
  onDone(): void;
}): ReactNode {
  const link = useChange(LinkLeaf);
  const filter = {
    experimentIds: [experimentId],
    cultivar: leaf.replicate.cultivar.name,
    replicate: leaf.replicate.block,
  };
  const all = useData(FellowsQuery, { filter }).data?.observations.nodes ?? [];
  const others = all.filter(
    ({ dpi, replicate }) => replicate.id === leaf.replicate.id && dpi !== leaf.dpi,
  );
  const apart = ({ dpi }: { dpi: number | null }) => Math.abs((dpi ?? 0) - (leaf.dpi ?? 0));
  const nearest = others.toSorted((a, b) => apart(a) - apart(b))[0]?.dpi;
  return (
    <>
      <p className="muted">
        {others.length
          ? `Which is it on day ${nearest}?`
          : 'Its replicate has no photo of another day.'}
      </p>
      <ul className="thumbs">
        {others
          .filter(({ dpi }) => dpi === nearest)
          .map(({ id, position, measuredGrade }) => (
            <li key={id}>
              <button
                type="button"
                onClick={() => link.mutate({ leaf: seen(leaf), sameAs: id }, { onSuccess: onDone })}
              >
                <Thumb url={measuredGrade?.mask?.pictureUrl} />
                Leaf {position}
              </button>
            </li>
          ))}
      </ul>
      <Problem error={link.error} />
    </>
  );
}

export function Relink(props: { leaf: ReviewedLeaf; experimentId: string }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details
      className="no-print"
      open={open}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>It is another leaf on the other days</summary>
      {open && <Candidates {...props} onDone={() => setOpen(false)} />}
    </details>
  );
}
