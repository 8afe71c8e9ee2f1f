import type { ReactNode } from 'react';
import {
  CartesianGrid,
  Line,
  LineChart,
  ResponsiveContainer,
  usePlotArea,
  XAxis,
  YAxis,
} from 'recharts';
import { traitName } from '../results/analysis.ts';
import { amount } from '../ui/format.ts';
import { AXIS, axisLabel, ChartLink, domainOf, GRID, shortened, ticksFor } from './axes.tsx';
import { type ChartProps, verdictColour } from './cultivar-rows.ts';
import { Figure } from './figure.tsx';

const LABEL_HEIGHT = 15;

interface Ending {
  text: string;
  value: number;
  colour: string;
  href: string;
}

/** Names at the ends of the lines, pushed apart where they would overlap. */
function EndLabels({ endings, ticks }: { endings: Ending[]; ticks: number[] }): ReactNode {
  const area = usePlotArea();
  if (!area) return null;
  const [low, high] = domainOf(ticks);
  const right = area.x + area.width;
  let below = area.y + area.height + LABEL_HEIGHT;
  return endings
    .toSorted((a, b) => a.value - b.value)
    .map(({ text, value, colour, href }, index) => {
      const end = area.y + (1 - (value - low) / (high - low)) * area.height;
      const highest = area.y + (endings.length - 1 - index) * LABEL_HEIGHT;
      below = Math.max(highest, Math.min(end, below - LABEL_HEIGHT));
      return (
        <ChartLink key={href} href={href} title={text}>
          <line x1={right + 4} x2={right + 16} y1={end} y2={below} stroke="var(--line)" />
          <text x={right + 19} y={below + 4} fill={colour}>
            {text}
          </text>
        </ChartLink>
      );
    });
}

export function ProgressChart({ analysis, rows, leaves }: ChartProps): ReactNode {
  const curves = rows.flatMap(({ curve, verdict, role }) =>
    curve?.points.length ? [{ ...curve, role, colour: verdictColour(verdict) }] : [],
  );
  if (!curves.some(({ points }) => points.length > 1)) return null;
  const ticks = ticksFor(curves.flatMap(({ points }) => points.map(({ mean }) => mean)));
  const { key, unit } = analysis.trait;
  const measure =
    key === 'raudpc'
      ? 'Severity (%)'
      : key === 'growth-rate'
        ? 'Lesion diameter (mm)'
        : `${traitName(analysis)} (${unit})`;
  const withArea = curves.some(({ raudpc }) => raudpc !== null);
  const endings = curves.map(({ cultivar, raudpc, points, colour }) => ({
    text: shortened(cultivar, 14) + (raudpc === null ? '' : `, ${amount(100 * raudpc, '%')}`),
    value: points.at(-1)?.mean ?? 0,
    href: leaves({ cultivar, dpi: null }),
    colour,
  }));
  return (
    <Figure
      title="Disease progress"
      caption={`Means of the replicates that were read from the first day to the last; checks are dashed.${withArea ? ' After each name is its rAUDPC.' : ''}`}
      table={() =>
        curves.flatMap(({ cultivar, raudpc, points }) =>
          points.map((point) => ({ cultivar, ...point, raudpc_percent: raudpc && 100 * raudpc })),
        )
      }
    >
      <ResponsiveContainer height={Math.max(300, LABEL_HEIGHT * curves.length + 70)}>
        <LineChart
          margin={{
            top: 10,
            right: 26 + 6.8 * Math.max(...endings.map(({ text }) => text.length)),
          }}
          accessibilityLayer={false}
        >
          <CartesianGrid vertical={false} {...GRID} />
          <XAxis
            type="number"
            dataKey="dpi"
            domain={['dataMin', 'dataMax']}
            ticks={analysis.days}
            height={42}
            label={axisLabel('Days after inoculation')}
            {...AXIS}
          />
          <YAxis
            domain={domainOf(ticks)}
            ticks={ticks}
            width={52}
            label={axisLabel(measure, true)}
            {...AXIS}
          />
          {curves.map(({ cultivar, points, colour, role }) => (
            <Line
              key={cultivar}
              data={points}
              dataKey="mean"
              stroke={colour}
              strokeWidth={1.8}
              strokeDasharray={role ? '6 4' : undefined}
              dot={{ r: 2.5, fill: colour, strokeWidth: 0 }}
              activeDot={false}
              isAnimationActive={false}
            />
          ))}
          <EndLabels endings={endings} ticks={ticks} />
        </LineChart>
      </ResponsiveContainer>
    </Figure>
  );
}
