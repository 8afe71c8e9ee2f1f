'use client';

import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { counted } from '#grading';
import { graphql, useData } from '../../../api/client.ts';
import { type Experiment, ExperimentFrame } from '../../../experiment/frame.tsx';
import { Shares } from '../../../leaves/diseases.tsx';
import { largePicture } from '../../../leaves/fields.ts';
import { LeafScore, placeOf } from '../../../leaves/gallery.tsx';
import { LayerToggles, LeafPicture, useLayers } from '../../../leaves/layers.tsx';
import { Course } from '../../../review/course.tsx';
import { type ReviewedLeaf, type Rules, rulesOf } from '../../../review/edits.ts';
import { PaintLeaf } from '../../../review/paint-leaf.tsx';
import { ReviewTools } from '../../../review/tools.tsx';
import { type Queue, useQueue } from '../../../review/use-queue.ts';
import { Toggle } from '../../../ui/controls.tsx';
import { useKeys } from '../../../ui/keys.ts';
import { Empty, Problem } from '../../../ui/states.tsx';
import { href, useUrl } from '../../../ui/url.ts';

const CountsQuery = graphql(
  `query ReviewCounts($id: ID!) { experiment(id: $id) { monitor { leaves reviewed toReview } } }`,
);

function Current({
  leaf,
  reasons,
  rules,
  queue,
}: {
  leaf: ReviewedLeaf;
  reasons: string[];
  rules: Rules;
  queue: Queue;
}): ReactNode {
  const [painting, setPainting] = useState(false);
  const [url, layers] = [useUrl(), useLayers()];
  const named = Boolean(url.text('names'));
  const mask = leaf.measuredGrade?.mask;
  useKeys(painting ? {} : { s: queue.skip, u: queue.undo });
  if (!mask) return null;
  return (
    <div className="inspect">
      {painting ? (
        <PaintLeaf
          leaf={leaf}
          rules={rules}
          onCancel={() => setPainting(false)}
          onSaved={(edited) => queue.send(async () => edited)}
        />
      ) : (
        <section className="card">
          <LeafPicture mask={mask} layers={layers} url={largePicture(mask)} label="The leaf" />
          <div className="row">
            <LayerToggles />
            <Toggle
              label="Cultivar names"
              checked={named}
              onChange={(names) => url.set({ names })}
            />
          </div>
        </section>
      )}
      <div className="stack">
        {!painting && (
          <>
            <section className="card">
              <div className="row spread">
                <LeafScore leaf={leaf} limits={rules.gradeLimits} />
                <span className="row">
                  <button type="button" disabled={!queue.undo} onClick={queue.undo}>
                    Undo <kbd>U</kbd>
                  </button>
                  <button type="button" onClick={queue.skip}>
                    Skip <kbd>S</kbd>
                  </button>
                </span>
              </div>
              <Link className="muted" prefetch={false} href={href('/leaf/', { id: leaf.id })}>
                {named && `${leaf.replicate.cultivar.name} · `}
                {placeOf(leaf)} · leaf {leaf.position}
              </Link>
              <Shares shares={leaf.diseases} level={leaf.level} order={mask.diseases} />
              {reasons.map((reason) => (
                <p key={reason} className="notice warning">
                  {reason}
                </p>
              ))}
            </section>
            <ReviewTools
              leaf={leaf}
              rules={rules}
              send={queue.send}
              onPaint={() => setPainting(true)}
            />
          </>
        )}
        {reasons.length === 0 && (
          <p className="notice">Nothing speaks against this leaf, or those that follow.</p>
        )}
        <Course leaf={leaf} />
      </div>
    </div>
  );
}

function Reviewing({ experiment }: { experiment: Experiment }): ReactNode {
  const queue = useQueue(experiment.id);
  const { current } = queue;
  useKeys(current ? {} : { u: queue.undo });
  return (
    <>
      <Problem error={queue.error} />
      {current && (
        <Current
          key={`${current.observation.id} ${current.observation.version}`}
          leaf={current.observation}
          reasons={current.reasons}
          rules={rulesOf(experiment)}
          queue={queue}
        />
      )}
      {current === undefined && !queue.error && (
        <p className="loading" role="status">
          Loading…
        </p>
      )}
      {current === null && (
        <Empty title="The queue is empty">
          Leaves appear here as photos are graded, and those that you skipped when you come back.{' '}
          {queue.undo && (
            <button type="button" onClick={queue.undo}>
              Undo the last
            </button>
          )}
        </Empty>
      )}
    </>
  );
}

function ReviewView({ experiment }: { experiment: Experiment }): ReactNode {
  const { id, editable } = experiment;
  const counts = useData(CountsQuery, { id }).data?.experiment?.monitor;
  return (
    <>
      <p role="status">
        <strong>
          {counts
            ? `${counts.toReview ? counted(counts.toReview, 'leaf needs', 'leaves need') : 'No leaf needs'} a look.`
            : '…'}
        </strong>{' '}
        {counts && (
          <span className="muted">
            {counts.reviewed.toLocaleString('en')} of {counts.leaves.toLocaleString('en')} are
            reviewed.
          </span>
        )}
      </p>
      {editable ? (
        <Reviewing key={id} experiment={experiment} />
      ) : (
        <Empty title="Nothing can be changed here">
          The experiment is locked, or you may only read it.
        </Empty>
      )}
      <p className="row">
        <Link href={href('/experiment/validation/', { id })}>
          Check the model against blind scores
        </Link>
        <Link href={href('/models/', { protocol: experiment.protocol.name })}>
          Teach it from corrections
        </Link>
      </p>
    </>
  );
}

export default function ReviewPage(): ReactNode {
  return (
    <ExperimentFrame>{(experiment) => <ReviewView experiment={experiment} />}</ExperimentFrame>
  );
}
