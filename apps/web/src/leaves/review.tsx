import type { ReactNode } from 'react';
import { graphql, useChange } from '../api/client.ts';
import { onForm } from '../ui/controls.tsx';
import { Problem } from '../ui/states.tsx';
import type { Leaf } from './fields.ts';

const Correct = graphql(`
  mutation Correct($id: ID!, $severity: Float) { correctSeverity(id: $id, severityPercent: $severity) { id } }
`);
const Exclude = graphql(`
  mutation Exclude($id: ID!, $reason: String) { excludeObservation(id: $id, reason: $reason) { id } }
`);

export function Review({ leaf: { id, exclusion, currentGrade } }: { leaf: Leaf }): ReactNode {
  const [correct, exclude] = [useChange(Correct), useChange(Exclude)];
  return (
    <section className="card no-print">
      <h2>Review</h2>
      <form
        className="toolbar"
        onSubmit={onForm((field) => correct.mutate({ id, severity: Number(field('severity')) }))}
      >
        <label className="field wide">
          <span>Severity by eye, %</span>
          <input name="severity" type="number" min={0} max={100} step="any" required />
        </label>
        <button type="submit">Correct</button>
        {currentGrade?.source === 'PERSON' && (
          <button type="button" onClick={() => correct.mutate({ id, severity: null })}>
            Use the model's
          </button>
        )}
      </form>
      {exclusion ? (
        <p className="row spread">
          Excluded: {exclusion}
          <button type="button" onClick={() => exclude.mutate({ id, reason: null })}>
            Include again
          </button>
        </p>
      ) : (
        <form
          className="toolbar"
          onSubmit={onForm((field) => exclude.mutate({ id, reason: field('reason') }))}
        >
          <label className="field wide">
            <span>Reason to leave it out</span>
            <input
              name="reason"
              required
              maxLength={200}
              placeholder="Rot, senescence, missed droplet…"
            />
          </label>
          <button type="submit">Exclude</button>
        </form>
      )}
      <Problem error={correct.error ?? exclude.error} />
    </section>
  );
}
