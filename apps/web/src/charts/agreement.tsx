import type { ReactNode } from 'react';
import {
  CartesianGrid,
  ReferenceLine,
  ResponsiveContainer,
  Scatter,
  ScatterChart,
  XAxis,
  YAxis,
} from 'recharts';
import { amount } from '../ui/format.ts';
import { href } from '../ui/url.ts';
import { AXIS, axisLabel, ChartLink, GRID } from './axes.tsx';
import { Figure } from './figure.tsx';

interface Scored {
  observationId: string | null;
  personPercent: number | null;
  modelPercent: number | null;
}

const RANGE = { type: 'number' as const, domain: [0, 100], ticks: [0, 25, 50, 75, 100], ...AXIS };

function Dot({ cx, cy, payload }: { cx?: number; cy?: number; payload?: Scored }): ReactNode {
  const title = `By eye ${amount(payload?.personPercent, '%')}, model ${amount(payload?.modelPercent, '%')}`;
  return (
    <ChartLink href={href('/leaf/', { id: payload?.observationId })} title={title}>
      <circle cx={cx} cy={cy} r={5} fill="var(--better)" fillOpacity={0.7} />
    </ChartLink>
  );
}

export function AgreementChart({ leaves }: { leaves: Scored[] }): ReactNode {
  const table = () =>
    leaves.map((leaf) => ({
      observation: leaf.observationId,
      by_eye_percent: leaf.personPercent,
      model_percent: leaf.modelPercent,
    }));
  return (
    <Figure
      title="Model against eye"
      caption="Each dot is a leaf. Those on the line agree exactly."
      table={table}
    >
      <ResponsiveContainer aspect={1.15} maxHeight={460}>
        <ScatterChart margin={{ top: 10, right: 14 }}>
          <CartesianGrid {...GRID} />
          <XAxis
            dataKey="personPercent"
            height={46}
            label={axisLabel('Severity by eye (%)')}
            {...RANGE}
          />
          <YAxis
            dataKey="modelPercent"
            label={axisLabel("Model's severity (%)", true)}
            {...RANGE}
          />
          <ReferenceLine
            segment={[
              { x: 0, y: 0 },
              { x: 100, y: 100 },
            ]}
            stroke="var(--muted)"
            strokeDasharray="4 4"
          />
          <Scatter data={leaves} shape={<Dot />} isAnimationActive={false} />
        </ScatterChart>
      </ResponsiveContainer>
    </Figure>
  );
}
