import { remembered } from '../collections.ts';
import { type Study, studyOf } from '../data/study.ts';
import { summariseUnits, type Unit } from '../data/units.ts';
import type { AnalysisOptions, LeafRow } from '../input.ts';
import { type Attempt, attemptFit } from '../model/comparison.ts';
import { cultivarTest, MOST_EIGENVECTORS } from '../model/f-test.ts';
import { MOST_WITH_PAIRS } from '../model/family.ts';
import { geneticsOf } from '../model/genetics.ts';
import { formulaOf } from '../model/model.ts';
import { TRANSFORMS } from '../transforms.ts';
import { OBSTACLES } from './model-notes.ts';
import { R_FUNCTIONS } from './r-functions.ts';

export interface Reproduction {
  /** The values that were modelled, after the choice of day and without mocks. */
  csv: string;
  /** The name under which the script expects the CSV, in its working directory. */
  csvName: string;
  script: string;
}

const CSV_NAME = 'leafgrade-data.csv';

/** An apostrophe keeps a spreadsheet from running a name as a formula. The script removes it. */
function quoted(text: string): string {
  return `"${text.replace(/^[=+\-@'\t\r]/, "'$&").replaceAll('"', '""')}"`;
}

function csvOf(study: Study, attempts: Attempt[]): string {
  const groupOf = new Map(study.connected.flatMap((set, at) => set.map((unit) => [unit, at])));
  let blocks = 0;
  const numberOf = remembered((_block: string) => ++blocks);
  const linesOf = (unit: Unit): string[] => {
    const group = groupOf.get(unit) ?? -1;
    const check = study.checks.findIndex(({ cultivar }) => cultivar === unit.cultivar);
    const names = [unit.trial, unit.cultivar, unit.isolate, unit.replicate].map(quoted);
    const readings = attempts[group]?.identicalLeaves ? unit.readings.slice(0, 1) : unit.readings;
    return readings.map(({ leaf, value }) =>
      [...names, quoted(leaf ?? ''), numberOf(unit.block), group + 1, check + 1, value].join(),
    );
  };
  const header = 'trial,cultivar,isolate,replicate,leaf,block,group,check,value';
  return `${[header, ...study.units.flatMap(linesOf)].join('\n')}\n`;
}

function callOf({ fit, obstacle }: Attempt, index: number): string {
  if (!fit) return `# Group ${index + 1} has no test: ${OBSTACLES[obstacle].reason}.`;
  const test = cultivarTest(fit);
  const settings = [
    index + 1,
    formulaOf(fit.model),
    geneticsOf(fit.model.design)?.formula ?? 'NULL',
    ...(fit.dfCap === null ? [] : [`df_cap = ${fit.dfCap}`]),
    ...(test && test.df1 > MOST_EIGENVECTORS ? [`f_test_df = ${test.df2}`] : []),
  ];
  return `analyse(\n  ${settings.join(',\n  ')}\n)`;
}

/** The data and an R script that prints the same numbers. No user's text enters the script. */
export function reproduceInR(
  rows: readonly LeafRow[],
  options: AnalysisOptions = {},
): Reproduction {
  const study = studyOf(rows, options);
  const transform = TRANSFORMS[study.scale];
  const attempts = study.connected.map((units) => attemptFit(summariseUnits(units, transform)));
  const script = `# Repeats a leafgrade analysis. Run it in the folder that holds ${CSV_NAME}.
# It needs install.packages(c("lme4", "lmerTest", "emmeans")).
#
# value  the trait, one row a leaf
# block  one replicate of one isolate in one trial
# group  cultivars that shared blocks connect; 0 marks immune ones, which are not modelled
# check  1 for the check that verdicts refer to, 2 and up for other checks
suppressPackageStartupMessages({
  library(lmerTest)
  library(emmeans)
})
emm_options(lmer.df = "satterthwaite", lmerTest.limit = Inf, rg.limit = Inf, msg.interaction = FALSE)
most_with_pairs <- ${options.allPairs ? 'Inf' : MOST_WITH_PAIRS}
forward <- function(s) ${transform.inR.forward}
back <- function(y) ${transform.inR.back}

leaves <- read.csv(
  "${CSV_NAME}", encoding = "UTF-8", na.strings = character(),
  colClasses = rep(c("character", "numeric"), c(6, 3))
)
for (column in c("trial", "cultivar", "isolate", "block")) {
  text <- sub("^'", "", leaves[[column]])
  text[text == ""] <- "(none)"
  leaves[[column]] <- factor(text, sort(unique(text), method = "radix"))
}
leaves$unit <- factor(paste(leaves$block, as.integer(leaves$cultivar)))
leaves$y <- forward(leaves$value)

${R_FUNCTIONS}

if (nrow(leaves) > 0) {
  unit_means <- aggregate(value ~ cultivar + block, leaves, mean)
  show("Observed means", aggregate(value ~ cultivar, unit_means, mean))
}
${attempts.map(callOf).join('\n')}
`;
  return { csv: csvOf(study, attempts), csvName: CSV_NAME, script };
}
