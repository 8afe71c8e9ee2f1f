import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';

export const AXIS = {
  stroke: 'var(--line)',
  tick: { fill: 'var(--muted)' },
  tickLine: false,
} as const;
export const GRID = { stroke: 'var(--faint)' } as const;

export function axisLabel(value: string, upright = false) {
  const place = upright
    ? ({ angle: -90, position: 'insideLeft', offset: 8 } as const)
    : ({ position: 'insideBottom', offset: 4 } as const);
  return { value, fill: 'var(--muted)', style: { textAnchor: 'middle' }, ...place } as const;
}

/** Round ticks that take in zero and all the values. */
export function ticksFor(values: number[]): number[] {
  const [low, high] = [Math.min(0, ...values), Math.max(1, ...values)];
  const magnitude = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step =
    ([1, 2, 5].find((factor) => (high - low) / (factor * magnitude) <= 7) ?? 10) * magnitude;
  const [first, last] = [Math.floor(low / step), Math.ceil(high / step)];
  return Array.from({ length: last - first + 1 }, (_, index) =>
    Number(((first + index) * step).toPrecision(6)),
  );
}

export function domainOf(ticks: number[]): [number, number] {
  return [ticks[0] ?? 0, ticks.at(-1) ?? 1];
}

export function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** A link inside a chart, with a tooltip. */
export function ChartLink({
  href,
  title,
  children,
}: {
  href: string;
  title: string;
  children: ReactNode;
}): ReactNode {
  const router = useRouter();
  return (
    <a
      href={href}
      aria-label={title}
      onClick={(event) => {
        if (event.metaKey || event.ctrlKey) return;
        event.preventDefault();
        router.push(href);
      }}
    >
      <title>{title}</title>
      {children}
    </a>
  );
}
