import Link from 'next/link';
import type { ReactNode } from 'react';
import { graphql, type ResultOf, useChange } from '../api/client.ts';
import { moment } from '../ui/format.ts';
import { Problem } from '../ui/states.tsx';
import { href } from '../ui/url.ts';
import { Revert } from './edits.ts';

export const ChangeFields = graphql(`
  fragment ChangeFields on Change @_unmask { id author createdAt summary imageId revertible revertedBy }
`);

interface ChangesProps {
  changes: ResultOf<typeof ChangeFields>[];
  editable: boolean;
  linked?: boolean;
}

export function Changes({ changes, editable, linked }: ChangesProps): ReactNode {
  const revert = useChange(Revert);
  return (
    <ul className="list changes" aria-label="History">
      {changes.map(({ id, author, createdAt, summary, imageId, revertible, revertedBy }) => (
        <li key={id}>
          <div>
            <p className={revertedBy ? 'struck' : undefined}>{summary}</p>
            <p className="muted">
              {author} · {moment(createdAt)}
              {revertedBy && ` · reverted by ${revertedBy}`}
              {linked && imageId && (
                <>
                  {' '}
                  ·{' '}
                  <Link prefetch={false} href={href('/photo/', { id: imageId })}>
                    photo
                  </Link>
                </>
              )}
            </p>
            {revert.variables?.id === id && <Problem error={revert.error} />}
          </div>
          {editable && revertible && (
            <button
              type="button"
              className="small no-print"
              disabled={revert.isPending}
              onClick={() => revert.mutate({ id })}
            >
              Revert
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}
