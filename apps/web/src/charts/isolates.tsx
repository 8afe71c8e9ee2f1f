import type { ReactNode } from 'react';
import { compareNames } from '#grading';
import { shownValue, traitTitle, verdictText } from '../results/analysis.ts';
import { amount } from '../ui/format.ts';
import { inkOn, severityColour } from '../ui/severity.tsx';
import { ChartLink, shortened } from './axes.tsx';
import { ARROWS, type ChartProps, chartRows } from './cultivar-rows.ts';
import { Figure } from './figure.tsx';
import { RowChart } from './row-chart.tsx';

export function IsolateChart(props: ChartProps): ReactNode {
  const { analysis, leaves } = props;
  const rows = chartRows(props);
  const cells = rows.flatMap(({ cultivar, byIsolate }) =>
    byIsolate.map((cell) => ({ cultivar, ...cell })),
  );
  const isolates = [...new Set(cells.map(({ isolate }) => isolate))].sort(compareNames);
  if (isolates.length < 2) return null;
  const { unit } = analysis.trait;
  const full = unit === '%' ? 100 : Math.max(1e-9, ...cells.map(shownValue));
  const arrows = analysis.check
    ? ` ▼ is more resistant than ${analysis.check} to that isolate, and ▲ less.`
    : '';
  return (
    <Figure
      title="Cultivar × isolate"
      caption={`${traitTitle(analysis)}.${arrows} An empty cell was not tested.`}
      table={() =>
        cells.map((cell) => ({
          cultivar: cell.cultivar,
          isolate: cell.isolate,
          mean: shownValue(cell),
          lower_95: cell.adjusted?.lower,
          upper_95: cell.adjusted?.upper,
          verdict: verdictText(cell.verdict),
        }))
      }
    >
      <RowChart
        rows={rows}
        hideAxis
        top={24}
        ticks={[0, isolates.length]}
        label=""
        extras={({ x, top }) =>
          isolates.map((isolate, column) => (
            <text
              key={isolate}
              x={x(column + 0.5)}
              y={top - 8}
              textAnchor="middle"
              fill="var(--ink)"
              fontWeight={600}
            >
              {shortened(isolate || 'Not recorded', Math.max(3, Math.floor((x(1) - x(0)) / 7.5)))}
            </text>
          ))
        }
        marks={({ cultivar, byIsolate }, y, { x }) =>
          byIsolate.map((cell) => {
            const [column, value] = [isolates.indexOf(cell.isolate), shownValue(cell)];
            const colour = severityColour((100 * value) / full, analysis.gradeLimits);
            return (
              <ChartLink
                key={cell.isolate}
                href={leaves({ cultivar, isolate: cell.isolate })}
                title={`${cultivar}, ${cell.isolate}: ${amount(value, unit)}`}
              >
                <rect
                  x={x(column)}
                  y={y - 15}
                  width={x(1) - x(0)}
                  height={30}
                  fill={colour}
                  stroke="var(--card)"
                  strokeWidth={2}
                />
                <text x={x(column + 0.5)} y={y + 4} textAnchor="middle" fill={inkOn(colour)}>
                  {amount(value)} {ARROWS[cell.verdict]}
                </text>
              </ChartLink>
            );
          })
        }
      />
    </Figure>
  );
}
