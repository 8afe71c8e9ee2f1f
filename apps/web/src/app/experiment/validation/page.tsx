'use client';

import Image from 'next/image';
import { type ReactNode, useState } from 'react';
import { ForEditors, useMe } from '../../../account/role.tsx';
import { graphql, type ResultOf, useChange, useData } from '../../../api/client.ts';
import { AgreementChart } from '../../../charts/agreement.tsx';
import { type Experiment, ExperimentFrame } from '../../../experiment/frame.tsx';
import { Choice, onForm } from '../../../ui/controls.tsx';
import { Field } from '../../../ui/field.tsx';
import { amount, day } from '../../../ui/format.ts';
import { Empty, Loaded, Problem } from '../../../ui/states.tsx';
import { useUrl } from '../../../ui/url.ts';

const ValidationsQuery = graphql(`
  query Validations($id: ID!) {
    experiment(id: $id) {
      validations(first: 20) {
        nodes {
          id rater createdAt finished modelSha256
          leaves { id pictureUrl personPercent modelPercent observationId }
          agreement { leaves ccc cccLower cccUpper meanDifference limitLower limitUpper meanAbsoluteError sameGrade kappaQuadratic }
        }
      }
    }
  }
`);
const Start = graphql(
  `mutation Start($id: ID!, $size: Int!) { startValidation(experimentId: $id, size: $size) { id } }`,
);
const ScoreBlind = graphql(
  `mutation ScoreBlind($id: ID!, $severity: Float!) { scoreBlind(id: $id, severityPercent: $severity) { id } }`,
);

type Validation = NonNullable<
  ResultOf<typeof ValidationsQuery>['experiment']
>['validations']['nodes'][number];

function Scoring({ validation: { leaves } }: { validation: Validation }): ReactNode {
  const score = useChange(ScoreBlind);
  const [at, setAt] = useState(leaves.findIndex(({ personPercent }) => personPercent === null));
  const leaf = leaves[at];
  if (!leaf) return null;
  const submit = onForm((field) =>
    score.mutate(
      { id: leaf.id, severity: Number(field('severity')) },
      { onSuccess: () => setAt(Math.min(at + 1, leaves.length - 1)) },
    ),
  );
  return (
    <div className="inspect">
      <section className="card">
        <Image
          className="leaf-picture"
          src={leaf.pictureUrl}
          alt="The leaf to score"
          width={960}
          height={960}
          loading="eager"
        />
        {leaves[at + 1] && <link rel="prefetch" href={leaves[at + 1]?.pictureUrl} />}
      </section>
      <form key={leaf.id} className="card" onSubmit={submit}>
        <h2>
          Leaf {at + 1} of {leaves.length}
        </h2>
        <progress value={at} max={leaves.length} aria-label="Leaves scored" />
        <p className="muted">
          Score the leaf in the middle. Its cultivar and the model's answer stay hidden until the
          end.
        </p>
        <div className="toolbar">
          <Field
            label="Diseased area, %"
            name="severity"
            type="number"
            min={0}
            max={100}
            step="any"
            required
            autoFocus
            defaultValue={leaf.personPercent ?? ''}
          />
          <button type="submit" className="primary" disabled={score.isPending}>
            {at + 1 < leaves.length ? 'Next' : 'Finish'}
          </button>
          <button type="button" disabled={at === 0} onClick={() => setAt(at - 1)}>
            Back
          </button>
        </div>
        <Problem error={score.error} />
      </form>
    </div>
  );
}

function Agreement({
  validation: { agreement, leaves, rater, modelSha256 },
}: {
  validation: Validation;
}): ReactNode {
  if (!agreement) return null;
  const { ccc, cccLower, cccUpper, meanDifference, limitLower, limitUpper } = agreement;
  return (
    <>
      <p className="headline">
        On {agreement.leaves} leaves, the model agrees with {rater} at a concordance of{' '}
        {amount(ccc, '', 2)}, and is {amount(Math.abs(meanDifference))} points{' '}
        {meanDifference < 0 ? 'lower' : 'higher'} on average.
      </p>
      <div className="inspect">
        <AgreementChart leaves={leaves} />
        <section className="card">
          <dl className="facts">
            <dt>Lin's concordance</dt>
            <dd>
              {amount(ccc, '', 3)} (95%: {amount(cccLower, '', 3)} to {amount(cccUpper, '', 3)})
            </dd>
            <dt>95% of differences</dt>
            <dd>
              {amount(limitLower)} to {amount(limitUpper)} points
            </dd>
            <dt>Mean error</dt>
            <dd>{amount(agreement.meanAbsoluteError)} points</dd>
            <dt>Same grade</dt>
            <dd>{amount(100 * agreement.sameGrade, '%', 0)}</dd>
            <dt>Weighted kappa</dt>
            <dd>{amount(agreement.kappaQuadratic, '', 2)}</dd>
            <dt>Model</dt>
            <dd>
              <code>{modelSha256.slice(0, 12)}</code>
            </dd>
          </dl>
          <p className="muted">
            People tend to overrate low severities. Open the leaves far from the line to see who is
            right.
          </p>
        </section>
      </div>
    </>
  );
}

function Validations({ experiment: { id, hasLeaves } }: { experiment: Experiment }): ReactNode {
  const [url, start, me] = [useUrl(), useChange(Start), useMe()];
  const draw = onForm((field) =>
    start.mutate(
      { id, size: Number(field('size')) },
      { onSuccess: () => url.set({ sample: null }) },
    ),
  );
  return (
    <Loaded query={useData(ValidationsQuery, { id })}>
      {({ experiment }) => {
        const all =
          experiment?.validations.nodes.filter(
            ({ finished, rater }) => finished || rater === me?.name,
          ) ?? [];
        const shown = all.find((own) => own.id === url.text('sample')) ?? all[0];
        return (
          <>
            {shown &&
              (shown.finished ? (
                <Agreement validation={shown} />
              ) : (
                <Scoring key={shown.id} validation={shown} />
              ))}
            <ForEditors
              otherwise={
                !shown && (
                  <Empty title="No check yet">An editor can score a blind sample here.</Empty>
                )
              }
            >
              <form className="card no-print" onSubmit={draw}>
                <h2>{shown ? 'Another check' : 'Check the model in your lab'}</h2>
                <p className="muted">
                  You score a random sample from across the range of severity, without seeing the
                  cultivar or the model's answer. Results then say how well the model agreed. Your
                  scores change no grade.
                </p>
                <div className="toolbar">
                  <Field
                    label="Leaves"
                    name="size"
                    type="number"
                    min={10}
                    max={200}
                    defaultValue={30}
                    required
                  />
                  <button
                    type="submit"
                    className={shown ? undefined : 'primary'}
                    disabled={!hasLeaves || start.isPending}
                  >
                    Draw a sample
                  </button>
                  {all.length > 1 && (
                    <Choice
                      label="Earlier checks"
                      value={shown?.id}
                      onChange={(sample) => url.set({ sample })}
                      options={all.map((own) => [
                        own.id,
                        `${own.rater}, ${day(own.createdAt)}${own.finished ? '' : ' (unfinished)'}`,
                      ])}
                    />
                  )}
                </div>
                <Problem error={start.error} />
              </form>
            </ForEditors>
          </>
        );
      }}
    </Loaded>
  );
}

export default function ValidationPage(): ReactNode {
  return (
    <ExperimentFrame>{(experiment) => <Validations experiment={experiment} />}</ExperimentFrame>
  );
}
