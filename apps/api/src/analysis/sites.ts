import {
  areaInMm2,
  equivalentDiameter,
  proposedReaction,
  type Site,
  spreads,
  type Trait,
} from '#grading';
import { groupBy, mean } from '#statistics';
import type { Ledger, Reading } from './ledger.ts';

const LESION_TRAITS: readonly Trait[] = ['lesion-diameter', 'growth-rate', 'infection-efficiency'];

export function isLesionTrait(key: string): boolean {
  return LESION_TRAITS.some((trait) => trait === key);
}

/** Each droplet is taken to lie at one of the largest lesions. Null without a scale. */
function diametersOf(reading: Reading, droplets: number): number[] | null {
  const { diameterMm, lesionPixels, leafPixels, pixelsPerMm, thrownOut } = reading;
  if (diameterMm !== null) return [diameterMm];
  if (!lesionPixels || !pixelsPerMm) return null;
  return Array.from({ length: droplets }, (_, at) => {
    const pixels = thrownOut ? (leafPixels ?? 0) / droplets : (lesionPixels[at] ?? 0);
    return equivalentDiameter(areaInMm2(pixels, pixelsPerMm) ?? 0);
  });
}

/** The droplet sites of each reading that has a scale or a person's word. */
export function sitesOf({ experiment, readings }: Ledger): Map<Reading, Site[]> {
  const droplets = experiment.plan?.droplets ?? 1;
  const sites = new Map<Reading, Site[]>();
  for (const leaf of groupBy(readings, ({ leafId }) => leafId).values()) {
    const days = leaf
      .toSorted((a, b) => (a.dpi ?? 0) - (b.dpi ?? 0))
      .map((reading) => ({ reading, diameters: diametersOf(reading, droplets) }));
    const sound = days.filter(({ reading }) => !reading.exclusion && !reading.otherSide);
    for (const { reading, diameters } of days) {
      const scored = reading.thrownOut ? null : reading.scoredSites;
      const own = scored
        ? scored.map((site, at) => ({
            ...site,
            diameterMm: diameters?.[at] ?? null,
            confirmed: true,
          }))
        : diameters?.map((diameterMm, at) => {
            const course = sound.flatMap((day) => day.diameters?.[at] ?? []);
            return {
              reaction: proposedReaction(diameterMm, course),
              sporulation: null,
              diameterMm,
              confirmed: false,
            };
          });
      if (own) sites.set(reading, own);
    }
  }
  return sites;
}

/**
 * Each reading's value of a lesion trait; null where it has none. Only spreading lesions have a size,
 * but a replicate without any counts as 0 mm, or the most resistant would drop out.
 */
export function lesionValues(
  readings: Reading[],
  sites: Map<Reading, Site[]>,
  trait: Trait,
): (number | null)[] {
  const spreading = (reading: Reading) => sites.get(reading)?.filter(spreads) ?? [];
  const trayOf = ({ unit, dpi }: Reading) =>
    trait === 'growth-rate' ? unit.id : `${unit.id} ${dpi}`;
  const infected = readings.filter((reading) => spreading(reading).length > 0);
  const [trays, leaves] = [
    new Set(infected.map(trayOf)),
    new Set(infected.map(({ leafId }) => leafId)),
  ];
  return readings.map((reading) => {
    const own = sites.get(reading);
    if (!own) return null;
    if (trait === 'infection-efficiency') return (100 * spreading(reading).length) / own.length;
    // Whoever used the calipers has judged what to measure.
    if (reading.diameterMm !== null && !reading.scoredSites) return reading.diameterMm;
    if (own.some(({ diameterMm }) => diameterMm === null)) return null;
    if (spreading(reading).length)
      return mean(spreading(reading).map(({ diameterMm }) => diameterMm ?? 0));
    // A lesion that spreads later grows from whatever it is now.
    if (trait === 'growth-rate' && leaves.has(reading.leafId)) return own[0]?.diameterMm ?? 0;
    return trays.has(trayOf(reading)) ? null : 0;
  });
}
