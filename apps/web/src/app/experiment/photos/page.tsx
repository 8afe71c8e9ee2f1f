'use client';

import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { counted } from '#grading';
import { graphql, useData } from '../../../api/client.ts';
import { ExperimentFrame } from '../../../experiment/frame.tsx';
import { WithdrawButton } from '../../../experiment/withdraw.tsx';
import { placeOf } from '../../../leaves/gallery.tsx';
import { Pager, Toggle } from '../../../ui/controls.tsx';
import { amount, words } from '../../../ui/format.ts';
import { Loaded } from '../../../ui/states.tsx';
import { href, useUrl } from '../../../ui/url.ts';
import { DropZone } from '../../../upload/drop-zone.tsx';
import { FileProblems } from '../../../upload/status.tsx';

const PAGE = 50;

const PhotosQuery = graphql(`
  query Photos($id: ID!, $withdrawn: Boolean!, $ids: [ID!], $first: Int!, $after: String) {
    experiment(id: $id) {
      images(withdrawn: $withdrawn, ids: $ids, first: $first, after: $after) {
        totalCount
        pageInfo { endCursor }
        nodes { id path state dpi leafCount pixelsPerMm replicates { block cultivar { name } inoculation { date isolate { name } } } }
      }
    }
  }
`);

const PoorQuery = graphql(
  `query Poor($id: ID!) { experiment(id: $id) { monitor { poorPhotos } } }`,
);

function PoorPhotos({ id }: { id: string }): ReactNode {
  const ids = useData(PoorQuery, { id }).data?.experiment?.monitor.poorPhotos;
  return ids && <PhotoTable id={id} withdrawn={false} ids={ids} />;
}

function PhotoTable({
  id,
  withdrawn,
  ids,
}: {
  id: string;
  withdrawn: boolean;
  ids?: string[];
}): ReactNode {
  const [cursors, setCursors] = useState<(string | null)[]>([]);
  const query = useData(PhotosQuery, { id, withdrawn, ids, first: PAGE, after: cursors.at(-1) });
  const images = query.data?.experiment?.images;
  const turn = (page: number) =>
    setCursors([...cursors, images?.pageInfo.endCursor ?? null].slice(0, page));
  return (
    <Loaded query={query}>
      {() =>
        images?.totalCount ? (
          <div className="scroll">
            <table className="unbroken">
              <thead>
                <tr>
                  <th>{counted(images.totalCount, 'photo')}</th>
                  <th>Taken as</th>
                  <th>State</th>
                  <th className="number">Day</th>
                  <th className="number">Leaves</th>
                  <th className="number">Scale</th>
                  <td />
                </tr>
              </thead>
              <tbody>
                {images.nodes.map((image) => (
                  <tr key={image.id}>
                    <th scope="row">
                      <Link prefetch={false} href={href('/photo/', { id: image.id })}>
                        {image.path}
                      </Link>
                    </th>
                    <td>
                      {image.replicates
                        .map(
                          (replicate) =>
                            `${replicate.cultivar.name} · ${placeOf({ replicate, dpi: null })}`,
                        )
                        .join('; ') || '–'}
                    </td>
                    <td>{words(image.state)}</td>
                    <td className="number">{image.dpi ?? '–'}</td>
                    <td className="number">{image.state === 'GRADED' ? image.leafCount : '–'}</td>
                    <td className="number">{amount(image.pixelsPerMm, 'px/mm')}</td>
                    <td className="number">
                      <WithdrawButton id={image.id} withdrawn={withdrawn} small />
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
            <Pager page={cursors.length} size={PAGE} total={images.totalCount} onChange={turn} />
          </div>
        ) : (
          <p className="muted">
            {ids
              ? 'No photo that could be read is poor.'
              : withdrawn
                ? 'No photo has been removed or replaced.'
                : 'Photos appear here as they arrive.'}
          </p>
        )
      }
    </Loaded>
  );
}

export default function PhotosPage(): ReactNode {
  const url = useUrl();
  const [withdrawn, poor] = [Boolean(url.text('removed')), Boolean(url.text('poor'))];
  return (
    <ExperimentFrame>
      {({ id, plan, editable }) => (
        <>
          {editable && !poor && <DropZone experimentId={id} planned={plan !== null} />}
          <FileProblems experimentId={id} open />
          <section className="card long">
            <div className="row spread">
              <h2>Photos</h2>
              <div className="row">
                <Toggle
                  label="Poor ones only"
                  checked={poor}
                  onChange={(on) => url.set({ poor: on, removed: null })}
                />
                <Toggle
                  label="Removed and replaced"
                  checked={withdrawn}
                  onChange={(removed) => url.set({ removed, poor: null })}
                />
              </div>
            </div>
            {poor ? (
              <PoorPhotos id={id} />
            ) : (
              <PhotoTable key={String(withdrawn)} id={id} withdrawn={withdrawn} />
            )}
          </section>
        </>
      )}
    </ExperimentFrame>
  );
}
