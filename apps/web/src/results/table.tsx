import Link from 'next/link';
import type { ReactNode } from 'react';
import { verdictColour } from '../charts/cultivar-rows.ts';
import { amount, pValue } from '../ui/format.ts';
import { href } from '../ui/url.ts';
import {
  type Analysis,
  type LeavesLink,
  type Result,
  shownValue,
  verdictText,
} from './analysis.ts';

interface ResultsTableProps {
  analysis: Analysis;
  rows: Result[];
  leaves: LeavesLink;
  ticks?: { ticked: string[]; onTick(cultivar: string, on: boolean): void };
}

export function ResultsTable({ analysis, rows, leaves, ticks }: ResultsTableProps): ReactNode {
  const { unit } = analysis.trait;
  const columns: [title: string, text: (row: Result) => string | number | null | undefined][] = [
    [
      '95% interval',
      ({ adjusted }) => adjusted && `${amount(adjusted.lower)}–${amount(adjusted.upper)}`,
    ],
    ['Observed', ({ observed }) => amount(observed, unit)],
    ['Dunnett p', ({ versusCheck }) => versusCheck && pValue(versusCheck.p)],
    ['Tukey letters', ({ letters }) => letters],
    ['BLUP', ({ blup }) => (blup === null ? null : amount(blup, unit))],
    ['Disease index', ({ diseaseIndex }) => (diseaseIndex === null ? null : amount(diseaseIndex))],
    [
      'Susceptibility',
      ({ susceptibility }) => (susceptibility === null ? null : amount(susceptibility)),
    ],
    ['Leaves', (row) => row.leaves],
  ];
  const filled = columns.filter(([, text]) => rows.some((row) => text(row) != null));
  const rank = (row: Result) =>
    row.group === null || (!row.adjusted && analysis.groups[row.group]?.formula)
      ? '–'
      : analysis.groups.length > 1
        ? `${row.rank} in group ${row.group + 1}`
        : row.rank;
  return (
    <div className="scroll">
      <table aria-label="Cultivars ranked">
        <thead>
          <tr>
            {ticks && <td />}
            <th>Rank</th>
            <th>Cultivar</th>
            {analysis.check && <th>Against {analysis.check}</th>}
            <th className="number">Mean</th>
            {filled.map(([title]) => (
              <th key={title} className="number">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.cultivar}>
              {ticks && (
                <td>
                  <input
                    type="checkbox"
                    aria-label={`Tick ${row.cultivar}`}
                    checked={ticks.ticked.includes(row.cultivar)}
                    onChange={({ target }) => ticks.onTick(row.cultivar, target.checked)}
                  />
                </td>
              )}
              <td>{rank(row)}</td>
              <th scope="row">
                <Link prefetch={false} href={href('/cultivar/', { name: row.cultivar })}>
                  {row.cultivar}
                </Link>
              </th>
              {analysis.check && (
                <td style={{ color: verdictColour(row.verdict) }}>{verdictText(row.verdict)}</td>
              )}
              <td className="number">
                <Link prefetch={false} href={leaves({ cultivar: row.cultivar })}>
                  {amount(shownValue(row), unit)}
                </Link>
              </td>
              {filled.map(([title, text]) => (
                <td key={title} className="number">
                  {text(row) ?? '–'}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
