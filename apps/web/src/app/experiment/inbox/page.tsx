'use client';

import { useMutation, useQueryClient } from '@tanstack/react-query';
import Image from 'next/image';
import type { ReactNode } from 'react';
import { counted } from '#grading';
import { graphql, request, useData } from '../../../api/client.ts';
import { type Experiment, ExperimentFrame } from '../../../experiment/frame.tsx';
import { WithdrawButton } from '../../../experiment/withdraw.tsx';
import { onForm, Pager, Search } from '../../../ui/controls.tsx';
import { Field } from '../../../ui/field.tsx';
import { Empty, Loaded, Problem } from '../../../ui/states.tsx';
import { usePage } from '../../../ui/use-page.ts';
import { PlaceFields, PlaceForm, PlaceImage } from '../../../upload/placing.tsx';

const InboxQuery = graphql(
  `query Inbox($id: ID!) {
    experiment(id: $id) { images(state: INBOX, first: 5000) { nodes { ...PlaceFields path message takenAt labelCodes previewUrl } } }
  }`,
  [PlaceFields],
);

/** A camera with a wrong clock sends a whole day's photos here. */
function DayForAll({ ids }: { ids: string[] }): ReactNode {
  const queries = useQueryClient();
  const setDay = useMutation({
    async mutationFn(dpi: number) {
      let left = 0;
      for (const id of ids) await request(PlaceImage, { id, dpi }).catch(() => left++);
      if (left) throw new Error(`${counted(left, 'photo needs', 'photos need')} more than a day.`);
    },
    onSettled: () => queries.invalidateQueries(),
  });
  return (
    <form className="toolbar" onSubmit={onForm((field) => setDay.mutate(Number(field('dpi'))))}>
      <Field
        label={`All ${ids.length} are of day`}
        name="dpi"
        type="number"
        min={0}
        max={365}
        required
      />
      <button type="submit" disabled={setDay.isPending}>
        Set the day
      </button>
      <Problem error={setDay.error} />
    </form>
  );
}

function Inbox({ experiment: { id, editable } }: { experiment: Experiment }): ReactNode {
  const query = useData(InboxQuery, { id });
  const all = query.data?.experiment?.images.nodes ?? [];
  const { shown, found, pager, search } = usePage(
    all,
    ({ path, message }) => `${path} ${message}`,
    10,
  );
  return (
    <Loaded query={query}>
      {() =>
        all.length === 0 ? (
          <Empty title="The inbox is empty">
            A photo waits here when its replicate or day is unknown, or the clues disagree. Nothing
            is guessed.
          </Empty>
        ) : (
          <>
            <p className="headline">
              {counted(all.length, 'photo waits', 'photos wait')} for you. Until placed,{' '}
              {all.length === 1 ? 'it counts' : 'they count'} nowhere.
            </p>
            {all.length > 1 && (
              <div className="toolbar spread">
                <Search label="Find by name or reason" {...search} />
                {editable && found.length > 1 && <DayForAll ids={found.map((photo) => photo.id)} />}
              </div>
            )}
            {shown.map((photo) => (
              <article key={photo.id} className="card waiting" aria-label={photo.path}>
                <a href={photo.previewUrl} target="_blank" rel="noreferrer">
                  <Image
                    src={photo.previewUrl}
                    alt={`${photo.path}, full size`}
                    width={400}
                    height={300}
                  />
                </a>
                <div className="stack snug">
                  <div className="split">
                    <h2>{photo.path}</h2>
                    {editable && <WithdrawButton id={photo.id} withdrawn={false} small />}
                  </div>
                  <p className="notice warning">{photo.message}</p>
                  <p className="muted">
                    {photo.takenAt ? `Taken ${photo.takenAt.replace('T', ' ')}` : 'No capture time'}{' '}
                    ·{' '}
                    {photo.labelCodes.length ? `label ${photo.labelCodes.join(', ')}` : 'no label'}.
                    Fill in only what is missing or wrong.
                  </p>
                  {editable && <PlaceForm experimentId={id} photo={photo} />}
                </div>
              </article>
            ))}
            <Pager {...pager} />
          </>
        )
      }
    </Loaded>
  );
}

export default function InboxPage(): ReactNode {
  return <ExperimentFrame>{(experiment) => <Inbox experiment={experiment} />}</ExperimentFrame>;
}
