'use client';

import { useMutation, useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { counted } from '#grading';
import { graphql, request, useData } from '../../../api/client.ts';
import { type Experiment, ExperimentFrame } from '../../../experiment/frame.tsx';
import { onForm, Pager, Search } from '../../../ui/controls.tsx';
import { Field } from '../../../ui/field.tsx';
import { Empty, Loaded, Problem } from '../../../ui/states.tsx';
import { usePage } from '../../../ui/use-page.ts';
import { PlaceImage } from '../../../upload/placing.tsx';
import { Waiting, WaitingFields } from '../../../upload/waiting.tsx';

const InboxQuery = graphql(
  `query Inbox($id: ID!) {
    experiment(id: $id) { images(state: INBOX, first: 5000) { nodes { ...WaitingFields } } }
  }`,
  [WaitingFields],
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
        label={`The ${ids.length} that need a day are of day`}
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
  const dayless = found.filter(({ asks }) => asks === 'DAY');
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
                {editable && dayless.length > 1 && (
                  <DayForAll ids={dayless.map((photo) => photo.id)} />
                )}
              </div>
            )}
            {shown.map((photo) => (
              <Waiting key={photo.id} experimentId={id} photo={photo} editable={editable} />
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
