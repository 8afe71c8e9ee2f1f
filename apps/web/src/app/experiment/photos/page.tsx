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
  query Photos($id: ID!, $withdrawn: Boolean!, $first: Int!, $after: String) {
    experiment(id: $id) {
      images(withdrawn: $withdrawn, first: $first, after: $after) {
        totalCount
        pageInfo { endCursor }
        nodes { id path state dpi leafCount pixelsPerMm replicates { block cultivar { name } inoculation { date isolate { name } } } }
      }
    }
  }
`);

function PhotoTable({ id, withdrawn }: { id: string; withdrawn: boolean }): ReactNode {
  const [cursors, setCursors] = useState<(string | null)[]>([]);
  const query = useData(PhotosQuery, { id, withdrawn, first: PAGE, after: cursors.at(-1) });
  const images = query.data?.experiment?.images;
  const turn = (page: number) =>
    setCursors([...cursors, images?.pageInfo.endCursor ?? null].slice(0, page));
  return (
    <Loaded query={query}>
      {() =>
        images?.totalCount ? (
          <div className="scroll">
            <table>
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
            {withdrawn ? 'No photo has been removed.' : 'Photos appear here as they arrive.'}
          </p>
        )
      }
    </Loaded>
  );
}

export default function PhotosPage(): ReactNode {
  const url = useUrl();
  const withdrawn = Boolean(url.text('removed'));
  return (
    <ExperimentFrame>
      {({ id }) => (
        <>
          <DropZone experimentId={id} />
          <FileProblems experimentId={id} open />
          <section className="card long">
            <div className="row spread">
              <h2>Photos</h2>
              <Toggle
                label="Show removed photos"
                checked={withdrawn}
                onChange={(removed) => url.set({ removed })}
              />
            </div>
            <PhotoTable key={String(withdrawn)} id={id} withdrawn={withdrawn} />
          </section>
        </>
      )}
    </ExperimentFrame>
  );
}
