import { UserError } from '#grading';
import { sortedNames } from './collections.ts';
import { batchNotes, strayMockNotes } from './data/controls.ts';
import { daysOf } from './data/readings.ts';
import { type Study, studyOf } from './data/study.ts';
import { summariseUnits, type Unit } from './data/units.ts';
import type { AnalysisOptions, LeafRow } from './input.ts';
import { attemptFit, comparisonOf, estimatesByIsolate } from './model/comparison.ts';
import { equalWeights, estimatesOf } from './model/estimates.ts';
import { tukeyPairs } from './model/family.ts';
import { geneticsOf } from './model/genetics.ts';
import { arrangeNotes, type Note } from './notes.ts';
import { dataNotes, modelVersionsOf } from './report/data-notes.ts';
import { headlineOf } from './report/headline.ts';
import { disconnectedNotes, groupNotes } from './report/model-notes.ts';
import { rankCultivars } from './report/ranking.ts';
import { susceptibilityOf } from './report/susceptibility.ts';
import type { Analysis, Group, PairDifference } from './result.ts';
import { TRANSFORMS } from './transforms.ts';

function analyzeGroup(units: Unit[], study: Study): { group: Group; notes: Note[] } {
  const transform = TRANSFORMS[study.scale];
  const attempt = attemptFit(summariseUnits(units, transform));
  const { fit, obstacle } = attempt;
  const checks = [...new Set(study.checks.map((check) => check.cultivar))];
  const allPairs = study.options.allPairs ?? false;
  const group: Group = {
    cultivars: sortedNames(units.map((unit) => unit.cultivar)),
    trials: sortedNames(units.map((unit) => unit.trial)),
    isolates: sortedNames(units.map((unit) => unit.isolate)),
    obstacle,
    comparison: fit && comparisonOf(fit, { transform, checks, allPairs }),
    genetics: fit && geneticsOf(fit.model.design),
  };
  return { group, notes: groupNotes(group, attempt, units, study) };
}

/**
 * Ranks cultivars and tests them against the check. Data that cannot support a test gives a
 * description and a note that says why. Only impossible values and options throw.
 */
export function analyze(rows: readonly LeafRow[], options: AnalysisOptions = {}): Analysis {
  const study = studyOf(rows, options);
  const analysed = study.connected.map((units) => analyzeGroup(units, study));
  const groups = analysed.map(({ group }) => group);
  const susceptibility = susceptibilityOf(study);
  const included = study.batches.filter((batch) => batch.status !== 'withheld');
  const strayMocks = strayMockNotes(rows, study.batches);
  const passed = included.length > 0 && included.every((batch) => batch.status === 'passed');
  const findings = {
    trait: study.trait,
    scale: study.scale,
    gradeLimits: study.gradeLimits,
    days: daysOf(rows),
    modelVersions: modelVersionsOf(study),
    check: study.checks[0]?.cultivar ?? null,
    validated: passed && strayMocks.length === 0,
    cultivars: rankCultivars(study, groups, susceptibility.values),
    groups,
    batches: study.batches,
    notes: arrangeNotes([
      ...batchNotes(study.batches, options),
      ...strayMocks,
      ...dataNotes(study),
      ...study.notes,
      ...disconnectedNotes(study),
      ...analysed.flatMap(({ notes }) => notes),
      ...susceptibility.notes,
    ]),
  };
  return { headline: headlineOf(findings), ...findings };
}

/**
 * Tukey's differences among a few cultivars, in the order given, still adjusted for all the pairs
 * in their group. Pairs that cannot be tested, as with an immune cultivar, are left out.
 */
export function compareCultivars(
  rows: readonly LeafRow[],
  options: AnalysisOptions,
  cultivars: readonly string[],
  isolate?: string | null,
): PairDifference[] {
  const unknown = cultivars.find((name) => !rows.some((row) => row.cultivar === name));
  if (unknown !== undefined) throw new UserError(`There is no cultivar "${unknown}".`, 'NOT_FOUND');
  const study = studyOf(rows, options);
  const wanted = [...new Set(cultivars)];
  return study.connected.flatMap((units) => {
    if (!units.some((unit) => wanted.includes(unit.cultivar))) return [];
    const { fit } = attemptFit(summariseUnits(units, TRANSFORMS[study.scale]));
    if (!fit) return [];
    const families =
      isolate == null
        ? [estimatesOf(fit, equalWeights(fit))]
        : estimatesByIsolate(fit).flatMap((own) =>
            own.isolate === isolate ? [own.estimates] : [],
          );
    return families.flatMap((family) => {
      const chosen = wanted.flatMap((name) => family.filter(({ cultivar }) => cultivar === name));
      return chosen.length > 1 ? tukeyPairs(fit, chosen, family.length) : [];
    });
  });
}
