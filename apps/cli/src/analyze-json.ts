import type {
  Analysis,
  Comparison,
  CultivarResult,
  Family,
  FittedModel,
  FTest,
  Genetics,
  Obstacle,
} from '#statistics';

// These keys are a promise to scripts, so they are spelled out and not derived from the types.

const REASONS: Record<Obstacle, string> = {
  'one-cultivar': 'nothing to compare',
  'no-variation': 'no variation',
  'no-replication': 'no degrees of freedom between units',
  'no-error-variation': 'no error variation',
  'too-many-blocks': 'too many blocks',
  'no-convergence': 'no convergence',
};

function familyJson({ means, pairs, letters, dunnett: [dunnett] }: Family) {
  return {
    means: means.map((mean) => ({
      cultivar: mean.cultivar,
      estimate: mean.estimate,
      se: mean.se,
      df: mean.df,
      lower: mean.estimateLower,
      upper: mean.estimateUpper,
      percent: mean.value,
      percent_lower: mean.lower,
      percent_upper: mean.upper,
    })),
    pairs_are_a_sample: pairs ? false : undefined,
    pairs: pairs?.map(({ a, b, difference, se, df, t, lower, upper, p }) => {
      return { a, b, difference, se, df, t, lower, upper, p_tukey_exact: p };
    }),
    letters: letters ? Object.fromEntries(letters.map((l) => [l.cultivar, l.letters])) : undefined,
    dunnett: dunnett && {
      check: dunnett.check,
      rows: dunnett.rows.map(({ p, ...row }) => ({ ...row, p_dunnett: p })),
    },
  };
}

function modelJson({ formula, variances, remlCriterion }: FittedModel, scale: string) {
  return {
    formula,
    scale,
    variances: Object.fromEntries(variances.map(({ term, variance }) => [term, variance])),
    reml_criterion: remlCriterion,
  };
}

function testJson(test: FTest | null) {
  return test ? { F: test.f, df1: test.df1, df2: test.df2, p: test.p } : undefined;
}

function byIsolateJson(families: Comparison['byIsolate']) {
  const entries = families.map((family, at) => {
    const earlier = families.slice(0, at).filter(({ isolate }) => isolate === family.isolate);
    const part = earlier.length > 0 ? ` (part ${earlier.length + 1})` : '';
    return [family.isolate + part, familyJson(family)] as const;
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function comparisonJson(comparison: Comparison, scale: string) {
  return {
    ...modelJson(comparison, scale),
    observations: comparison.observations,
    units: comparison.units,
    singular: comparison.singular,
    df_cap: comparison.dfCap,
    cultivar_test: testJson(comparison.cultivarTest),
    ...familyJson(comparison),
    interaction_test: testJson(comparison.interactionTest),
    by_isolate: byIsolateJson(comparison.byIsolate),
  };
}

function geneticsJson(genetics: Genetics, scale: string) {
  return {
    ...modelJson(genetics, scale),
    mean_pev_of_difference: genetics.meanPevOfDifference,
    h2_cullis: genetics.heritability,
    blups: genetics.blups.map(({ cultivar, effect, pev }) => ({ cultivar, blup: effect, pev })),
  };
}

function descriptiveJson(cultivars: CultivarResult[]) {
  return cultivars
    .map((row) => ({ row, bytes: Buffer.from(row.cultivar) }))
    .sort((a, b) => a.bytes.compare(b.bytes))
    .map(({ row }) => ({
      cultivar: row.cultivar,
      leaves: row.leaves,
      units: row.replicates.length,
      mean_of_unit_means: row.observed,
      incidence_percent: row.incidence,
      disease_index_pooled: row.pooledDiseaseIndex,
      disease_index: row.diseaseIndex,
    }));
}

function groupsJson({ groups, scale }: Analysis) {
  const [first] = groups;
  if (groups.length > 1) {
    return {
      groups: groups.map((group) => group.cultivars),
      analyses: groups.map(({ comparison, obstacle }) =>
        comparison
          ? comparisonJson(comparison, scale)
          : { inference: false, reason: obstacle && REASONS[obstacle] },
      ),
    };
  }
  return {
    default: first?.comparison ? comparisonJson(first.comparison, scale) : undefined,
    genetic: first?.genetics ? geneticsJson(first.genetics, scale) : undefined,
  };
}

export function jsonReport(analysis: Analysis) {
  const { headline, trait, groups, cultivars, gradeLimits, notes } = analysis;
  const inference = groups.some((group) => group.comparison);
  const obstacle = groups[0]?.obstacle;
  const reason = obstacle ? REASONS[obstacle] : 'every cultivar is immune';
  return {
    headline,
    trait,
    inference,
    reason: inference ? undefined : reason,
    ...groupsJson(analysis),
    immune: cultivars.filter((row) => row.group === null).map((row) => row.cultivar),
    descriptive: { grade_upper_bounds: gradeLimits, rows: descriptiveJson(cultivars) },
    notes,
  };
}
