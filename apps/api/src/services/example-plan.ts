import { randomLcg, randomNormal } from 'd3-random';
import type { DrawnTray } from '#inference';
import type { CheckRole } from '../generated/prisma/client.ts';

/** Named after trees, so that nobody takes these for findings on real cultivars. */
export const EXAMPLE_CULTIVARS: { name: string; severityOnDay5: number; role?: CheckRole }[] = [
  { name: 'Aspen', severityOnDay5: 62, role: 'SUSCEPTIBLE' },
  { name: 'Birch', severityOnDay5: 9 },
  { name: 'Cedar', severityOnDay5: 47 },
  { name: 'Hazel', severityOnDay5: 24 },
  { name: 'Juniper', severityOnDay5: 3, role: 'RESISTANT' },
  { name: 'Larch', severityOnDay5: 34 },
  { name: 'Rowan', severityOnDay5: 29, role: 'STANDARD' },
  { name: 'Willow', severityOnDay5: 13 },
];

const BLOCKS = [-0.03, 0, 0.03];
const LEAVES = 6;
/** The share of its day 5 area that a lesion has on each day. */
const GROWTH = { 3: 0.2, 4: 0.55, 5: 1 };
const PITCH = 340;
/** Makes a drawn leaflet about 60 mm long. */
const LABEL_MM = 25;

/** Replicates and leaves vary as in a real assay, on the angular scale. */
export function exampleTrays(): { path: string; tray: DrawnTray }[] {
  const normal = randomNormal.source(randomLcg(7))();
  return BLOCKS.flatMap((blockEffect, block) =>
    EXAMPLE_CULTIVARS.flatMap(({ name, severityOnDay5 }, cultivar) => {
      const seed = 100 * (block * EXAMPLE_CULTIVARS.length + cultivar + 1);
      const unit = Math.asin(Math.sqrt(severityOnDay5 / 100)) + blockEffect + 0.04 * normal();
      const final = Array.from(
        { length: LEAVES },
        () => 100 * Math.sin(Math.max(0, unit + 0.09 * normal())) ** 2,
      );
      return Object.entries(GROWTH).map(([day, share]) => ({
        path: `${name}/Rep ${block + 1}/Day ${day}/generated.jpg`,
        tray: {
          seed,
          pitch: PITCH,
          labelMm: LABEL_MM,
          leaves: final.map((severity, leaf) => ({
            seed: 7919 * (seed + leaf),
            severityPercent: severity * share,
          })),
        },
      }));
    }),
  );
}
