import { type ReactNode, useState } from 'react';
import {
  CartesianGrid,
  ComposedChart,
  ResponsiveContainer,
  usePlotArea,
  XAxis,
  ZIndexLayer,
} from 'recharts';
import { AXIS, axisLabel, ChartLink, domainOf, GRID, shortened } from './axes.tsx';

export interface ChartRow {
  name: string;
  href: string;
  /** Marks a check. */
  tag?: string | null;
  /** Starts a section that does not compare with the one above. */
  heading?: string;
}

export interface Plot {
  /** The pixel at which a value lies. */
  x(value: number): number;
  top: number;
  bottom: number;
  right: number;
  narrow: boolean;
}

interface RowChartProps<Row> {
  rows: Row[];
  ticks: number[];
  label: string;
  /** Draws one row's marks, centred on `y`. */
  marks(row: Row, y: number, plot: Plot): ReactNode;
  /** Draws what belongs to no row: a legend, a reference line. */
  extras?(plot: Plot): ReactNode;
  /** Room for `extras` above, and for `marks` on the right, when the chart is wide and when narrow. */
  top?: number;
  right?: [wide: number, narrow: number];
  hideAxis?: boolean;
}

const ROW = 30;
const AXIS_HEIGHT = 42;
const LETTER = 7.2;

/** The line that each row is on, where a heading takes one of its own. */
function linesOf(rows: ChartRow[]): number[] {
  let line = -1;
  return rows.map(({ heading }) => {
    line += heading ? 2 : 1;
    return line;
  });
}

function Rows<Row extends ChartRow>({
  rows,
  ticks,
  marks,
  extras,
  narrow,
  letters,
}: RowChartProps<Row> & { narrow: boolean; letters: number }): ReactNode {
  const area = usePlotArea();
  if (!area) return null;
  const [low, high] = domainOf(ticks);
  const x = (value: number) => area.x + ((value - low) / (high - low)) * area.width;
  const plot = { x, narrow, top: area.y, bottom: area.y + area.height, right: area.x + area.width };
  const lines = linesOf(rows);
  return (
    <ZIndexLayer zIndex={600}>
      {extras?.(plot)}
      {rows.map((row, index) => {
        const y = area.y + ((lines[index] ?? 0) + 0.5) * ROW;
        return (
          <g key={row.href}>
            {row.heading && (
              <text x={0} y={y - ROW + 8} fill="var(--muted)" fontWeight={600}>
                {row.heading}
              </text>
            )}
            <ChartLink href={row.href} title={`${row.name}: see the leaves`}>
              <text
                className="row-name"
                x={area.x - 12}
                y={row.tag ? y : y + 4}
                textAnchor="end"
                fill="var(--ink)"
                fontSize={13}
                fontWeight={row.tag ? 650 : 450}
              >
                {shortened(row.name, letters)}
              </text>
            </ChartLink>
            {row.tag && (
              <text x={area.x - 12} y={y + 11} textAnchor="end" fill="var(--muted)" fontSize={10}>
                {row.tag}
              </text>
            )}
            {marks(row, y, plot)}
          </g>
        );
      })}
    </ZIndexLayer>
  );
}

/** A row for each cultivar along one value axis: the frame of most charts here. */
export function RowChart<Row extends ChartRow>(props: RowChartProps<Row>): ReactNode {
  const { rows, ticks, label, top = 6, right = [16, 16], hideAxis } = props;
  const [narrow, setNarrow] = useState(false);
  const letters = narrow ? 13 : 28;
  const longest = Math.max(
    ...rows.map(({ name, tag }) => Math.max(name.length, 0.78 * (tag?.length ?? 0))),
  );
  const left = 16 + LETTER * Math.min(letters, longest);
  const height = top + ((linesOf(rows).at(-1) ?? 0) + 1) * ROW + (hideAxis ? 0 : AXIS_HEIGHT);
  return (
    <ResponsiveContainer height={height} onResize={(width) => setNarrow(width < 560)}>
      <ComposedChart
        data={ticks.map((value) => ({ value }))}
        margin={{ top, left, right: right[narrow ? 1 : 0], bottom: 0 }}
        accessibilityLayer={false}
      >
        {!hideAxis && <CartesianGrid horizontal={false} {...GRID} />}
        <XAxis
          hide={hideAxis}
          type="number"
          dataKey="value"
          domain={domainOf(ticks)}
          ticks={ticks}
          height={AXIS_HEIGHT}
          label={axisLabel(label)}
          {...AXIS}
        />
        <Rows {...props} narrow={narrow} letters={letters} />
      </ComposedChart>
    </ResponsiveContainer>
  );
}
