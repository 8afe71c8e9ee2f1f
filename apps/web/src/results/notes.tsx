import Link from 'next/link';
import type { ReactNode } from 'react';
import { ForEditors } from '../account/role.tsx';
import { graphql, useChange } from '../api/client.ts';
import { onForm } from '../ui/controls.tsx';
import { Problem } from '../ui/states.tsx';
import { href } from '../ui/url.ts';
import type { Analysis } from './analysis.ts';

const Override = graphql(`
  mutation Override($id: ID!, $reason: String) {
    overrideControls(inoculationId: $id, reason: $reason) { id }
  }
`);

export function Notes({ notes, id }: { notes: Analysis['notes']; id?: string }): ReactNode {
  if (notes.length === 0) return null;
  return (
    <ul className="list" aria-label="Notes">
      {notes.map(({ code, level, message, fix }) => (
        <li key={message} className={`notice ${level.toLowerCase()}`}>
          {message} {fix}{' '}
          {id && code === 'unvalidated' && (
            <Link className="no-print" href={href('/experiment/cultivars/', { id })}>
              Mark the checks
            </Link>
          )}
        </li>
      ))}
    </ul>
  );
}

export function BatchOverride({ batch }: { batch: Analysis['batches'][number] }): ReactNode {
  const override = useChange(Override);
  const { inoculationId: id, name, status } = batch;
  if (!id || (status !== 'WITHHELD' && status !== 'OVERRIDDEN')) return null;
  return (
    <ForEditors>
      <form
        className="toolbar no-print"
        onSubmit={onForm((field) => override.mutate({ id, reason: field('reason') || null }))}
      >
        {status === 'WITHHELD' && (
          <label className="field wide">
            <span>Why batch “{name}” should count all the same</span>
            <input name="reason" required maxLength={2000} />
          </label>
        )}
        <button type="submit">
          {status === 'WITHHELD' ? 'Override the controls' : `Withhold “${name}” again`}
        </button>
        <Problem error={override.error} />
      </form>
    </ForEditors>
  );
}

export function ModelChecks({
  checks,
  id,
}: {
  checks: Analysis['modelChecks'];
  id?: string;
}): ReactNode {
  return checks.map(({ done, summary }) => (
    <p key={summary} className="muted">
      {summary}{' '}
      {id && !done && (
        <Link className="no-print" href={href('/experiment/validation/', { id })}>
          Check it
        </Link>
      )}
    </p>
  ));
}
