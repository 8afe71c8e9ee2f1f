'use client';

import Link from 'next/link';
import { type PointerEvent, type ReactNode, useState } from 'react';
import { counted } from '#grading';
import { graphql, type ResultOf, useData } from '../../api/client.ts';
import { WithdrawButton } from '../../experiment/withdraw.tsx';
import { type Leaf, LeafFields } from '../../leaves/fields.ts';
import { Gallery } from '../../leaves/gallery.tsx';
import { LayerToggles, MaskLayers, useLayers } from '../../leaves/layers.tsx';
import { ScaleForm, scaleText } from '../../leaves/scale.tsx';
import { Loaded, Missing, Title } from '../../ui/states.tsx';
import { href, useUrl } from '../../ui/url.ts';

const PhotoQuery = graphql(
  `query Photo($id: ID!) {
    image(id: $id) {
      id path message withdrawn width height takenAt pixelsPerMm scaleSource previewUrl originalUrl
      experiment { id name protocol { gradeLimits } }
    }
    observations(filter: { imageId: $id }, first: 1000) { nodes { ...LeafFields } }
  }`,
  [LeafFields],
);

type Photo = NonNullable<ResultOf<typeof PhotoQuery>['image']>;
const NO_LINE = { x1: 0, y1: 0, x2: 0, y2: 0 };

function pointOf(event: PointerEvent<SVGSVGElement>): DOMPoint {
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(
    event.currentTarget.getScreenCTM()?.inverse(),
  );
}

function PhotoView({ photo, leaves }: { photo: Photo; leaves: Leaf[] }): ReactNode {
  const layers = useLayers();
  const [line, setLine] = useState<typeof NO_LINE | null>(null);
  const { experiment, width, height } = photo;
  const begin = (event: PointerEvent<SVGSVGElement>) => {
    const { x, y } = pointOf(event);
    if (line) setLine({ x1: x, y1: y, x2: x, y2: y });
  };
  const extend = (event: PointerEvent<SVGSVGElement>) => {
    if (!line || !event.buttons) return;
    const { x, y } = pointOf(event);
    setLine({ ...line, x2: x, y2: y });
  };
  return (
    <>
      <Title>{photo.path}</Title>
      <header className="page-head">
        <p className="muted">
          <Link href={href('/experiment/', { id: experiment.id })}>{experiment.name}</Link> /{' '}
          <Link href={href('/experiment/photos/', { id: experiment.id })}>Photos</Link>
        </p>
        <h1>{photo.path}</h1>
      </header>
      {photo.message && <p className="notice warning">{photo.message}</p>}
      {photo.withdrawn && (
        <p className="notice warning">This photo was removed: its leaves count nowhere.</p>
      )}
      <div className="inspect">
        {width && height && (
          <section className="card">
            <div className="row no-print">
              <LayerToggles />
            </div>
            <svg
              className={`photo${line ? ' measuring' : ''}`}
              viewBox={`0 0 ${width} ${height}`}
              role="img"
              aria-label="The photo"
              onPointerDown={begin}
              onPointerMove={extend}
            >
              <image
                href={photo.previewUrl}
                width={width}
                height={height}
                preserveAspectRatio="none"
              />
              {leaves.map(({ id, position, modelGrade }) => {
                const mask = modelGrade?.mask;
                const size = Math.min(width / 36, (mask?.window.height ?? 0) / 2);
                return (
                  mask && (
                    <g key={id}>
                      <MaskLayers mask={mask} layers={layers} />
                      {layers.outlines && (
                        <text
                          className="marker"
                          x={mask.window.x}
                          y={mask.window.y + size}
                          fontSize={size}
                        >
                          {position}
                        </text>
                      )}
                    </g>
                  )
                );
              })}
              {line && <line className="ruler" {...line} />}
            </svg>
          </section>
        )}
        <section className="card">
          <dl className="facts">
            <dt>Found</dt>
            <dd>{counted(leaves.length, 'leaf', 'leaves')}</dd>
            <dt>Size</dt>
            <dd>{width ? `${width} × ${height} px` : 'Not known'}</dd>
            <dt>Taken</dt>
            <dd>{photo.takenAt?.replace('T', ' ') ?? 'Not recorded'}</dd>
            <dt>Scale</dt>
            <dd>{scaleText(photo)}</dd>
          </dl>
          {line ? (
            <ScaleForm
              id={photo.id}
              pixels={Math.hypot(line.x2 - line.x1, line.y2 - line.y1)}
              onDone={() => setLine(null)}
            />
          ) : (
            <div className="row no-print">
              {width && (
                <button type="button" onClick={() => setLine(NO_LINE)}>
                  Set the scale from a ruler
                </button>
              )}
              <a className="button" href={photo.originalUrl}>
                Download the original
              </a>
              <WithdrawButton id={photo.id} withdrawn={photo.withdrawn} />
            </div>
          )}
        </section>
      </div>
      <Gallery leaves={leaves} limits={experiment.protocol.gradeLimits} />
    </>
  );
}

export default function PhotoPage(): ReactNode {
  const query = useData(PhotoQuery, { id: useUrl().text('id') ?? '0' });
  return (
    <Loaded query={query}>
      {({ image, observations }) =>
        image ? <PhotoView photo={image} leaves={observations.nodes} /> : <Missing what="photo" />
      }
    </Loaded>
  );
}
