import { groupBy, mean, TRANSFORMS } from '#statistics';
import type { Ledger, Reading, Unit } from '../../analysis/ledger.ts';
import { isCounted } from '../../analysis/rulings.ts';

/** One replicate on one day. */
export interface Tray {
  unit: Unit;
  dpi: number | null;
  readings: Reading[];
  /** The mean of its leaves, in percent and on the angular scale. */
  severity: number;
  angle: number;
}

export function traysOf({ readings }: Ledger): Tray[] {
  const scored = readings.filter((reading) => isCounted(reading) && reading.severity !== null);
  return [...groupBy(scored, ({ unit, dpi }) => `${unit.id} ${dpi}`).values()].map((own) => {
    const [{ unit, dpi }] = own as [Reading];
    const severities = own.map(({ severity }) => severity ?? 0);
    return {
      unit,
      dpi,
      readings: own,
      severity: mean(severities),
      angle: mean(severities.map(TRANSFORMS.angular.forward)),
    };
  });
}

export function unitText({ cultivar, block, isolate }: Unit): string {
  return `${cultivar}, replicate ${block}${isolate ? ` with ${isolate}` : ''}`;
}

export const onDay = (dpi: number | null): string => (dpi === null ? '' : ` on day ${dpi}`);
