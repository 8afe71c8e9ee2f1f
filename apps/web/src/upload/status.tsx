import Link from 'next/link';
import type { ReactNode } from 'react';
import { counted } from '#grading';
import { graphql, useData } from '../api/client.ts';
import type { Experiment } from '../experiment/frame.tsx';
import { WithdrawButton } from '../experiment/withdraw.tsx';
import { placeOf } from '../leaves/gallery.tsx';
import { href } from '../ui/url.ts';
import { PlaceFields } from './placing.tsx';
import { isUploading, unsentEarlier, useUpload } from './uploads.ts';

const ProblemsQuery = graphql(`
  query Problems($id: ID!) {
    experiment(id: $id) { images(withMessage: true, first: 2000) { nodes { id path state message } } }
  }
`);

export function UploadProgress({
  experiment: { id, progress },
}: {
  experiment: Experiment;
}): ReactNode {
  const upload = useUpload(id);
  const toSend = upload.total - upload.finished;
  if (toSend + progress.queued === 0) return null;
  const done = progress.graded + progress.inbox + progress.failed;
  const total = done + progress.queued + toSend;
  return (
    <div className="notice no-print" role="status">
      {isUploading(upload) && `Uploaded ${upload.finished} of ${upload.total}. `}
      {upload.stalled && 'The server cannot be reached; the upload goes on when it is back. '}
      Graded {done} of {counted(total, 'photo')}. Results will change until all are in.
      <progress value={done} max={total} aria-label="Photos graded" />
    </div>
  );
}

const LastQuery = graphql(
  `query Last($id: ID!) { image(id: $id) { ...PlaceFields state leafCount } }`,
  [PlaceFields],
);

/** At the bench, one photo at a time: says at once where it went, while it can still be taken again. */
function LastPhoto({ id }: { id: string }): ReactNode {
  const photo = useData(LastQuery, { id }, (data) => data?.image?.state === 'QUEUED' && 400).data
    ?.image;
  if (photo?.id !== id || photo.state !== 'GRADED') return null;
  const { replicates, dpi, leafCount } = photo;
  const expected =
    replicates.reduce((sum, { leavesExpected }) => sum + (leavesExpected ?? 0), 0) || leafCount;
  return (
    <p className={`notice ${expected === leafCount ? '' : 'warning'}`} role="status">
      <Link href={href('/photo/', { id })}>
        {[
          replicates
            .map(({ cultivar, position }) => (position ? `No. ${position}` : cultivar.name))
            .join(', '),
          ...new Set(replicates.map((replicate) => placeOf({ replicate, dpi }))),
        ].join(' · ')}
      </Link>
      : {counted(leafCount, 'leaf', 'leaves')}
      {expected !== leafCount && `, where ${expected} were planned`}.
    </p>
  );
}

/** A line for each file that was refused, that failed, or that has a warning. */
export function FileProblems({
  experimentId,
  open,
}: {
  experimentId: string;
  open?: boolean;
}): ReactNode {
  const { repeats, moved, passedOver, refused, lastId, ...upload } = useUpload(experimentId);
  const unsent = upload.total ? 0 : unsentEarlier(experimentId);
  const told = useData(ProblemsQuery, { id: experimentId }).data?.experiment?.images.nodes ?? [];
  const stored = told.filter(({ state }) => state !== 'INBOX');
  const waiting = told.length - stored.length;
  const count = refused.length + stored.length;
  return (
    <>
      {unsent > 0 && (
        <p className="notice warning">
          The last upload stopped with {counted(unsent, 'photo')} unsent. Drop the folder again:
          what is here already is not sent twice.
        </p>
      )}
      {upload.total === 1 && lastId && <LastPhoto id={lastId} />}
      {waiting > 0 && (
        <p className="notice warning no-print">
          {counted(waiting, 'photo', 'photos')} could not be placed.{' '}
          <Link href={href('/experiment/inbox/', { id: experimentId })}>Open the inbox</Link>
        </p>
      )}
      {repeats > 0 && (
        <p className="notice">
          {counted(repeats, 'photo was', 'photos were')} here already, and not added again.
        </p>
      )}
      {moved > 0 && <p className="notice">Moved {counted(moved, 'photo')}.</p>}
      {passedOver.length > 0 && (
        <p className="notice">
          Passed over {counted(passedOver.length, 'file')} not named as a photo, such as{' '}
          {passedOver[0]}.
        </p>
      )}
      {count > 0 && (
        <details className="card no-print" open={open || upload.total > 0}>
          <summary>{counted(count, 'file needs', 'files need')} a look</summary>
          <ul className="list problems" aria-label="Files with problems">
            {refused.map(({ path, message }) => (
              <li key={path} className="notice blocker">
                <strong>{path}</strong>: {message}
              </li>
            ))}
            {stored.map(({ id, path, state, message }) => (
              <li
                key={id}
                className={`notice row spread ${state === 'FAILED' ? 'blocker' : 'warning'}`}
              >
                <span>
                  <strong>{path}</strong>: {message}
                </span>
                <WithdrawButton id={id} withdrawn={false} small />
              </li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
}
