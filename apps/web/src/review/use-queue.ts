import { useQueryClient } from '@tanstack/react-query';
import pLimit from 'p-limit';
import { useEffect, useState } from 'react';
import { graphql, request } from '../api/client.ts';
import { largePicture } from '../leaves/fields.ts';
import { type Edited, Revert, type ReviewedLeaf, ReviewFields, type Send } from './edits.ts';

const QueueQuery = graphql(
  `query Queue($id: ID!, $first: Int!) {
    experiment(id: $id) { monitor { reviewQueue(first: $first) { nodes { reasons observation { ...ReviewFields } } } } }
  }`,
  [ReviewFields],
);
const AgainQuery = graphql(`query Again($id: ID!) { observation(id: $id) { ...ReviewFields } }`, [
  ReviewFields,
]);

interface Waiting {
  reasons: string[];
  observation: ReviewedLeaf;
}

export interface Queue {
  /** Undefined while the first leaves load, and null when there are no more. */
  current: Waiting | null | undefined;
  error: Error | null;
  send: Send;
  skip(): void;
  undo: (() => void) | undefined;
}

const AHEAD = 24;
const PICTURES_AHEAD = 5;

/** Leaves and their pictures are fetched ahead, and edits are sent behind, so that no key waits. */
export function useQueue(id: string): Queue {
  const queries = useQueryClient();
  const [inTurn] = useState(() => pLimit(1));
  const [waiting, setWaiting] = useState<Waiting[]>([]);
  const [met] = useState(() => ({ ids: new Set<string>(), skipped: 0 }));
  const [supply, setSupply] = useState<'more' | 'loading' | 'ended'>('more');
  const [done, setDone] = useState<{ leaf: Waiting; edit: Promise<Edited | null> }[]>([]);
  const [error, setError] = useState<Error | null>(null);

  useEffect(() => {
    if (supply !== 'more' || waiting.length > AHEAD / 2) return;
    setSupply('loading');
    inTurn(() => request(QueueQuery, { id, first: met.skipped + 2 * AHEAD })).then(
      ({ experiment }) => {
        const fresh =
          experiment?.monitor.reviewQueue.nodes.filter(
            ({ observation }) => !met.ids.has(observation.id),
          ) ?? [];
        for (const { observation } of fresh) met.ids.add(observation.id);
        setWaiting((earlier) => [...earlier, ...fresh]);
        setSupply(fresh.length ? 'more' : 'ended');
      },
      (failure) => setError(failure),
    );
  }, [supply, waiting.length, id, inTurn, met]);

  useEffect(() => {
    for (const { observation } of waiting.slice(1, PICTURES_AHEAD)) {
      const mask = observation.measuredGrade?.mask;
      if (mask) new Image().src = largePicture(mask);
    }
    const busy = () => inTurn.activeCount + inTurn.pendingCount > 0;
    const warn = (event: Event) => busy() && event.preventDefault();
    addEventListener('beforeunload', warn);
    return () => removeEventListener('beforeunload', warn);
  }, [waiting, inTurn]);

  const [current] = waiting;
  const refresh = () => {
    if (inTurn.pendingCount === 0) queries.invalidateQueries();
  };
  async function showAgain({ reasons, observation: { id } }: Waiting): Promise<void> {
    const { observation } = await request(AgainQuery, { id });
    if (observation) setWaiting((rest) => [{ reasons, observation }, ...rest]);
  }
  const previous = done.at(-1);
  return {
    current: current ?? (supply === 'ended' ? null : undefined),
    error,
    send(act) {
      if (!current) return;
      setError(null);
      setWaiting(waiting.slice(1));
      // A leaf whose edit was refused comes back as it now is, but not under the reviewer's next key.
      const edit = inTurn(act).catch((failure: Error) => {
        setError(failure);
        met.ids.delete(current.observation.id);
        setSupply((state) => (state === 'ended' ? 'more' : state));
        return null;
      });
      edit.then(refresh);
      setDone([...done, { leaf: current, edit }]);
    },
    skip() {
      met.skipped++;
      setWaiting(waiting.slice(1));
    },
    undo:
      previous &&
      (async () => {
        setDone(done.slice(0, -1));
        try {
          const change = (await previous.edit)?.leaf.changes[0];
          if (change) await request(Revert, change);
          await showAgain(previous.leaf);
          refresh();
        } catch (failure) {
          setError(failure as Error);
        }
      }),
  };
}
