import type { ReactNode } from 'react';
import { counted } from '#grading';
import {
  type Analysis,
  type Result,
  shownValue,
  traitTitle,
  verdictText,
} from '../results/analysis.ts';
import type { TableRow } from '../ui/download.ts';
import { amount } from '../ui/format.ts';
import { ChartLink, ticksFor } from './axes.tsx';
import { ARROWS, type ChartProps, chartRows, verdictColour } from './cultivar-rows.ts';
import { Figure } from './figure.tsx';
import { RowChart } from './row-chart.tsx';

export function rankingTable({ cultivars, check }: Analysis): TableRow[] {
  return cultivars.nodes.map((row) => ({
    rank: row.rank,
    group: row.group === null ? 'immune' : row.group + 1,
    cultivar: row.cultivar,
    role: row.role?.toLowerCase(),
    adjusted_mean: row.adjusted?.value,
    lower_95: row.adjusted?.lower,
    upper_95: row.adjusted?.upper,
    observed_mean: row.observed,
    check,
    verdict: verdictText(row.verdict),
    p_dunnett: row.versusCheck?.p,
    letters: row.letters,
    blup: row.blup,
    disease_index: row.diseaseIndex,
    susceptibility: row.susceptibility,
    leaves: row.leaves,
  }));
}

export function Interval({
  result,
  y,
  x,
}: {
  result: Pick<Result, 'adjusted' | 'observed' | 'verdict'>;
  y: number;
  x(value: number): number;
}): ReactNode {
  const colour = verdictColour(result.verdict);
  const { adjusted } = result;
  return (
    <g pointerEvents="none">
      {adjusted && (
        <line
          x1={x(adjusted.lower)}
          x2={x(adjusted.upper)}
          y1={y}
          y2={y}
          stroke={colour}
          strokeWidth={2.5}
          strokeLinecap="round"
        />
      )}
      <circle
        cx={x(shownValue(result))}
        cy={y}
        r={5.5}
        fill={colour}
        stroke="var(--card)"
        strokeWidth={1.5}
      />
    </g>
  );
}

export function RankingChart(props: ChartProps): ReactNode {
  const { analysis, leaves } = props;
  const rows = chartRows(props);
  const { unit } = analysis.trait;
  const check = analysis.cultivars.nodes.find(({ cultivar }) => cultivar === analysis.check);
  const values = [...rows, ...(check ? [check] : [])].flatMap((row) => [
    row.observed,
    row.adjusted?.lower ?? 0,
    row.adjusted?.upper ?? 0,
  ]);
  const ticks = ticksFor([
    ...values,
    ...rows.flatMap(({ replicates }) => replicates.map(({ mean }) => mean)),
  ]);
  const tested = rows.some(({ adjusted }) => adjusted);
  const marks = tested
    ? `Filled points are means adjusted for blocks, with 95% intervals${rows.every(({ adjusted }) => adjusted) ? '' : '; those with no interval are plain means, and do not compare'}.`
    : 'Filled points are means of replicate means.';
  return (
    <Figure
      title="Ranking"
      caption={`${marks} Rings are replicates, which each count once however many leaves they have. Lower is more resistant.`}
      table={() => rankingTable(analysis)}
    >
      <RowChart
        rows={rows}
        ticks={ticks}
        label={traitTitle(analysis)}
        top={check ? 22 : 6}
        right={[check ? 184 : 76, 66]}
        extras={({ x, top, bottom }) =>
          check && (
            <>
              <line
                x1={x(shownValue(check))}
                x2={x(shownValue(check))}
                y1={top - 4}
                y2={bottom}
                stroke="var(--muted)"
                strokeDasharray="3 4"
              />
              <text x={x(shownValue(check))} y={top - 9} textAnchor="middle" fill="var(--muted)">
                {check.cultivar}
              </text>
            </>
          )
        }
        marks={(row, y, { x, right, narrow }) => (
          <>
            {row.replicates.map(({ batch, isolate, replicate, mean, leaves: count }) => (
              <ChartLink
                key={`${batch}/${isolate}/${replicate}`}
                href={leaves({ cultivar: row.cultivar, replicate, batch, isolate })}
                title={`${row.cultivar}, replicate ${replicate}${isolate && `, ${isolate}`}: ${amount(mean, unit)} over ${counted(count, 'leaf', 'leaves')}`}
              >
                <circle cx={x(mean)} cy={y + 8} r={3} fill="transparent" stroke="var(--muted)" />
              </ChartLink>
            ))}
            <Interval result={row} x={x} y={y - 1} />
            <ChartLink href={row.href} title={`${row.cultivar}: ${amount(shownValue(row), unit)}`}>
              <text x={right + 64} y={y + 4} textAnchor="end" fill="var(--ink)" fontWeight={600}>
                {narrow && ARROWS[row.verdict]} {amount(shownValue(row), unit === '%' ? unit : '')}
              </text>
            </ChartLink>
            {check && !narrow && (
              <text x={right + 78} y={y + 4} fill={verdictColour(row.verdict)}>
                {verdictText(row.verdict)}
              </text>
            )}
          </>
        )}
      />
    </Figure>
  );
}
