import type { ReactNode } from 'react';
import { counted, gradeRange } from '#grading';
import { gradeColour, inkOn } from '../ui/severity.tsx';
import { ChartLink } from './axes.tsx';
import { type ChartProps, chartRows } from './cultivar-rows.ts';
import { Figure } from './figure.tsx';
import { type Plot, RowChart } from './row-chart.tsx';

const sum = (counts: number[]) => counts.reduce((total, count) => total + count, 0);

function Legend({ limits, plot: { right } }: { limits: number[]; plot: Plot }): ReactNode {
  const step = Math.min(62, right / limits.length);
  return [...limits.keys()].map((grade) => {
    const [x, colour] = [right - (limits.length - grade) * step, gradeColour(grade, limits)];
    return (
      <g key={grade} fontSize={10.5} textAnchor="middle">
        <rect x={x} y={0} width={step - 1} height={15} fill={colour} />
        <text x={x + step / 2} y={11.5} fill={inkOn(colour)} fontWeight={600}>
          {grade}
        </text>
        <text x={x + step / 2} y={28} fill="var(--muted)">
          {gradeRange(grade, limits)}
        </text>
      </g>
    );
  });
}

export function GradesChart(props: ChartProps): ReactNode {
  const { gradeLimits: limits, trait, cultivars } = props.analysis;
  const table = () =>
    cultivars.nodes.map(({ cultivar, gradeCounts }) => ({
      cultivar,
      ...Object.fromEntries(gradeCounts.map((count, grade) => [`grade_${grade}`, count])),
    }));
  return (
    <Figure
      title="Grades"
      caption="Each bar is a cultivar's leaves; the numbers count them."
      table={table}
    >
      <RowChart
        rows={chartRows(props)}
        top={40}
        ticks={[0, 25, 50, 75, 100]}
        label="Share of leaves (%)"
        extras={(plot) => <Legend limits={limits} plot={plot} />}
        marks={({ cultivar, gradeCounts }, y, { x }) =>
          [...gradeCounts.entries()].map(([grade, count]) => {
            if (count === 0) return null;
            const edge = (grades: number) =>
              x((100 * sum(gradeCounts.slice(0, grades))) / sum(gradeCounts));
            const [left, width, colour] = [
              edge(grade),
              edge(grade + 1) - edge(grade),
              gradeColour(grade, limits),
            ];
            return (
              <ChartLink
                key={grade}
                href={props.leaves({ cultivar, grade, dpi: trait.days.at(-1) })}
                title={`${cultivar}: ${counted(count, 'leaf', 'leaves')} of grade ${grade}`}
              >
                <rect
                  x={left}
                  y={y - 11}
                  width={width}
                  height={22}
                  fill={colour}
                  stroke="var(--card)"
                />
                {width > 9 * String(count).length + 6 && (
                  <text
                    x={left + width / 2}
                    y={y + 4}
                    textAnchor="middle"
                    fontSize={11}
                    fill={inkOn(colour)}
                  >
                    {count}
                  </text>
                )}
              </ChartLink>
            );
          })
        }
      />
    </Figure>
  );
}
