import { groupBy, list, median } from '#statistics';
import { type Alert, alert, pageOf, percent } from './alert.ts';
import { onDay, type Tray, unitText } from './trays.ts';

/** In standard deviations of a replicate, from the nearest of its fellows. */
const FAR = 5.5;
/** On the angular scale: from 10% to 27%, or from 40% to 62%. */
const LEAST_GAP = 0.22;
/** The median gap between two normal values, in standard deviations. */
const MEDIAN_GAP = 0.954;

interface Stray {
  tray: Tray;
  fellows: Tray[];
  gap: number;
}

/** Among the trays of one inoculation and day, allowing for blocks that are higher as a whole. */
function straysAmong(trays: Tray[]): Stray[] {
  const cultivars = [...groupBy(trays, ({ unit }) => unit.cultivar).values()].filter(
    (own) => own.length > 2,
  );
  const offsets = cultivars.flatMap((own) => {
    const usual = median(own.map(({ angle }) => angle));
    return own.map(({ unit, angle }) => ({ block: unit.block, offset: angle - usual }));
  });
  const blocks = new Map(
    [...groupBy(offsets, ({ block }) => block)].map(([block, own]) => [
      block,
      own.length > 4 ? median(own.map(({ offset }) => offset)) : 0,
    ]),
  );
  const level = ({ unit, angle }: Tray) => angle - (blocks.get(unit.block) ?? 0);
  const gaps = cultivars.flatMap((own) =>
    own.flatMap((tray, at) =>
      own.slice(at + 1).map((other) => Math.abs(level(tray) - level(other))),
    ),
  );
  const limit = Math.max(LEAST_GAP, (FAR * median(gaps)) / MEDIAN_GAP);
  return cultivars.flatMap((own) =>
    own.flatMap((tray) => {
      const fellows = own.filter((other) => other !== tray);
      const [low, high] = [Math.min(...fellows.map(level)), Math.max(...fellows.map(level))];
      const gap = level(tray) - Math.min(high, Math.max(low, level(tray)));
      return Math.abs(gap) > Math.max(limit, high - low) ? [{ tray, fellows, gap }] : [];
    }),
  );
}

/** A replicate far from its fellows, told once, for the day on which it is farthest. */
export function replicateAlerts(experimentId: number, trays: Tray[]): Alert[] {
  const strays = [...groupBy(trays, ({ unit, dpi }) => `${unit.inoculationId} ${dpi}`).values()]
    .flatMap(straysAmong)
    .sort((a, b) => Math.abs(b.gap) - Math.abs(a.gap));
  return [...groupBy(strays, ({ tray }) => tray.unit.id).values()].map((own) => {
    const [{ tray, fellows, gap }] = own as [Stray];
    const { unit, dpi, severity } = tray;
    const partner = strays.find(
      (other) =>
        other.tray.dpi === dpi &&
        other.tray.unit.trial === unit.trial &&
        Math.abs(other.gap + gap) < Math.abs(gap) / 2,
    );
    const advice = partner
      ? `Its label may be swapped with that of ${unitText(partner.tray.unit)}.`
      : 'Check its label and its droplets.';
    return alert(
      'replicate-disagrees',
      [unit.id],
      `${unitText(unit)} has ${percent(severity)}${onDay(dpi)}, but its fellows have ${list(fellows.map((other) => percent(other.severity)))}. ${advice}`,
      pageOf('/experiment/leaves/', {
        id: experimentId,
        cultivar: unit.cultivar,
        inoculation: unit.inoculationId,
        dpi,
      }),
    );
  });
}
