import type { Analysis, LeavesLink, Result, Row } from '../results/analysis.ts';
import type { ChartRow } from './row-chart.tsx';

export interface ChartProps {
  analysis: Analysis;
  /** The cultivars to draw, in the order of the ranking. */
  rows: Row[];
  leaves: LeavesLink;
}

export function groupName(group: Result['group'], { groups }: Analysis): string {
  if (group === null) return 'Immune, listed apart';
  return groups.length > 1 ? `Group ${group + 1}: compare only within it` : 'The others';
}

export function chartRows({ analysis, rows, leaves }: ChartProps): (Row & ChartRow)[] {
  const divided = new Set(analysis.cultivars.nodes.map(({ group }) => group)).size > 1;
  return rows.map((row, index) => ({
    ...row,
    name: row.cultivar,
    href: leaves({ cultivar: row.cultivar }),
    tag: row.role && `${row.role.toLowerCase()} check`,
    heading:
      divided && (index === 0 || rows[index - 1]?.group !== row.group)
        ? groupName(row.group, analysis)
        : undefined,
  }));
}

/** A verdict where there is no room for its words. */
export const ARROWS: Partial<Record<Result['verdict'], string>> = {
  MORE_RESISTANT: '▼',
  LESS_RESISTANT: '▲',
};

export function verdictColour(verdict: Result['verdict']): string {
  if (verdict === 'MORE_RESISTANT' || verdict === 'IMMUNE') return 'var(--better)';
  return verdict === 'LESS_RESISTANT'
    ? 'var(--worse)'
    : verdict === 'UNDECIDED'
      ? 'var(--muted)'
      : 'var(--ink)';
}
