import type { ReactNode } from 'react';
import { counted } from '#grading';
import type { ImportReport } from '#tables';

const BATCHES_SHOWN = 6;

function Problems({ problems, problemCount }: ImportReport): ReactNode {
  return (
    <>
      <p className="notice blocker" role="alert">
        {counted(problemCount, 'cell')} cannot be imported
        {problemCount > problems.length && `, of which the first ${problems.length} are listed`}.
        Correct the columns above, or correct the file and choose it again.
      </p>
      <div className="problems bad-cells">
        <table aria-label="Cells that cannot be imported">
          <thead>
            <tr>
              <th className="number">Row</th>
              <th>Column</th>
              <th>What is wrong</th>
            </tr>
          </thead>
          <tbody>
            {problems.map(({ row, column, header, message }) => (
              <tr key={`${row} ${column} ${message}`}>
                <td className="number">{row}</td>
                <td>
                  {column} <span className="muted">{header}</span>
                </td>
                <td>{message}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

function Summary(report: ImportReport): ReactNode {
  const { added, repeated, blank, ranges, cultivars, replicates, days, batches } = report;
  const places = batches
    .slice(0, BATCHES_SHOWN)
    .map(
      ({ batch, isolate, isNew }) =>
        `${batch ?? 'Undated'}, ${isolate ?? 'no isolate'}${isNew ? ' (new)' : ''}`,
    );
  if (batches.length > places.length) places.push(`and ${batches.length - places.length} more`);
  const others = [
    repeated && `${repeated.toLocaleString('en')} already here`,
    blank && `${blank.toLocaleString('en')} blank, kept as missing`,
  ];
  return (
    <dl className="facts" aria-label="What would be imported">
      <dt>Scores</dt>
      <dd>{[`${added.toLocaleString('en')} new`, ...others].filter(Boolean).join(' · ')}</dd>
      <dt>Values</dt>
      <dd>{ranges.join(' · ')}</dd>
      <dt>Design</dt>
      <dd>
        {counted(cultivars, 'cultivar')}, {counted(replicates, 'replicate')} in all
      </dd>
      <dt>Days</dt>
      <dd>{days.join(', ') || 'Not given'}</dd>
      <dt>Batches</dt>
      <dd>{places.join(' · ')}</dd>
    </dl>
  );
}

export function ScorePreview({ report }: { report: ImportReport }): ReactNode {
  const { obstacle, warnings, problemCount } = report;
  if (obstacle)
    return (
      <p className="notice blocker" role="alert">
        {obstacle.message} {obstacle.lacksColumns && 'Say above which column is which.'}
      </p>
    );
  return (
    <>
      {warnings.map((warning) => (
        <p key={warning} className="notice warning">
          {warning}
        </p>
      ))}
      {problemCount ? <Problems {...report} /> : <Summary {...report} />}
    </>
  );
}
