'use client';

import { useMutation, useQueryClient } from '@tanstack/react-query';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { counted } from '#grading';
import { graphql, type ResultOf, useData } from '../../api/client.ts';
import { diseaseName, Shares } from '../../leaves/diseases.tsx';
import { largePicture } from '../../leaves/fields.ts';
import { LeafScore, placeOf } from '../../leaves/gallery.tsx';
import { LayerToggles, LeafPicture, useLayers } from '../../leaves/layers.tsx';
import { scaleText } from '../../leaves/scale.tsx';
import { ChangeFields, Changes } from '../../review/changes.tsx';
import { Course, Relink } from '../../review/course.tsx';
import { type Edited, ReviewFields, RulesFields, rulesOf } from '../../review/edits.ts';
import { PaintLeaf } from '../../review/paint-leaf.tsx';
import { ReviewTools } from '../../review/tools.tsx';
import { Toggle } from '../../ui/controls.tsx';
import { amount, words } from '../../ui/format.ts';
import { Loaded, Missing, Problem, Title } from '../../ui/states.tsx';
import { href, useUrl } from '../../ui/url.ts';

const LeafQuery = graphql(
  `query Leaf($id: ID!) {
    observation(id: $id) {
      ...ReviewFields
      removed previousId nextId nextFlaggedId
      changes { ...ChangeFields }
      experiment { id name editable ...RulesFields }
      image { id path pixelsPerMm scaleSource }
      byModel: modelGrade { severityPercent uncertainty diagnosis confidence heatMapUrl model { sha256 } mask { window { x y width height } } }
      detail: measuredGrade {
        leafPixels leafMm2
        lesions { x y disease pixels diameterPixels areaMm2 diameterMm limitedByMargin limitedByLesion }
      }
    }
  }`,
  [ReviewFields, ChangeFields, RulesFields],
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
                <td>
                  {index + 1}
                  {lesion.disease && ` · ${diseaseName(lesion.disease)}`}
                </td>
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

function Picture({ leaf: { measuredGrade, detail, byModel } }: { leaf: Observation }): ReactNode {
  const [url, layers] = [useUrl(), useLayers()];
  const mask = measuredGrade?.mask;
  if (!mask || !detail) return null;
  const heat = Boolean(url.text('heat'));
  const lesions =
    layers.lesions && detail.lesions && detail.lesions.length > 1 ? detail.lesions : [];
  return (
    <section className="card">
      <div className="row no-print">
        <LayerToggles />
        {byModel?.heatMapUrl && (
          <Toggle
            label="Heat map of the diagnosis"
            checked={heat}
            onChange={(on) => url.set({ heat: on })}
          />
        )}
      </div>
      <LeafPicture mask={mask} layers={layers} url={largePicture(mask)} label="The leaf">
        {heat && byModel?.heatMapUrl && (
          <image href={byModel.heatMapUrl} {...byModel.mask?.window} preserveAspectRatio="none" />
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
          Grad-CAM: yellow and red mark what speaks most for “{words(byModel?.diagnosis ?? '')}”. It
          plays no part in severity.
        </p>
      )}
    </section>
  );
}

function Facts({ leaf: { byModel, detail, image } }: { leaf: Observation }): ReactNode {
  if (!detail || !image) return null;
  return (
    <dl className="facts">
      {byModel && (
        <>
          <dt>Model's severity</dt>
          <dd>
            {amount(byModel.severityPercent, '%')}, with {amount(byModel.uncertainty, '%')} of the
            leaf in doubt (<code>{byModel.model?.sha256.slice(0, 12)}</code>)
          </dd>
        </>
      )}
      {byModel?.diagnosis && (
        <>
          <dt>Diagnosis</dt>
          <dd>
            {words(byModel.diagnosis)}, {Math.min(99, Math.round(100 * (byModel.confidence ?? 0)))}%
            sure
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
    </dl>
  );
}

function LeafView({ leaf }: { leaf: Observation }): ReactNode {
  const { experiment, detail } = leaf;
  const queries = useQueryClient();
  const [painting, setPainting] = useState(false);
  const edit = useMutation({
    mutationFn: (send: () => Promise<Edited>) => send(),
    onSettled: () => queries.invalidateQueries(),
  });
  const number = leaf.position === null ? '' : `leaf ${leaf.position}`;
  const cultivar = leaf.replicate.cultivar.name;
  return (
    <>
      <Title>{`${cultivar} ${number}`}</Title>
      <header className="page-head">
        <p className="muted">
          <Link href={href('/experiment/', { id: experiment.id })}>{experiment.name}</Link> /{' '}
          <Link href={href('/experiment/leaves/', { id: experiment.id, cultivar })}>
            {cultivar}
          </Link>
        </p>
        <h1>{[cultivar, placeOf(leaf), number].filter(Boolean).join(' · ')}</h1>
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
      <Problem error={edit.error} />
      {leaf.removed && (
        <p className="notice warning">
          This was removed, and counts nowhere. Revert that below to bring it back.
        </p>
      )}
      <div className="inspect">
        <div className="stack">
          {painting ? (
            <PaintLeaf
              leaf={leaf}
              rules={rulesOf(experiment)}
              onCancel={() => setPainting(false)}
              onSaved={() => {
                setPainting(false);
                queries.invalidateQueries();
              }}
            />
          ) : (
            <Picture leaf={leaf} />
          )}
          {detail?.lesions && <LesionTable lesions={detail.lesions} />}
        </div>
        <div className="stack">
          <section className="card">
            <LeafScore leaf={leaf} limits={experiment.protocol.gradeLimits} />
            {leaf.modelGrade?.flags.map(({ name, meaning }) => (
              <p key={name} className="notice warning">
                {meaning}
              </p>
            ))}
            <Shares
              shares={leaf.diseases}
              level={leaf.level}
              order={leaf.measuredGrade?.mask?.diseases ?? []}
            />
            <Facts leaf={leaf} />
            <Course leaf={leaf} />
            {experiment.editable && detail && <Relink leaf={leaf} experimentId={experiment.id} />}
          </section>
          {experiment.editable && !leaf.removed && !painting && (
            <ReviewTools
              key={leaf.version}
              leaf={leaf}
              rules={rulesOf(experiment)}
              send={(send) => edit.isPending || edit.mutate(send)}
              onPaint={() => setPainting(true)}
            />
          )}
          {leaf.changes.length > 0 && (
            <section className="card">
              <h2>History</h2>
              <Changes changes={leaf.changes} editable={experiment.editable} />
            </section>
          )}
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
        observation ? <LeafView key={observation.id} leaf={observation} /> : <Missing what="leaf" />
      }
    </Loaded>
  );
}
