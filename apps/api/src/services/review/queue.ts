import { FLAGS } from '#grading';
import { groupBy, median, TRANSFORMS } from '#statistics';
import type { Ledger, Reading } from '../../analysis/ledger.ts';
import { isCounted } from '../../analysis/rulings.ts';
import { sitesOf } from '../../analysis/sites.ts';
import { readsSites } from './scores.ts';

export interface Waiting {
  id: number;
  /** Empty for a leaf that nothing speaks against. */
  reasons: string[];
  urgency: number;
}

/** On the angular scale: about three times the usual spread of a replicate's leaves. */
const ODD_ABOVE = 0.35;
const FALL_ABOVE = 3;
/** Uncertainty of this many points weighs as much as one reason. */
const DOUBT_UNIT = 15;

const angle = ({ severity }: Reading) => TRANSFORMS.angular.forward(severity ?? 0);
const percent = (severity: number | null) => `${Math.round(severity ?? 0)}%`;

/** The model's leaves that nobody has looked at, the least certain and the oddest first. */
export function reviewQueue(ledger: Ledger): Waiting[] {
  const readings = ledger.readings.filter((reading) => isCounted(reading) && !reading.thrownOut);
  const byTray = groupBy(readings, ({ unit, dpi }) => `${unit.id} ${dpi}`);
  const byLeaf = groupBy(readings, ({ leafId }) => leafId);
  const sites = readsSites(ledger.experiment.protocol) ? sitesOf(ledger) : null;
  return readings
    .filter(({ reviewed, modelVersion }) => !reviewed && modelVersion)
    .map((reading) => {
      const { id, unit, dpi, leafId, severity, flags, uncertainty } = reading;
      const others = byTray.get(`${unit.id} ${dpi}`)?.filter((other) => other !== reading) ?? [];
      const oddness =
        others.length > 1 ? Math.abs(angle(reading) - median(others.map(angle))) / ODD_ABOVE : 0;
      const higher = byLeaf
        .get(leafId)
        ?.find(
          (other) =>
            (other.dpi ?? 0) < (dpi ?? 0) && (other.severity ?? 0) > (severity ?? 0) + FALL_ABOVE,
        );
      const reasons = [
        ...flags.map((flag) => FLAGS[flag]),
        oddness > 1 &&
          `The other leaves of its replicate have about ${percent(median(others.map((other) => other.severity ?? 0)))}.`,
        higher && `It had more disease on day ${higher.dpi}: ${percent(higher.severity)}.`,
        sites?.get(reading)?.some(({ reaction }) => reaction === 'hr') &&
          'A small spot that has not grown is proposed as HR.',
      ].filter((reason) => typeof reason === 'string');
      return {
        id,
        reasons,
        urgency:
          2 * reasons.length + Math.min(1, oddness) + Math.min(1, (uncertainty ?? 0) / DOUBT_UNIT),
      };
    })
    .sort((a, b) => b.urgency - a.urgency || a.id - b.id);
}
