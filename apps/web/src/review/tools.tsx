import { type ReactNode, useState } from 'react';
import { EXCLUSION_REASONS, type ExclusionReason, gradeRange } from '#grading';
import { request, type VariablesOf } from '../api/client.ts';
import { seen } from '../leaves/fields.ts';
import { onForm } from '../ui/controls.tsx';
import { Field, numberOrNull, Pick } from '../ui/field.tsx';
import { useKeys } from '../ui/keys.ts';
import {
  Accept,
  Exclude,
  Include,
  Remove,
  type ReviewedLeaf,
  type Rules,
  Score,
  type Send,
  UseModel,
} from './edits.ts';
import { SiteScores } from './sites.tsx';

type Reason = VariablesOf<typeof Exclude>['reason'];

const reasonCode = (reason: string) => reason.toUpperCase().replaceAll('-', '_') as Reason;

export function reasonText(code: Reason): string {
  return EXCLUSION_REASONS[code.toLowerCase().replaceAll('_', '-') as ExclusionReason];
}

const USUAL_SPANS: Partial<Record<Reason, string>> = {
  MISSED_DROPLET: 'all',
  UNINOCULATED: 'all',
  POOR_PHOTO: 'only',
  FULLY_BLIGHTED: 'after',
};

function ExcludeForm({ leaf, send }: { leaf: ReviewedLeaf; send: Send }): ReactNode {
  const [reason, setReason] = useState<Reason>('ROT');
  const { dpi } = leaf;
  const thrownOut = reason === 'FULLY_BLIGHTED';
  const spans = {
    onward: [`From day ${dpi} on`, dpi, null],
    after: [`After day ${dpi}`, (dpi ?? 0) + 1, null],
    only: [`Only on day ${dpi}`, dpi, dpi],
    all: ['On all days', null, null],
  } as const;
  const usual = USUAL_SPANS[reason] ?? 'onward';
  const submit = onForm((field) => {
    const [, fromDpi, toDpi] = spans[(field('span') || 'all') as keyof typeof spans];
    send(() => request(Exclude, { leaf: seen(leaf), reason, note: field('note'), fromDpi, toDpi }));
  });
  return (
    <form className="toolbar" onSubmit={submit}>
      <Pick
        label="Reason to leave it out"
        value={reason}
        onChange={({ target }) => setReason(target.value as Reason)}
        options={Object.entries(EXCLUSION_REASONS).map(([code, text]) => [reasonCode(code), text])}
      />
      {dpi !== null && (
        <Pick
          key={usual}
          label="When"
          name="span"
          defaultValue={usual}
          options={Object.entries(spans).flatMap(([span, [text]]) =>
            thrownOut && ['only', 'all'].includes(span) ? [] : [[span, text] as const],
          )}
        />
      )}
      <Field label="Note" name="note" wide maxLength={2000} required={reason === 'OTHER'} />
      <button type="submit">{thrownOut ? 'Count as 100%' : 'Exclude'}</button>
    </form>
  );
}

interface ToolsProps {
  leaf: ReviewedLeaf;
  rules: Rules;
  send: Send;
  onPaint(): void;
}

export function ReviewTools({ leaf, rules, send, onPaint }: ToolsProps): ReactNode {
  const { exclusion, thrownOut, currentGrade, measuredGrade, modelGrade, reviewedBy } = leaf;
  const on = { leaf: seen(leaf) };
  const accept = () => send(() => request(Accept, on));
  const grade = (grade: number) => send(() => request(Score, { ...on, grade }));
  const uninoculated = () => send(() => request(Exclude, { ...on, reason: 'UNINOCULATED' }));
  useKeys({
    enter: accept,
    a: accept,
    p: measuredGrade ? onPaint : undefined,
    n: rules.readsSites ? uninoculated : undefined,
    ...Object.fromEntries(rules.gradeLimits.map((_, number) => [number, () => grade(number)])),
  });
  return (
    <section className="card no-print" aria-label="Review">
      <div className="row">
        <button type="button" className={reviewedBy ? undefined : 'primary'} onClick={accept}>
          Accept <kbd>A</kbd>
        </button>
        {measuredGrade && (
          <button type="button" onClick={onPaint}>
            Paint <kbd>P</kbd>
          </button>
        )}
        {rules.readsSites && (
          <button type="button" onClick={uninoculated}>
            Not inoculated <kbd>N</kbd>
          </button>
        )}
        {measuredGrade && (
          <button type="button" onClick={() => send(() => request(Remove, on))}>
            Not a leaf
          </button>
        )}
        {reviewedBy && modelGrade && (
          <button type="button" onClick={() => send(() => request(UseModel, on))}>
            Use the model's
          </button>
        )}
      </div>
      {rules.readsSites && <SiteScores leaf={leaf} send={send} />}
      <form
        className="toolbar"
        onSubmit={onForm((field) =>
          send(() => request(Score, { ...on, severity: numberOrNull(field('severity')) })),
        )}
      >
        <div className="field">
          <span>Grade by eye</span>
          <fieldset className="segments" aria-label="Grade by eye">
            {rules.gradeLimits.map((limit, number) => (
              <button
                key={limit}
                type="button"
                title={gradeRange(number, rules.gradeLimits)}
                aria-pressed={number === currentGrade?.grade}
                onClick={() => grade(number)}
              >
                {number}
              </button>
            ))}
          </fieldset>
        </div>
        <Field
          label="Severity, %"
          name="severity"
          type="number"
          min={0}
          max={100}
          step="any"
          required
        />
        <button type="submit">Correct</button>
      </form>
      {exclusion || thrownOut ? (
        <p className="notice warning row spread">
          {exclusion
            ? `Left out: ${[reasonText(exclusion.reason), exclusion.note].filter(Boolean).join('. ')}`
            : 'Thrown out as fully blighted: it counts as 100%.'}
          <button type="button" onClick={() => send(() => request(Include, on))}>
            Include again
          </button>
        </p>
      ) : (
        <ExcludeForm leaf={leaf} send={send} />
      )}
    </section>
  );
}
