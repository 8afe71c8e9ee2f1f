import { randomLcg, randomNormal } from 'd3-random';
import { expect, test } from 'vitest';
import { replicateAlerts } from './replicate-alerts.ts';

/** 12 cultivars × 2 isolates × 3 replicates × 2 days, with a usual spread between replicates. */
function trial(seed, swapped) {
  const normal = randomNormal.source(randomLcg(seed))();
  return [1, 2].flatMap((inoculationId) =>
    ['1', '2', '3'].flatMap((block) => {
      const blockEffect = 0.05 * normal();
      return Array.from({ length: 12 }, (_, at) => {
        const real =
          swapped && inoculationId === 1 && block === '2' && at % 11 === 0 ? 11 - at : at;
        const unit = {
          id: `${inoculationId} ${block} ${at}`,
          inoculationId,
          block,
          cultivar: `C${at}`,
          trial: '',
        };
        const level = 0.15 + 0.085 * real + blockEffect + 0.08 * normal();
        return [0.6, 1].map((share, dpi) => {
          const angle = Math.max(0, share * level + 0.04 * normal());
          return { unit, dpi, angle, severity: 100 * Math.sin(angle) ** 2 };
        });
      }).flat();
    }),
  );
}

const SEEDS = Array.from({ length: 200 }, (_, seed) => 7919 * (seed + 1));

test('at most one sound trial in twenty raises an alert', () => {
  const share =
    SEEDS.filter((seed) => replicateAlerts(1, trial(seed, false)).length > 0).length / SEEDS.length;
  expect(share).toBeLessThanOrEqual(0.05);
});

test('labels swapped between the two checks are nearly always named as such', () => {
  const named = (seed) =>
    replicateAlerts(1, trial(seed, true)).filter(({ message }) =>
      /^C(0|11), replicate 2.*swapped with that of C(0|11),/.test(message),
    ).length > 0;
  expect(SEEDS.filter(named).length / SEEDS.length).toBeGreaterThan(0.95);
});
