import { counted } from '#grading';
import { groupBy, mean, sortedNames } from '../collections.ts';
import { daysOf } from '../data/readings.ts';
import type { Study } from '../data/study.ts';
import { IMMUNE_BELOW } from '../data/units.ts';
import { blocker, info, type Note, warning } from '../notes.ts';
import { list, rounded } from '../wording.ts';

const SATURATED_FROM = 95;
const SATURATED_SHARE = 0.1;
const LEAF_SIZE_RATIO = 1.5;

function noData({ rows, units, trait, options, daily, batches }: Study): Note | null {
  if (units.length > 0) {
    const read = new Set(units.map((unit) => unit.cultivar));
    const unread = sortedNames(rows.map((row) => row.cultivar)).filter((name) => !read.has(name));
    if (unread.length === 0) return null;
    return warning('no-data', `Not ranked for lack of readings: ${list(unread)}.`, null, unread);
  }
  if (rows.length === 0 && batches.some((batch) => batch.status === 'withheld')) return null;
  if (daily.length === 0) {
    return blocker('no-data', `There are no readings of ${trait.label}.`, 'Add some readings.');
  }
  if (trait.key === 'raudpc' || trait.key === 'growth-rate' || options.dpi == null) {
    const message = `No leaf has the readings on two or more days that ${trait.label} needs.`;
    return blocker('no-data', message, 'Read the leaves again, or analyse a single day.');
  }
  const message = `There are no readings of ${trait.label} on day ${options.dpi}.`;
  return blocker('no-data', message, `Choose a day that was read: ${list(daysOf(daily), 12)}.`);
}

function missingChecks({ options, checks, units }: Study): Note | null {
  const missing = (options.checks ?? []).filter((check) => !checks.includes(check));
  if (missing.length === 0 || units.length === 0) return null;
  const names = sortedNames(missing.map((check) => check.cultivar));
  const message = `Nothing can be compared with the check ${list(names)}, for lack of readings.`;
  return warning('check-missing', message, 'Include the checks in every batch.', names);
}

function severalChecks({ checks }: Study): Note | null {
  const alike = checks
    .filter(({ role }) => role === checks[0]!.role)
    .map((check) => check.cultivar);
  if (alike.length < 2) return null;
  const message = `${list(alike)} are all ${checks[0]!.role} checks. Verdicts are against ${alike[0]}.`;
  return warning(
    'several-checks',
    message,
    'Make the one that you want the only standard check.',
    alike,
  );
}

function immuneApart({ immune, trait, connected }: Study): Note | null {
  if (immune.size === 0) return null;
  const limit = `${IMMUNE_BELOW}%${trait.unit === '%' ? '' : ' of the worst cultivar’s mean'}`;
  const stayed = `stayed below ${limit} in every replicate`;
  if (connected.length === 0) {
    const fix =
      'Check that the inoculum worked. To compare such low values anyway, pool all cultivars.';
    return blocker('immune-apart', `Every cultivar ${stayed}, so none is tested.`, fix);
  }
  const message = `${counted(immune.size, 'cultivar')} ${stayed}. Such cultivars are listed apart, because their lack of variation would make differences among the rest look surer than they are.`;
  return info('immune-apart', message, null, [...immune]);
}

function immuneCheck({ immune, checks, connected }: Study): Note | null {
  const check = checks[0]?.cultivar;
  if (check === undefined || !immune.has(check) || connected.length === 0) return null;
  const message = `The check ${check} is itself nearly free of disease. It stays in the model so that others can be compared with it, which makes their intervals somewhat narrow.`;
  return warning('immune-check', message, 'Compare with a check that takes disease.', [check]);
}

function extremeReplicates({ connected, trait }: Study): Note | null {
  const units = connected.flat();
  const ceiling = trait.unit === '%' ? 100 : Number.NaN;
  const extreme = units.filter(({ readings }) =>
    [0, ceiling].some((end) => readings.every((reading) => reading.value === end)),
  );
  if (extreme.length <= units.length / 4 || extreme.length === units.length) return null;
  const message = `In ${extreme.length} of ${units.length} replicates every leaf is at the very end of the scale. That shrinks the error, so differences among the other cultivars look surer than they are.`;
  const fix = 'Analyse the other cultivars alone, or on a day when fewer leaves are at the ends.';
  return warning('extreme-replicates', message, fix, sortedNames(extreme.map((u) => u.cultivar)));
}

function saturated({ readings, source: from }: Study): Note | null {
  const full = readings.filter(({ source }) => (source.severity ?? 0) >= SATURATED_FROM);
  if (full.length <= SATURATED_SHARE * readings.length) return null;
  const share = Math.round((100 * full.length) / readings.length);
  const effect = from === 'value' ? 'lesions had no room to grow' : 'the reading is saturated';
  const message = `${share}% of the leaves are at least ${SATURATED_FROM}% diseased. There ${effect}, which hides differences among susceptible cultivars.`;
  const cultivars = sortedNames(full.map((reading) => reading.cultivar));
  return warning('saturated', message, 'Read the leaves on an earlier day.', cultivars);
}

function leafSize({ readings, source: from }: Study): Note | null {
  if (from === 'value') return null;
  const sized = readings.filter(({ source }) => source.leafArea);
  const sizes = [...groupBy(sized, (reading) => reading.cultivar)]
    .map(([cultivar, own]) => ({ cultivar, area: mean(own.map((r) => r.source.leafArea!)) }))
    .sort((a, b) => a.area - b.area);
  // In a large screen some two cultivars always differ, so a tenth at each end is passed over.
  const margin = Math.floor((sizes.length - 1) / 10);
  const [small, large] = [sizes[margin], sizes.at(-1 - margin)];
  if (!small || !large || large.area < LEAF_SIZE_RATIO * small.area) return null;
  const message = `Leaves of ${large.cultivar} are ${rounded(large.area / small.area)} times the size of those of ${small.cultivar}. The same lesion covers less of a large leaf, so percent can flatter cultivars with large leaves.`;
  const fix = 'In a droplet assay, compare lesion diameter.';
  return warning('leaf-size', message, fix, [small.cultivar, large.cultivar]);
}

export function modelVersionsOf({ daily, trait }: Study): string[] {
  const used = daily.filter(({ dpi }) => dpi === null || trait.days.includes(dpi));
  return sortedNames(used.map(({ source }) => source.modelVersion ?? '')).filter(Boolean);
}

function mixedModels(study: Study): Note | null {
  const versions = modelVersionsOf(study);
  if (versions.length < 2) return null;
  const message = `The leaves were graded by ${versions.length} versions of the model, which may measure differently.`;
  return warning('mixed-models', message, 'Grade them all again with one version.');
}

function repeatedLeaves({ units }: Study): Note | null {
  const repeating = units.filter(({ readings }) => {
    const names = readings.map((reading) => reading.leaf).filter((leaf) => leaf !== null);
    return new Set(names).size < names.length;
  });
  if (repeating.length === 0) return null;
  const message = `In ${counted(repeating.length, 'replicate')} a leaf number occurs more than once. Each reading was counted as another leaf.`;
  const fix = 'Remove duplicates, or record the trial, isolate or day that tells them apart.';
  return warning('repeated-leaves', message, fix, sortedNames(repeating.map((u) => u.cultivar)));
}

/** What a reader should know about the readings, whatever the model makes of them. */
export function dataNotes(study: Study): Note[] {
  return [
    noData,
    missingChecks,
    severalChecks,
    immuneApart,
    immuneCheck,
    extremeReplicates,
    saturated,
    leafSize,
    mixedModels,
    repeatedLeaves,
  ].flatMap((noteOf) => noteOf(study) ?? []);
}
