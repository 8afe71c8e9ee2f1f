import type { ReactNode } from 'react';
import {
  Area,
  CartesianGrid,
  ComposedChart,
  Line,
  ReferenceArea,
  ReferenceDot,
  ResponsiveContainer,
  XAxis,
  YAxis,
} from 'recharts';
import { type Analysis, type Result, shownValue, traitTitle } from '../results/analysis.ts';
import { AXIS, axisLabel, domainOf, GRID, ticksFor } from './axes.tsx';
import { Figure } from './figure.tsx';
import { rankingTable } from './ranking.tsx';

/** All cultivars in one view, where there are too many to name. */
export function OverviewChart({
  analysis,
  shown,
  onPick,
}: {
  analysis: Analysis;
  shown: Result[];
  onPick?(place: number): void;
}): ReactNode {
  const all = analysis.cultivars.nodes;
  const data = all.map((row, index) => ({
    place: index + 1,
    value: shownValue(row),
    interval: row.adjusted && [row.adjusted.lower, row.adjusted.upper],
  }));
  const ticks = ticksFor(data.flatMap(({ value, interval }) => interval ?? value));
  const places = shown.map((row) => all.indexOf(row) + 1);
  return (
    <Figure
      title={`All ${all.length.toLocaleString('en')} cultivars`}
      caption="Means in order of rank, in a band of 95% intervals. The shaded part is listed below; click elsewhere to list that."
      table={() => rankingTable(analysis)}
    >
      <ResponsiveContainer height={230}>
        <ComposedChart
          data={data}
          margin={{ top: 20, right: 40 }}
          accessibilityLayer={false}
          onClick={({ activeLabel }) => activeLabel && onPick?.(Number(activeLabel) - 1)}
        >
          <CartesianGrid vertical={false} {...GRID} />
          <XAxis
            type="number"
            dataKey="place"
            domain={[1, all.length]}
            height={42}
            label={axisLabel('Rank, from the most resistant')}
            {...AXIS}
          />
          <YAxis
            domain={domainOf(ticks)}
            ticks={ticks}
            label={axisLabel(traitTitle(analysis), true)}
            {...AXIS}
          />
          {places.length > 0 && (
            <ReferenceArea
              x1={Math.min(...places)}
              x2={Math.max(...places)}
              fill="var(--accent)"
              fillOpacity={0.2}
            />
          )}
          <Area
            dataKey="interval"
            stroke="none"
            fill="var(--muted)"
            fillOpacity={0.25}
            isAnimationActive={false}
            activeDot={false}
          />
          <Line
            dataKey="value"
            stroke="var(--ink)"
            strokeWidth={2}
            dot={false}
            isAnimationActive={false}
          />
          {all.map(
            (row, index) =>
              row.role && (
                <ReferenceDot
                  key={row.cultivar}
                  x={index + 1}
                  y={shownValue(row)}
                  r={4.5}
                  fill="var(--ink)"
                  stroke="var(--card)"
                  label={{ value: row.cultivar, position: 'top', fill: 'var(--ink)' }}
                />
              ),
          )}
        </ComposedChart>
      </ResponsiveContainer>
    </Figure>
  );
}
