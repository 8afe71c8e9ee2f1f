import type { ReactNode } from 'react';
import { counted, diseaseColumn, LEVELS, STAGES } from '#grading';
import { diseaseColour, diseaseName, levelText } from '../leaves/diseases.tsx';
import { amount } from '../ui/format.ts';
import { ChartLink, ticksFor } from './axes.tsx';
import { type ChartProps, chartRows } from './cultivar-rows.ts';
import { Figure } from './figure.tsx';
import { RowChart } from './row-chart.tsx';

type Diseases = ChartProps['rows'][number]['diseases'];

const totalOf = (diseases: Diseases) =>
  diseases.reduce((total, { meanPercent }) => total + (meanPercent ?? 0), 0);
const LEGEND = { width: 104, line: 18, across: 3 };

export function DiseaseChart(props: ChartProps): ReactNode {
  const { analysis, rows, leaves } = props;
  const found = [...analysis.diseases.entries()].filter(([at]) =>
    rows.some(({ diseases }) => diseases[at]?.meanPercent),
  );
  if (found.length === 0) return null;
  const table = () =>
    rows.map(({ cultivar, diseases }) => ({
      cultivar,
      ...Object.fromEntries(
        diseases.map(({ disease, meanPercent }) => [
          diseaseColumn(disease, 'percent'),
          meanPercent,
        ]),
      ),
    }));
  return (
    <Figure
      title="Disease by disease"
      caption="Each disease's mean share of the leaf. Choose a disease above to rank and test cultivars by it alone."
      table={table}
    >
      <RowChart
        rows={chartRows(props)}
        top={8 + LEGEND.line * Math.ceil(found.length / LEGEND.across)}
        ticks={ticksFor(rows.map(({ diseases }) => totalOf(diseases)))}
        label="Share of the leaf (%)"
        extras={({ right }) =>
          found.map(([at, disease], place) => (
            <g
              key={disease}
              transform={`translate(${right - LEGEND.width * (Math.min(found.length, LEGEND.across) - (place % LEGEND.across))} ${1 + LEGEND.line * Math.floor(place / LEGEND.across)})`}
            >
              <rect width={12} height={12} fill={diseaseColour(at)} stroke="var(--muted)" />
              <text x={17} y={10.5} fill="var(--ink)">
                {diseaseName(disease)}
              </text>
            </g>
          ))
        }
        marks={({ cultivar, diseases }, y, { x }) =>
          diseases.map(({ disease, meanPercent, stageCounts }, at) => {
            if (!meanPercent) return null;
            const start = totalOf(diseases.slice(0, at));
            const stages = STAGES.flatMap((stage, place) =>
              stageCounts[place] ? `${counted(stageCounts[place], 'leaf', 'leaves')} ${stage}` : [],
            );
            return (
              <ChartLink
                key={disease}
                href={leaves({ cultivar })}
                title={`${cultivar}, ${disease}: ${amount(meanPercent, '%')}; ${stages.join(', ')}`}
              >
                <rect
                  x={x(start)}
                  y={y - 10}
                  width={x(start + meanPercent) - x(start)}
                  height={20}
                  fill={diseaseColour(at)}
                  stroke="var(--muted)"
                  strokeWidth={0.6}
                />
              </ChartLink>
            );
          })
        }
      />
    </Figure>
  );
}

/** Levels name pairs of stages, so they are counted. */
export function LevelTable({ rows }: ChartProps): ReactNode {
  const levels = [...LEVELS.keys()].filter((level) =>
    rows.some(({ levelCounts }) => levelCounts[level]),
  );
  return (
    levels.length > 0 && (
      <section className="card scroll">
        <h2>Leaves with two diseases</h2>
        <table>
          <thead>
            <tr>
              <th>Cultivar</th>
              {levels.map((level) => (
                <th key={level} className="number">
                  Level {level}
                  <br />
                  {levelText(level)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ cultivar, levelCounts }) => (
              <tr key={cultivar}>
                <th scope="row">{cultivar}</th>
                {levels.map((level) => (
                  <td key={level} className="number">
                    {levelCounts[level] ?? '–'}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
    )
  );
}
