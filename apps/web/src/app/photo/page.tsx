'use client';

import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { counted } from '#grading';
import { graphql, type ResultOf, useChange, useData } from '../../api/client.ts';
import { WithdrawButton } from '../../experiment/withdraw.tsx';
import { type Leaf, LeafFields } from '../../leaves/fields.ts';
import { Gallery, placeOf } from '../../leaves/gallery.tsx';
import { PhotoEditor } from '../../leaves/photo-editor.tsx';
import { scaleText } from '../../leaves/scale.tsx';
import { ChangeFields, Changes } from '../../review/changes.tsx';
import { RulesFields, rulesOf } from '../../review/edits.ts';
import { Loaded, Missing, Problem, Title } from '../../ui/states.tsx';
import { href, useUrl } from '../../ui/url.ts';
import { PlaceFields, PlaceForm, PlaceImage } from '../../upload/placing.tsx';

const PhotoQuery = graphql(
  `query Photo($id: ID!) {
    image(id: $id) {
      ...PlaceFields
      path state message withdrawn replacedById placedBy width height takenAt takenBy pixelsPerMm scaleSource previewUrl originalUrl
      changes { ...ChangeFields }
      experiment { id name editable ...RulesFields }
    }
    observations(filter: { imageId: $id }, first: 1000) { nodes { ...LeafFields } }
  }`,
  [LeafFields, PlaceFields, ChangeFields, RulesFields],
);

type Photo = NonNullable<ResultOf<typeof PhotoQuery>['image']>;

const PLACED_BY = { LABEL: 'by its label', NAME: 'by its name', PERSON: 'by a person' };

function Replaced({ photo: { id, replacedById, experiment } }: { photo: Photo }): ReactNode {
  const swap = useChange(PlaceImage);
  if (!replacedById)
    return <p className="notice warning">This photo was removed: its leaves count nowhere.</p>;
  return (
    <>
      <p className="notice warning split">
        <span>
          A <Link href={href('/photo/', { id: replacedById })}>retake</Link> counts in place of this
          photo.
        </span>
        {experiment.editable && (
          <button type="button" onClick={() => swap.mutate({ id, relation: 'REPLACES' })}>
            Use this one instead
          </button>
        )}
      </p>
      <Problem error={swap.error} />
    </>
  );
}

function PhotoView({ photo, leaves }: { photo: Photo; leaves: Leaf[] }): ReactNode {
  const [moving, setMoving] = useState(false);
  const { experiment, width, height, replicates, placedBy, state } = photo;
  const expected = replicates.reduce((sum, { leavesExpected }) => sum + (leavesExpected ?? 0), 0);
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
      {photo.withdrawn && <Replaced photo={photo} />}
      <div className="inspect">
        {width && height && (
          <PhotoEditor
            photo={{ ...photo, width, height }}
            leaves={leaves}
            rules={rulesOf(experiment)}
            editable={experiment.editable && state === 'GRADED'}
          />
        )}
        <div className="stack">
          <section className="card">
            <dl className="facts">
              <dt>Shows</dt>
              <dd>
                {replicates.map((replicate) => (
                  <p key={replicate.id}>
                    {replicate.cultivar.name} · {placeOf({ replicate, dpi: photo.dpi })}
                  </p>
                ))}
                <span className="muted">
                  {placedBy ? `Placed ${PLACED_BY[placedBy]}` : 'Not placed yet'}
                  {photo.side && `; ${photo.side.toLowerCase()} side`}
                </span>
              </dd>
              <dt>Found</dt>
              <dd>
                {counted(leaves.length, 'leaf', 'leaves')}
                {expected > 0 && expected !== leaves.length && (
                  <>
                    {' '}
                    <span className="badge warning">{expected} planned</span>
                  </>
                )}
              </dd>
              <dt>Size</dt>
              <dd>{width ? `${width} × ${height} px` : 'Not known'}</dd>
              <dt>Taken</dt>
              <dd>
                {photo.takenAt?.replace('T', ' ') ?? 'Not recorded'}
                {photo.takenBy && `; sent by ${photo.takenBy}`}
              </dd>
              <dt>Scale</dt>
              <dd>{scaleText(photo)}</dd>
            </dl>
            {moving ? (
              <PlaceForm
                experimentId={experiment.id}
                photo={photo}
                onDone={() => setMoving(false)}
              />
            ) : (
              <div className="row no-print">
                {experiment.editable && state !== 'FAILED' && !photo.withdrawn && (
                  <button type="button" onClick={() => setMoving(true)}>
                    Change its place or day
                  </button>
                )}
                <a className="button" href={photo.originalUrl}>
                  Download the original
                </a>
                {experiment.editable && (
                  <WithdrawButton id={photo.id} withdrawn={photo.withdrawn} what=" the photo" />
                )}
              </div>
            )}
          </section>
          {photo.changes.length > 0 && (
            <section className="card">
              <h2>History</h2>
              <Changes changes={photo.changes} editable={experiment.editable} />
            </section>
          )}
        </div>
      </div>
      <Gallery leaves={leaves} limits={experiment.protocol.gradeLimits} />
    </>
  );
}

export default function PhotoPage(): ReactNode {
  const query = useData(
    PhotoQuery,
    { id: useUrl().text('id') ?? '0' },
    (data) => data?.image?.state === 'QUEUED' && 700,
  );
  return (
    <Loaded query={query}>
      {({ image, observations }) =>
        image ? (
          <PhotoView key={image.id} photo={image} leaves={observations.nodes} />
        ) : (
          <Missing what="photo" />
        )
      }
    </Loaded>
  );
}
