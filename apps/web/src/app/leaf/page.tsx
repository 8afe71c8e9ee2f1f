'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { counted } from '#grading';
import { graphql, type ResultOf, useData } from '../../api/client.ts';
import { LeafFields } from '../../leaves/fields.ts';
import { placeOf } from '../../leaves/gallery.tsx';
import { LayerToggles, LeafPicture, useLayers } from '../../leaves/layers.tsx';
import { Review } from '../../leaves/review.tsx';
import { scaleText } from '../../leaves/scale.tsx';
import { Toggle } from '../../ui/controls.tsx';
import { amount, words } from '../../ui/format.ts';
import { SeverityChip } from '../../ui/severity.tsx';
import { Loaded, Missing, Title } from '../../ui/states.tsx';
import { href, useUrl } from '../../ui/url.ts';

const LeafQuery = graphql(
  `query Leaf($id: ID!) {
    observation(id: $id) {
      ...LeafFields
      previousId nextId nextFlaggedId: nextId(flagged: true)
      experiment { id name protocol { gradeLimits } }
      image { id path pixelsPerMm scaleSource }
      detail: modelGrade {
        severityPercent uncertainty diagnosis confidence heatMapUrl leafPixels leafMm2
        model { sha256 }
        mask { large: pictureUrl(large: true) }
        lesions { x y pixels diameterPixels areaMm2 diameterMm limitedByMargin limitedByLesion }
      }
    }
  }`,
  [LeafFields],
);

type Observation = NonNullable<ResultOf<typeof LeafQuery>['observation']>;
type Lesions = NonNullable<NonNullable<Observation['detail']>['lesions']>;
const LESIONS_LISTED = 12;

function area(pixels: number | null, mm2: number | null): string {
  return mm2 === null ? `${pixels?.toLocaleString('en')} px` : amount(mm2, 'mm²');
}

function LesionTable({ lesions }: { lesions: Lesions }): ReactNode {
  return (
    <section className="card">
      <h2>
        {counted(lesions.length, 'lesion')}
        {lesions.length > LESIONS_LISTED && `; the ${LESIONS_LISTED} largest`}
      </h2>
      {lesions.length > 0 && (
        <table>
          <thead>
            <tr>
              <th>No.</th>
              <th className="number">Area</th>
              <th className="number">Diameter</th>
              <th>Limited by</th>
            </tr>
          </thead>
          <tbody>
            {lesions.slice(0, LESIONS_LISTED).map((lesion, index) => (
              <tr key={`${lesion.x},${lesion.y}`}>
                <td>{index + 1}</td>
                <td className="number">{area(lesion.pixels, lesion.areaMm2)}</td>
                <td className="number">
                  {lesion.diameterMm === null
                    ? amount(lesion.diameterPixels, 'px', 0)
                    : amount(lesion.diameterMm, 'mm')}
                </td>
                <td>
                  {[
                    lesion.limitedByMargin && 'the margin',
                    lesion.limitedByLesion && 'another lesion',
                  ]
                    .filter(Boolean)
                    .join(', ') || '–'}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}

function Picture({ leaf: { modelGrade, detail } }: { leaf: Observation }): ReactNode {
  const [url, layers] = [useUrl(), useLayers()];
  const mask = modelGrade?.mask;
  if (!mask || !detail) return null;
  const heat = Boolean(url.text('heat'));
  const lesions =
    layers.lesions && detail.lesions && detail.lesions.length > 1 ? detail.lesions : [];
  return (
    <section className="card">
      <div className="row no-print">
        <LayerToggles />
        {detail.heatMapUrl && (
          <Toggle
            label="Heat map of the diagnosis"
            checked={heat}
            onChange={(on) => url.set({ heat: on })}
          />
        )}
      </div>
      <LeafPicture mask={mask} layers={layers} url={detail.mask?.large} label="The leaf">
        {heat && detail.heatMapUrl && (
          <image href={detail.heatMapUrl} {...mask.window} preserveAspectRatio="none" />
        )}
        {lesions.slice(0, LESIONS_LISTED).map(({ x, y }, index) => (
          <text
            key={`${x},${y}`}
            className="marker"
            x={x}
            y={y}
            fontSize={Math.max(mask.window.width, mask.window.height) / 40}
            textAnchor="middle"
            dominantBaseline="central"
          >
            {index + 1}
          </text>
        ))}
      </LeafPicture>
      {heat && (
        <p className="muted">
          Grad-CAM: yellow and red mark what speaks most for “{words(detail.diagnosis ?? '')}”. It
          plays no part in severity.
        </p>
      )}
    </section>
  );
}

function LeafView({ leaf }: { leaf: Observation }): ReactNode {
  const { experiment, image, detail, currentGrade: grade } = leaf;
  const cultivar = leaf.replicate.cultivar.name;
  return (
    <>
      <Title>{`${cultivar}, leaf ${leaf.position}`}</Title>
      <header className="page-head">
        <p className="muted">
          <Link href={href('/experiment/', { id: experiment.id })}>{experiment.name}</Link> /{' '}
          <Link href={href('/experiment/leaves/', { id: experiment.id, cultivar })}>
            {cultivar}
          </Link>
        </p>
        <h1>
          {cultivar} · {placeOf(leaf)} · leaf {leaf.position}
        </h1>
      </header>
      <nav className="row no-print" aria-label="Other leaves">
        {Object.entries({
          Previous: leaf.previousId,
          Next: leaf.nextId,
          'Next flagged': leaf.nextFlaggedId,
        }).map(
          ([text, id]) =>
            id && (
              <Link key={text} className="button" href={href('/leaf/', { id })}>
                {text}
              </Link>
            ),
        )}
      </nav>
      <div className="inspect">
        <Picture leaf={leaf} />
        <div className="stack">
          <section className="card">
            <p className="headline row">
              {grade && (
                <SeverityChip
                  severity={grade.severityPercent}
                  limits={experiment.protocol.gradeLimits}
                />
              )}{' '}
              Grade {grade?.grade}
              {grade?.source === 'PERSON' && <span className="badge">Corrected by eye</span>}
            </p>
            {leaf.modelGrade?.flags.map(({ name, meaning }) => (
              <p key={name} className="notice warning">
                {meaning}
              </p>
            ))}
            {detail && image && (
              <dl className="facts">
                <dt>Model's severity</dt>
                <dd>
                  {amount(detail.severityPercent, '%')}, with {amount(detail.uncertainty, '%')} of
                  the leaf in doubt
                </dd>
                {detail.diagnosis && (
                  <>
                    <dt>Diagnosis</dt>
                    <dd>
                      {words(detail.diagnosis)},{' '}
                      {Math.min(99, Math.round(100 * (detail.confidence ?? 0)))}% sure
                    </dd>
                  </>
                )}
                <dt>Leaf area</dt>
                <dd>{area(detail.leafPixels, detail.leafMm2)}</dd>
                <dt>Scale</dt>
                <dd>{scaleText(image)}</dd>
                <dt>Photo</dt>
                <dd>
                  <Link href={href('/photo/', { id: image.id })}>{image.path}</Link>
                </dd>
                <dt>Model</dt>
                <dd>
                  <code>{detail.model?.sha256.slice(0, 12)}</code>
                </dd>
              </dl>
            )}
          </section>
          {detail?.lesions && <LesionTable lesions={detail.lesions} />}
          <Review key={leaf.id} leaf={leaf} />
        </div>
      </div>
    </>
  );
}

export default function LeafPage(): ReactNode {
  const query = useData(LeafQuery, { id: useUrl().text('id') ?? '0' });
  return (
    <Loaded query={query}>
      {({ observation }) =>
        observation ? <LeafView leaf={observation} /> : <Missing what="leaf" />
      }
    </Loaded>
  );
}
