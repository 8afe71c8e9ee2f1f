import type { DrawnTray } from './tray.ts';

/** A tray for tests, with one leaf for each severity. */
export function trayOf(severities: number[], seed = 1, more: Partial<DrawnTray> = {}): DrawnTray {
  const leaves = severities.map((severityPercent, index) => ({
    severityPercent,
    seed: 7919 * (100 * seed + index),
  }));
  return { seed, pitch: 280, leaves, ...more };
}
