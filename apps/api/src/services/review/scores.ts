import { gradeOf, MAX_SPORULATION, type ScoredSite, UserError } from '#grading';
import { ledgerOf } from '../../analysis/ledger.ts';
import { sitesOf } from '../../analysis/sites.ts';
import { type Observation, Prisma } from '../../generated/prisma/client.ts';
import type { Context } from '../context.ts';
import type { Edit } from '../editing.ts';
import { wholeNumber } from '../names.ts';
import { editingLeaf, type LeafToEdit, percentText, type Seen } from './editing-leaf.ts';

export function checkSeverity(severity: number): number {
  if (severity >= 0 && severity <= 100) return severity;
  throw new UserError('A severity lies between 0 and 100%.');
}

/** Droplet sites are read where the protocol goes by lesions and not by area. */
export function readsSites({ trait }: { trait: string }): boolean {
  return trait !== 'severity' && trait !== 'raudpc';
}

async function shownSites(
  { db, experiment }: Edit,
  { id, leaf }: LeafToEdit,
): Promise<ScoredSite[] | null> {
  const ledger = await ledgerOf(db, experiment, [leaf.replicateId]);
  const reading = ledger.readings.find((own) => own.id === id && !own.assumed);
  return (
    (reading &&
      sitesOf(ledger)
        .get(reading)
        ?.map(({ reaction, sporulation }) => ({ reaction, sporulation }))) ??
    null
  );
}

const sitesText = (sites: ScoredSite[] | null) =>
  sites
    ?.map(
      ({ reaction, sporulation }) =>
        (reaction === 'hr' ? 'HR' : reaction) + (sporulation ? ` ${sporulation}` : ''),
    )
    .join(', ') ?? 'none';

/** Agrees with the leaf as it is shown, and so confirms the reactions that are proposed for it. */
export function acceptLeaf(context: Context, seen: Seen): Promise<Observation> {
  return editingLeaf(context, seen, async (edit, leaf) => {
    const sites = readsSites(edit.experiment.protocol) ? await shownSites(edit, leaf) : null;
    await edit.db.observation.update({
      where: { id: leaf.id },
      data: { reviewedBy: edit.user.name, sites: sites?.map((site) => ({ ...site })) },
    });
    return `Accepted ${percentText(leaf.currentGrade?.severityPercent)}${sites ? `, ${sitesText(sites)}` : ''}`;
  });
}

export function scoreSites(
  context: Context,
  seen: Seen,
  given: ScoredSite[],
): Promise<Observation> {
  return editingLeaf(context, seen, async (edit, leaf) => {
    const droplets = edit.experiment.plan?.droplets ?? 1;
    if (given.length !== droplets)
      throw new UserError(`Give a reaction for each of the ${droplets} droplets.`);
    const sites = given.map(({ reaction, sporulation }) => {
      wholeNumber(sporulation ?? 0, 'sporulation score', 0, MAX_SPORULATION);
      if (sporulation !== null && sporulation > 0 !== (reaction === 'sporulating'))
        throw new UserError(
          'Sporulation is above 0 where the reaction is sporulating, and only there.',
        );
      return { reaction, sporulation };
    });
    const before = await shownSites(edit, leaf);
    await edit.db.observation.update({
      where: { id: leaf.id },
      data: { sites, reviewedBy: edit.user.name },
    });
    return `Reaction from ${sitesText(before)} to ${sitesText(sites)}`;
  });
}

export interface Score {
  severityPercent?: number | null;
  grade?: number | null;
}

/** A typed grade stands for the middle of its range, unless the leaf's severity is in it already. */
export function severityFor(
  { severityPercent, grade }: Score,
  limits: readonly number[],
  present: number | null | undefined,
): number {
  if (severityPercent != null && grade != null)
    throw new UserError('Give a severity or a grade, not both.');
  if (grade == null) return checkSeverity(severityPercent ?? Number.NaN);
  wholeNumber(grade, 'grade', 0, limits.length - 1);
  if (present != null && gradeOf(present, limits) === grade) return present;
  return grade === 0 ? 0 : ((limits[grade - 1] ?? 0) + (limits[grade] ?? 0)) / 2;
}

/** Adds a person's score on top of the other grades, which are kept. */
export function scoreLeaf(context: Context, seen: Seen, score: Score): Promise<Observation> {
  return editingLeaf(context, seen, async ({ db, user, experiment }, { id, currentGrade }) => {
    const { gradeLimits } = experiment.protocol;
    const severityPercent = severityFor(score, gradeLimits, currentGrade?.severityPercent);
    const grade = await db.grade.create({
      data: {
        observationId: id,
        source: 'PERSON',
        author: user.name,
        severityPercent,
        grade: gradeOf(severityPercent, gradeLimits),
        lesionDiameterMm: currentGrade?.lesionDiameterMm,
      },
    });
    await db.observation.update({
      where: { id },
      data: { currentGradeId: grade.id, reviewedBy: user.name },
    });
    const typed = score.grade == null ? '' : `, typed as grade ${score.grade}`;
    return `Severity from ${percentText(currentGrade?.severityPercent)} to ${percentText(severityPercent)}${typed}`;
  });
}

/** Sets aside every correction of a leaf, which goes back in the review queue. */
export function useModelGrade(context: Context, seen: Seen): Promise<Observation> {
  return editingLeaf(
    context,
    seen,
    async ({ db }, { id, modelGradeId, measuredGradeId, currentGrade }) => {
      if (!modelGradeId) throw new UserError('No model has graded this leaf.');
      const reshaped = {
        observationId: id,
        source: 'PERSON',
        painted: false,
        leafPixels: { not: null },
      } as const;
      if (measuredGradeId !== modelGradeId && (await db.grade.count({ where: reshaped })))
        throw new UserError(
          "This leaf was split or merged, so the model's outline no longer fits it. Revert that in its history.",
        );
      const { currentGrade: now } = await db.observation.update({
        where: { id },
        data: {
          currentGradeId: modelGradeId,
          measuredGradeId: modelGradeId,
          reviewedBy: null,
          sites: Prisma.DbNull,
        },
        include: { currentGrade: true },
      });
      return `Severity from ${percentText(currentGrade?.severityPercent)} back to the model's ${percentText(now?.severityPercent)}`;
    },
  );
}
