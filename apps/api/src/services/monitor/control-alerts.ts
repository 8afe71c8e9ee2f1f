import { groupBy, judgeBatches } from '#statistics';
import { controlDayOf, type Ledger } from '../../analysis/ledger.ts';
import type { Study } from '../../analysis/study.ts';
import { type Alert, alert, pageOf, percent } from './alert.ts';
import { onDay } from './trays.ts';

/** Past this share of the way to the control day, a susceptible check shows at least a trace. */
const EARLY_SHARE = 0.6;
const TRACE_PERCENT = 0.2;

/** The controls are judged as in the analysis, but a check is given until the control day. */
export function controlAlerts(
  { experiment }: Ledger,
  { rows, options, inoculations, protocol }: Study,
): Alert[] {
  const controlDay = controlDayOf(experiment);
  const byBatch = groupBy(rows, ({ trial }) => trial);
  return judgeBatches(rows, options, protocol.gradeLimits).flatMap(({ trial, controls, status }) =>
    controls.flatMap(({ kind, cultivar, isolate, severity, limit, passed }) => {
      if (passed || status === 'overridden') return [];
      const own = (byBatch.get(trial) ?? []).filter((row) =>
        kind === 'mock'
          ? row.mock
          : !row.mock && row.cultivar === cultivar && (row.isolate ?? null) === isolate,
      );
      const days = own.flatMap(({ dpi }) => dpi ?? []);
      const dpi = days.length
        ? (days.find((day) => day === controlDay) ?? Math.max(...days))
        : null;
      const early = dpi !== null && controlDay !== null && dpi < controlDay;
      if (
        kind === 'susceptible' &&
        early &&
        (dpi < EARLY_SHARE * controlDay || severity > TRACE_PERCENT)
      )
        return [];
      const inoculation = inoculations
        .filter(
          (each) =>
            each.trial === trial &&
            (kind === 'mock' ? each.mock : each.isolate === (isolate ?? '')),
        )
        .map(({ id }) => id);
      const href = pageOf('/experiment/leaves/', { id: experiment.id, cultivar, inoculation, dpi });
      const has = `has ${percent(severity)} disease${isolate ? ` with ${isolate}` : ''}${onDay(dpi)}${byBatch.size > 1 ? ` (batch ${trial})` : ''}`;
      const cause = [trial, cultivar, isolate];
      if (kind === 'mock')
        return alert(
          'mock-diseased',
          cause,
          `The mock ${has}; the limit is ${limit}%. The leaves may be contaminated.`,
          href,
        );
      if (kind === 'resistant')
        return alert(
          'resistant-check-diseased',
          cause,
          `The resistant check ${cultivar} ${has}; the limit is ${limit}%. Check its labels and the isolate.`,
          href,
        );
      return alert(
        'check-not-diseased',
        cause,
        `The susceptible check ${cultivar} ${has}, and should reach ${limit}%. The inoculum may have failed.`,
        href,
      );
    }),
  );
}
