import { randomLcg } from 'd3-random';
import { agreement } from '#statistics';

const RESAMPLES = 1000;

export type Target = { atLeast: number } | { atMost: number } | null;

export const mean = (values: number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

export function percentWhere<Item>(items: Item[], holds: (item: Item) => boolean): number {
  return (100 * items.filter(holds).length) / items.length;
}

/** Lin's concordance correlation coefficient. */
export function concordance(pairs: { truth: number; measured: number }[]): number {
  return (
    agreement(pairs.map(({ truth, measured }) => ({ reference: truth, estimate: measured }))).ccc ??
    Number.NaN
  );
}

/** Photos of one leaf are not independent, so whole groups are drawn. */
function bootstrap<Item extends { group: string }>(
  items: Item[],
  statistic: (items: Item[]) => number,
): number[] {
  const groups = [...new Set(items.map(({ group }) => group))].map((name) =>
    items.filter(({ group }) => group === name),
  );
  const random = randomLcg(1);
  const values = Array.from({ length: RESAMPLES }, () =>
    statistic(groups.flatMap(() => groups[Math.floor(random() * groups.length)]!)),
  )
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
  return [0.025, 0.975].map((share) => values[Math.floor(share * values.length)] ?? Number.NaN);
}

/** Prints a Markdown table, a row at a time. */
export class Scoreboard {
  readonly missed: string[] = [];
  readonly details: string[] = [];

  constructor() {
    console.log('| Check | n | Result | 95% interval | Target | |\n|---|---|---|---|---|---|');
  }

  score<Item extends { group: string }>(
    name: string,
    items: Item[],
    statistic: (items: Item[]) => number,
    target: Target = null,
    digits = 1,
  ): void {
    const value = statistic(items);
    const interval = bootstrap(items, statistic).map((end) => end.toFixed(digits));
    const met = target && ('atLeast' in target ? value >= target.atLeast : value <= target.atMost);
    const wanted = !target
      ? ''
      : 'atLeast' in target
        ? `≥ ${target.atLeast}`
        : `≤ ${target.atMost}`;
    this.row(name, items.length, value.toFixed(digits), interval.join('–'), wanted, met);
  }

  row(
    name: string,
    count: number,
    result: string,
    interval: string,
    target: string,
    met: boolean | null,
  ): void {
    if (met === false) this.missed.push(name);
    console.log(
      `| ${[name, count, result, interval, target, met === null ? '' : met ? 'met' : '**missed**'].join(' | ')} |`,
    );
  }
}
