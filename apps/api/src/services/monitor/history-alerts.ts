import { groupBy, mean, median, TRANSFORMS } from '#statistics';
import { controlDayOf, type Ledger } from '../../analysis/ledger.ts';
import { visible } from '../access.ts';
import type { Context } from '../context.ts';
import { type Trial, trialById } from '../editing.ts';
import { wholeLedger } from '../remember.ts';
import { type Alert, alert, pageOf, percent } from './alert.ts';
import { type Tray, traysOf } from './trays.ts';

const TRIALS_COMPARED = 4;
/** On the angular scale: from 5% to 32%, or from 30% to 69%. */
const FAR = 0.4;
/** With fewer in common, a cultivar that moved cannot be told from a trial that did. */
const LEAST_SHARED = 3;

type Levels = Map<string, { cultivar: string; isolate: string | null; angle: number }>;

/** Each cultivar with each isolate, on the control day or else the last. */
function levelsIn(ledger: Ledger): Levels {
  const { experiment } = ledger;
  const inoculated = traysOf(ledger).filter(({ unit }) => !unit.mock);
  const days = new Set(inoculated.map(({ dpi }) => dpi ?? -1));
  const controlDay = controlDayOf(experiment) ?? -1;
  if (experiment.plan && !days.has(controlDay)) return new Map();
  const day = days.has(controlDay) ? controlDay : Math.max(...days);
  const groups = groupBy(
    inoculated.filter(({ dpi }) => (dpi ?? -1) === day),
    ({ unit }) => `${unit.cultivar}/${unit.isolate}`,
  );
  return new Map(
    [...groups]
      .filter(([, own]) => own.length > 1)
      .map(([key, own]) => {
        const [{ unit }] = own as [Tray];
        return [
          key,
          {
            cultivar: unit.cultivar,
            isolate: unit.isolate,
            angle: median(own.map(({ angle }) => angle)),
          },
        ];
      }),
  );
}

function levelsOf(context: Context, experiment: Pick<Trial, 'id' | 'revision'>): Promise<Levels> {
  return context.memory.recall(
    [experiment],
    ['levels'],
    async () => levelsIn(await wholeLedger(context, await trialById(context, experiment.id))),
    ({ size }) => size,
  );
}

/** Disease pressure differs between trials, so each is shifted by how the shared cultivars moved. */
export async function historyAlerts(context: Context, experiment: Trial): Promise<Alert[]> {
  const { id, protocol, generated } = experiment;
  if (generated) return [];
  const levels = await levelsOf(context, experiment);
  if (levels.size < LEAST_SHARED) return [];
  const earlier = await context.db.experiment.findMany({
    where: {
      ...visible(context),
      id: { lt: id },
      generated: false,
      protocol: { name: protocol.name },
      observations: { some: {} },
      entries: { some: { role: null, cultivar: { entries: { some: { experimentId: id } } } } },
    },
    select: { id: true, revision: true },
    orderBy: { id: 'desc' },
    take: TRIALS_COMPARED,
  });
  const expected = new Map<string, number[]>();
  for (const other of earlier) {
    const then = await levelsOf(context, other);
    const shared = [...levels].flatMap(([key, now]) =>
      then.has(key) ? [{ key, now: now.angle, was: then.get(key)?.angle ?? 0 }] : [],
    );
    if (shared.length < LEAST_SHARED) continue;
    const shift = median(shared.map(({ now, was }) => now - was));
    // Resistance stays near zero under any pressure, so a cultivar must be far from both.
    for (const { key, was } of shared)
      expected.set(key, [...(expected.get(key) ?? []), was, was + shift]);
  }
  const { back } = TRANSFORMS.angular;
  return [...levels].flatMap(([key, { cultivar, isolate, angle }]) => {
    const before = expected.get(key);
    if (!before?.every((was) => Math.abs(angle - was) > FAR)) return [];
    return alert(
      'far-from-history',
      [key],
      `${cultivar} has ${percent(back(angle))}${isolate ? ` with ${isolate}` : ''}, where earlier experiments suggest ${percent(back(mean(before)))}. Check that it is the right plant.`,
      pageOf('/cultivar/', { name: cultivar }),
    );
  });
}
