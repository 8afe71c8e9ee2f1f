import { counted, type GradeLimits } from '#grading';
import { byteOrder, groupBy, mean } from '../collections.ts';
import type { AnalysisOptions, LeafRow } from '../input.ts';
import { blocker, info, type Note, warning } from '../notes.ts';
import type { Batch, ControlResult } from '../result.ts';
import { list, rounded } from '../wording.ts';
import { daysOf } from './readings.ts';

/** A grade alone stands for the middle of its range. */
function severityOf({ totalSeverity, severity, grade }: LeafRow, limits: GradeLimits): number {
  return totalSeverity ?? severity ?? ((limits[grade! - 1] ?? 0) + limits[grade!]!) / 2;
}

function controlsOf(
  batch: LeafRow[],
  { checks = [], controls, controlDpi }: AnalysisOptions,
  limits: GradeLimits,
): Pick<Batch, 'dpi' | 'controls'> {
  if (!controls) return { dpi: null, controls: [] };
  const results: ControlResult[] = [];
  const judgedDays: LeafRow[] = [];
  const judge = (kind: ControlResult['kind'], limit: number, rows: LeafRow[]): void => {
    const days = daysOf(rows);
    const dpi = days.find((day) => day === controlDpi) ?? days.at(-1) ?? null;
    const day = rows.filter((row) => (row.dpi ?? null) === dpi);
    const units = groupBy(day, (row) => `${row.cultivar}\0${row.replicate}`);
    const severity = mean(
      [...units.values()].map((unit) => mean(unit.map((row) => severityOf(row, limits)))),
    );
    const { cultivar, isolate } = day[0]!;
    judgedDays.push(day[0]!);
    results.push({
      kind,
      cultivar: kind === 'mock' ? null : cultivar,
      isolate: kind === 'mock' ? null : isolate || null,
      severity,
      limit,
      passed: kind === 'susceptible' ? severity >= limit - 1e-9 : severity <= limit + 1e-9,
    });
  };

  const scored = batch.filter((row) => (row.totalSeverity ?? row.severity ?? row.grade) != null);
  for (const { cultivar, role } of checks) {
    if (role === 'standard') continue;
    const limit = role === 'susceptible' ? controls.susceptibleAtLeast : controls.resistantAtMost;
    const own = scored.filter((row) => row.cultivar === cultivar && !row.mock);
    for (const rows of groupBy(own, (row) => row.isolate ?? '').values()) judge(role, limit, rows);
  }
  const mocks = scored.filter((row) => row.mock);
  if (mocks.length > 0) judge('mock', controls.mockAtMost, mocks);
  return { dpi: daysOf(judgedDays).at(-1) ?? null, controls: results };
}

export function judgeBatches(
  rows: readonly LeafRow[],
  options: AnalysisOptions,
  limits: GradeLimits,
): Batch[] {
  return [...groupBy(rows, (row) => row.trial ?? '')]
    .filter(([, batch]) => batch.some((r) => !r.mock && (r.severity ?? r.grade ?? r.value) != null))
    .sort(([a], [b]) => byteOrder(a, b))
    .map(([trial, batch]): Batch => {
      const judged = { trial, ...controlsOf(batch, options, limits), overrideReason: null };
      if (judged.controls.every((control) => control.passed)) {
        const proven = judged.controls.some((control) => control.kind === 'susceptible');
        return { ...judged, status: proven ? 'passed' : 'unvalidated' };
      }
      const reason = options.overrides?.find((each) => each.trial === trial)?.reason.trim();
      if (!reason) return { ...judged, status: 'withheld' };
      return { ...judged, status: 'overridden', overrideReason: reason };
    });
}

function failuresOf({ controls }: Batch): string {
  const failures = controls.filter((control) => !control.passed);
  return list(
    failures.map(({ kind, cultivar, isolate, severity, limit }) => {
      const who = kind === 'mock' ? 'the mock' : `the ${kind} check ${cultivar}`;
      const bound = kind === 'susceptible' ? 'at least' : 'at most';
      const against = isolate ? ` with ${isolate}` : '';
      return `${who} had ${rounded(severity)}% disease${against} (${bound} ${limit}% is required)`;
    }),
  );
}

function unvalidatedNote(unproven: Batch[], all: Batch[], options: AnalysisOptions): Note {
  if (!options.controls && options.checks?.length) {
    return info('controls-not-judged', 'The checks were not judged against a protocol’s limits.');
  }
  const subject =
    unproven.length === all.length ? 'The result' : `Batch ${list(unproven.map((b) => b.trial))}`;
  const message = `${subject} is unvalidated: no susceptible check shows that the inoculum worked.`;
  return warning(
    'unvalidated',
    message,
    'Include a susceptible check in every batch, and name it.',
  );
}

export function batchNotes(batches: Batch[], options: AnalysisOptions): Note[] {
  const notes = batches.flatMap((batch): Note[] => {
    const name = batch.trial ? `Batch ${batch.trial}` : 'The batch';
    if (batch.status === 'withheld') {
      const fix = 'Repeat the inoculation, or override the controls and give a reason.';
      return [blocker('batch-withheld', `${name} is withheld: ${failuresOf(batch)}.`, fix)];
    }
    if (batch.status !== 'overridden') return [];
    const message = `${name} is included although ${failuresOf(batch)}. Reason given: ${batch.overrideReason}`;
    return [warning('batch-overridden', message)];
  });
  const unproven = batches.filter((batch) => batch.status === 'unvalidated');
  return unproven.length > 0 ? [...notes, unvalidatedNote(unproven, batches, options)] : notes;
}

/** A mock controls only the batch that it shares a date with. */
export function strayMockNotes(rows: readonly LeafRow[], batches: Batch[]): Note[] {
  const stray = rows.filter(
    (row) => row.mock && !batches.some(({ trial }) => trial === (row.trial ?? '')),
  );
  if (stray.length === 0 || batches.length === 0) return [];
  const message = `${counted(stray.length, 'mock reading belongs', 'mock readings belong')} to no inoculated batch, and so cannot show whether any was contaminated.`;
  return [
    warning(
      'stray-mock',
      message,
      'Give the mock the inoculation date of the batch that it controls.',
    ),
  ];
}
