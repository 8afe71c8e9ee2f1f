import type { ReactNode } from 'react';
import { counted } from '#grading';
import { graphql, useData } from '../api/client.ts';
import type { Experiment } from '../experiment/frame.tsx';
import { WithdrawButton } from '../experiment/withdraw.tsx';
import { isUploading, useUpload } from './uploads.ts';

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
  const done = progress.graded + progress.failed;
  const total = done + progress.queued + toSend;
  return (
    <div className="notice no-print" role="status">
      {isUploading(upload) && `Uploaded ${upload.finished} of ${upload.total}. `}
      Graded {done} of {counted(total, 'photo')}. Results will change until all are in.
      <progress value={done} max={total} aria-label="Photos graded" />
    </div>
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
  const { repeats, moved, passedOver, ...upload } = useUpload(experimentId);
  const stored = useData(ProblemsQuery, { id: experimentId }).data?.experiment?.images.nodes ?? [];
  // The server keeps most refusals; the rest never reached it.
  const refused = upload.refused.filter(({ path }) => !stored.some((image) => image.path === path));
  const count = refused.length + stored.length;
  return (
    <>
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
