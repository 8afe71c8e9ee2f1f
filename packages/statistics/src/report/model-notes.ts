import { counted } from '#grading';
import { groupBy } from '../collections.ts';
import type { Study } from '../data/study.ts';
import type { Unit } from '../data/units.ts';
import { type Attempt, MOST_BLOCKS } from '../model/comparison.ts';
import type { FixedFit } from '../model/estimates.ts';
import { ALPHA } from '../model/family.ts';
import { designDf } from '../model/model.ts';
import { blocker, info, type Note, warning } from '../notes.ts';
import type { Comparison, Group, Obstacle } from '../result.ts';
import { list } from '../wording.ts';

export const OBSTACLES: Record<Obstacle, { reason: string; fix: string }> = {
  'one-cultivar': {
    reason: 'a cultivar has no other in its replicates to be compared with',
    fix: 'Put at least two cultivars that take disease in the same replicates.',
  },
  'no-variation': {
    reason: 'every leaf has the same value',
    fix: 'Check that the inoculum worked, or choose another day.',
  },
  'no-replication': {
    reason: 'the cultivars are not replicated, and the leaves of one replicate are not independent',
    fix: 'Repeat the cultivars in a second replicate, and better a third.',
  },
  'no-error-variation': {
    reason: 'the replicates agree exactly, which leaves no error to test against',
    fix: 'Check that values were not copied, or record severities in place of coarse scores.',
  },
  'too-many-blocks': {
    reason: `there are more than ${MOST_BLOCKS} combinations of batch, isolate and replicate`,
    fix: 'Analyse fewer batches or isolates at a time.',
  },
  'no-convergence': {
    reason: 'the search for the variances did not converge',
    fix: 'Try another scale, or analyse the batches one at a time.',
  },
};

export function disconnectedNotes({ connected }: Study): Note[] {
  if (connected.length < 2) return [];
  const message = `The cultivars fall into ${connected.length} groups that share no replicate. Each is analysed apart, and cultivars of different groups cannot be ranked against each other.`;
  const fix =
    'Include the same checks in every batch, and name replicates alike for all cultivars (1, 2, 3).';
  return [blocker('disconnected', message, fix)];
}

function batchLinks(fit: FixedFit, units: Unit[], study: Study): Note[] {
  const { trials } = fit.model.design;
  if (trials < 2) return [];
  const cultivars = [...groupBy(units, (unit) => unit.cultivar)];
  const links = cultivars
    .filter(([, own]) => own.some((unit) => unit.trial !== own[0]!.trial))
    .map(([cultivar]) => cultivar);
  const allChecks = links.every((link) => study.checks.some((check) => check.cultivar === link));
  const notes: Note[] = [];
  // Cultivars that recur while nine in ten do not are checks, whether or not anyone named them.
  if (links.length < cultivars.length && (allChecks || links.length <= cultivars.length / 10)) {
    const message = `Only checks (${list(links)}) link the ${trials} batches. Comparisons across batches rest on them, and are less sure than those within a batch.`;
    const fix = 'Test the best cultivars again, together in one batch.';
    notes.push(warning('linked-by-checks', message, fix, links));
  }
  const df = designDf(fit.model, 'trial:cultivar');
  if (df === 0) {
    const message =
      'How far cultivars move from batch to batch cannot be estimated, so the intervals leave it out and may be too narrow.';
    const fix = 'Repeat at least two cultivars, with the same isolate, in every batch.';
    notes.push(warning('batch-variation-unknown', message, fix));
  } else if (trials === 2 || df < 5) {
    const message = `Cultivars are judged by how far they move between batches. ${trials} batches give only ${counted(df, 'degree')} of freedom for that.`;
    notes.push(info('few-trials', message, 'Another batch would make the tests sharper.'));
  }
  return notes;
}

function isolateNotes(group: Group, comparison: Comparison): Note[] {
  const notes: Note[] = [];
  const complete = new Set(comparison.means.map((mean) => mean.cultivar));
  const lacking = group.cultivars.filter((cultivar) => !complete.has(cultivar));
  if (lacking.length > 0) {
    const message = `${list(lacking)} cannot be compared with the others on every isolate, so there are means for each isolate but none over all.`;
    const fix = 'Test every cultivar against every isolate, or analyse one isolate at a time.';
    notes.push(blocker('missing-isolate', message, fix, lacking));
  }
  if (comparison.interactionTest && comparison.interactionTest.p < ALPHA) {
    const message =
      'Differences among cultivars depend on the isolate, so the mean over isolates can hide a weakness.';
    notes.push(warning('isolate-interaction', message, 'Read the results for each isolate first.'));
  }
  return notes;
}

function varianceNotes(comparison: Comparison, identicalLeaves: boolean): Note[] {
  const notes: Note[] = [];
  if (identicalLeaves) {
    const message =
      'Within every replicate all leaves have the same value, so each replicate counts as one leaf.';
    notes.push(warning('identical-leaves', message, 'Check that values were not copied down.'));
  }
  if (comparison.singular) {
    const terms = comparison.variances.filter((each) => each.variance === 0);
    const capped = comparison.dfCap === null ? '' : ` and the design’s ${comparison.dfCap} df`;
    const message = `The variance of ${list(terms.map((each) => each.term))} is estimated as zero. The tests remain valid, with that estimate${capped}.`;
    notes.push(info('singular', message));
  }
  return notes;
}

function replicationNotes(group: Group, units: Unit[]): Note[] {
  const notes: Note[] = [];
  const single = [...groupBy(units, (unit) => unit.cultivar)]
    .filter(([, own]) => own.length === 1)
    .map(([cultivar]) => cultivar);
  if (single.length > 0) {
    const message = `There is only one replicate of ${list(single)}, so the error is borrowed from the other cultivars.`;
    notes.push(warning('single-replicate', message, 'Repeat before deciding.', single));
  }
  if (group.genetics && group.cultivars.length < 10) {
    const message = 'With fewer than 10 cultivars, heritability and BLUPs are rough.';
    notes.push(info('few-cultivars', message));
  }
  if (group.genetics && group.trials.length === 1) {
    const message =
      'From one batch, heritability is a repeatability: it does not show that the ranking holds in another.';
    notes.push(info('repeatability', message));
  }
  return notes;
}

export function groupNotes(group: Group, attempt: Attempt, units: Unit[], study: Study): Note[] {
  if (attempt.obstacle) {
    const { reason, fix } = OBSTACLES[attempt.obstacle];
    const some = study.connected.length > 1;
    const message = `No test is possible${some ? ' for some cultivars' : ''}: ${reason}.`;
    return [blocker(attempt.obstacle, message, fix, some ? group.cultivars : [])];
  }
  return [
    ...batchLinks(attempt.fit, units, study),
    ...isolateNotes(group, group.comparison!),
    ...varianceNotes(group.comparison!, attempt.identicalLeaves),
    ...replicationNotes(group, units),
  ];
}
