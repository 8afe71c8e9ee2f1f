import type { ReactNode } from 'react';
import { severityColour } from '../ui/severity.tsx';
import { ticksFor } from './axes.tsx';
import { type ChartProps, chartRows } from './cultivar-rows.ts';
import { Figure } from './figure.tsx';
import { RowChart } from './row-chart.tsx';

const MAX_POINTS = 120;
/** Spreads points down a row evenly, and the same way each time. */
const GOLDEN_STEP = 0.618;

function quantile(sorted: number[], share: number): number {
  const at = share * (sorted.length - 1);
  const [below = 0, above = 0] = [sorted[Math.floor(at)], sorted[Math.ceil(at)]];
  return below + (above - below) * (at % 1);
}

export function DistributionChart(props: ChartProps): ReactNode {
  const rows = chartRows(props);
  const { gradeLimits, trait } = props.analysis;
  const day = trait.days.length ? ` on day ${trait.days.at(-1)}` : '';
  return (
    <Figure
      title="Severity of each leaf"
      caption="A point for each leaf, a box for the middle half, and a line at the median."
      table={() =>
        rows.flatMap(({ cultivar, severities }) =>
          severities.map((severity) => ({ cultivar, severity_percent: severity })),
        )
      }
    >
      <RowChart
        rows={rows}
        top={40}
        ticks={ticksFor(rows.map(({ severities }) => severities.at(-1) ?? 0))}
        label={`Severity${day} (%)`}
        marks={({ severities }, y, { x }) => {
          if (severities.length === 0) return null;
          const at = (share: number) => x(quantile(severities, share));
          const count = Math.min(MAX_POINTS, severities.length);
          const points = Array.from({ length: count }, (_, index) => ({
            index,
            severity: quantile(severities, index / Math.max(1, count - 1)),
          }));
          return (
            <>
              <rect
                x={at(0.25)}
                y={y - 11}
                width={at(0.75) - at(0.25)}
                height={22}
                rx={3}
                fill="var(--faint)"
                stroke="var(--line)"
              />
              {points.map(({ index, severity }) => (
                <circle
                  key={index}
                  cx={x(severity)}
                  cy={y + 15 * (((index * GOLDEN_STEP + 0.5) % 1) - 0.5)}
                  r={3}
                  fill={severityColour(severity, gradeLimits)}
                  stroke="var(--muted)"
                  strokeWidth={0.5}
                />
              ))}
              <line
                x1={at(0.5)}
                x2={at(0.5)}
                y1={y - 11}
                y2={y + 11}
                stroke="var(--ink)"
                strokeWidth={2}
              />
            </>
          );
        }}
      />
    </Figure>
  );
}
