import { counted } from '#grading';
import { ALPHA } from '../model/family.ts';
import type { Analysis, Verdict } from '../result.ts';
import { OBSTACLES } from './model-notes.ts';

type Findings = Omit<Analysis, 'headline'>;

function tally({ cultivars }: Findings, verdict: Verdict): number {
  return cultivars.filter((row) => row.verdict === verdict).length;
}

function againstCheck(findings: Findings): string {
  const better = tally(findings, 'more-resistant');
  const [immune, untested] = [tally(findings, 'immune'), tally(findings, 'untested')];
  const parts = [
    `${counted(better, 'is', 'are')} more resistant than ${findings.check}`,
    counted(tally(findings, 'less-resistant'), 'less', 'less'),
    counted(tally(findings, 'undecided'), 'undecided', 'undecided'),
    ...(immune > 0 ? [`${immune} nearly free of disease`] : []),
    ...(untested > 0 ? [`${untested} not comparable with it`] : []),
  ];
  const entries = counted(findings.cultivars.length - 1, 'cultivar');
  return `Of ${entries}, ${parts.slice(0, -1).join(', ')}, and ${parts.at(-1)}.`;
}

function withoutCheck({ groups, cultivars }: Findings): string {
  if (groups.length > 1) {
    return `The cultivars fall into ${groups.length} groups that cannot be compared with each other.`;
  }
  const { obstacle, comparison } = groups[0]!;
  if (obstacle) return `No test is possible: ${OBSTACLES[obstacle].reason}.`;
  const { cultivarTest, means } = comparison!;
  if (!cultivarTest) return 'The cultivars can be compared only within each isolate.';
  if (cultivarTest.p >= ALPHA) {
    return `There is no clear difference among the ${means.length} cultivars tested.`;
  }
  const best = cultivars.find((row) => row.adjusted)!;
  return `The ${means.length} cultivars tested differ, and ${best.cultivar} has the lowest mean.`;
}

export function headlineOf(findings: Findings): string {
  const { cultivars, groups, notes } = findings;
  if (cultivars.length === 0) {
    const lack = notes.find((note) => note.code === 'no-data');
    return lack?.message ?? 'The results are withheld, because the controls missed their limits.';
  }
  if (groups.length === 0)
    return 'Every cultivar stayed nearly free of disease, so none is tested.';
  if (cultivars.some((row) => row.versusCheck)) return againstCheck(findings);
  const immune = tally(findings, 'immune');
  const apart = immune > 0 ? `${counted(immune, 'cultivar')} stayed nearly free of disease. ` : '';
  return apart + withoutCheck(findings);
}
