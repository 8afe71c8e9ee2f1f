import { groupBy, mean } from '#statistics';
import { resultsOf } from '../../analysis/results.ts';
import type { Context } from '../context.ts';
import type { Trial } from '../editing.ts';
import {
  type CultivarRow,
  type LeafRow,
  type ReplicateRow,
  type Row,
  SHARE_OF,
} from './columns.ts';

/** A row for each replicate on each day. */
export function replicateRowsOf(leaves: LeafRow[], { protocol, diseases }: Trial): ReplicateRow[] {
  const trays = groupBy(leaves, ({ trial, cultivar, isolate, replicate, dpi }) =>
    JSON.stringify([trial, cultivar, isolate, replicate, dpi]),
  );
  const highest = protocol.gradeLimits.length - 1;
  return [...trays.values()].map((own) => {
    const [{ trial, cultivar, isolate, replicate, dpi, ...first }] = own as [LeafRow];
    const meanOf = (read: (leaf: LeafRow & Row) => unknown) => {
      const values = own.map(read).filter((value) => typeof value === 'number');
      return values.length ? mean(values) : null;
    };
    const count = (...wanted: string[]) =>
      own.filter((l) => wanted.includes(l.status ?? '')).length;
    const shares = diseases.map((disease) => SHARE_OF + disease);
    return {
      trial,
      cultivar,
      isolate,
      replicate,
      dpi,
      severityPercent: meanOf((leaf) => leaf.severityPercent),
      diseaseIndex: meanOf(({ grade }) => grade && (100 * grade) / highest),
      incidencePercent: meanOf((leaf) => (leaf.severityPercent ?? leaf.grade) && 100),
      lesionDiameterMm: meanOf((leaf) => leaf.lesionDiameterMm),
      infectionEfficiencyPercent: meanOf((leaf) => leaf.infectionEfficiencyPercent),
      leavesCounted: count('measured', 'thrown-out'),
      leavesExcluded: count('excluded'),
      leavesMissing: count('missing'),
      mock: first.mock,
      checkRole: first.checkRole,
      withheld: first.withheld,
      experiment: first.experiment,
      inoculationDate: first.inoculationDate,
      ...Object.fromEntries(shares.map((key) => [key, meanOf((leaf) => leaf[key])])),
    };
  });
}

/** The ranking, then the experiment's cultivars that are not in it. */
export async function cultivarRowsOf(context: Context, experiment: Trial): Promise<CultivarRow[]> {
  const { analysis, cultivars } = await resultsOf(context, { experimentIds: [experiment.id] });
  const entries = await context.db.entry.findMany({
    where: { experimentId: experiment.id },
    include: { cultivar: true },
    orderBy: { id: 'asc' },
  });
  const entryOf = new Map(entries.map((entry) => [entry.cultivar.name, entry]));
  const resultOf = new Map(cultivars.map((result) => [result.cultivar, result]));
  return [...new Set([...resultOf.keys(), ...entryOf.keys()])].map((cultivar) => {
    const [result, entry] = [resultOf.get(cultivar), entryOf.get(cultivar)];
    return {
      cultivar,
      checkRole: entry?.role?.toLowerCase() ?? null,
      rank: result?.rank ?? null,
      group: result?.group == null ? null : result.group + 1,
      verdict: result?.verdict ?? 'missing',
      trait: analysis.trait.label,
      unit: analysis.trait.unit,
      days: analysis.trait.days.join(';') || null,
      observedMean: result?.observed ?? null,
      adjustedMean: result?.adjusted?.value ?? null,
      lower: result?.adjusted?.lower ?? null,
      upper: result?.adjusted?.upper ?? null,
      blup: result?.blup?.value ?? null,
      scale: analysis.scale,
      check: analysis.check,
      differenceFromCheck: result?.versusCheck?.difference ?? null,
      differenceSe: result?.versusCheck?.se ?? null,
      pDunnett: result?.versusCheck?.p ?? null,
      letters: result?.letters ?? null,
      diseaseIndex: result?.diseaseIndex ?? null,
      replicates: result?.replicates.length ?? 0,
      leaves: result?.leaves ?? 0,
      decision: entry?.decision?.toLowerCase() ?? null,
      note: entry?.note ?? null,
      experiment: experiment.name,
    };
  });
}
