import { randomInt } from 'node:crypto';
import { counted, UserError } from '#grading';
import { type Agreement, agreement, groupBy } from '#statistics';
import type { Validation, ValidationScore } from '../../generated/prisma/client.ts';
import { requireRole, visible } from '../access.ts';
import type { Context } from '../context.ts';
import { editing, type Trial } from '../editing.ts';
import { notFound, wholeNumber } from '../names.ts';
import { PRESENT } from '../observations.ts';
import { shuffled } from '../plan/layout.ts';
import { checkSeverity } from './scores.ts';

const SIZES = { least: 10, most: 200 };

/** Takes from each grade in turn, so that the rare ends of the range are there too. */
export function sampleAcross<Item extends { id: number; grade: number | null }>(
  items: Item[],
  size: number,
  seed: number,
): Item[] {
  const byId = new Map(items.map((item) => [String(item.id), item]));
  const random = (some: Item[], purpose: string) =>
    shuffled(
      some.map(({ id }) => String(id)),
      seed,
      purpose,
    ).flatMap((id) => byId.get(id) ?? []);
  const inTurn = [...groupBy(random(items, 'draw'), ({ grade }) => grade).values()]
    .flatMap((own) => own.map((item, turn) => ({ item, turn })))
    .sort((a, b) => a.turn - b.turn);
  return random(
    inTurn.slice(0, size).map(({ item }) => item),
    'order',
  );
}

/** A check of the model changes no result, so a locked experiment may have one too. */
export function startValidation(
  context: Context,
  experimentId: number,
  size: number,
): Promise<Validation> {
  return editing(
    context,
    experimentId,
    async ({ db, user, journal, experiment: { modelSha256 } }) => {
      wholeNumber(size, 'size of the sample', SIZES.least, SIZES.most);
      const grades = await db.grade.findMany({
        where: { modelSha256, modelFor: { experimentId, ...PRESENT } },
        select: { id: true, grade: true, observationId: true, severityPercent: true },
      });
      if (grades.length < SIZES.least)
        throw new UserError(`A check needs ${SIZES.least} graded leaves or more.`);
      const sample = sampleAcross(grades, size, randomInt(2 ** 31));
      await journal.record(`Drew ${counted(sample.length, 'leaf', 'leaves')} to score blind`);
      const data = sample.map(({ id, observationId, severityPercent }) => ({
        observationId,
        gradeId: id,
        modelPercent: severityPercent ?? 0,
      }));
      return db.validation.create({
        data: { experimentId, modelSha256, rater: user.name, scores: { createMany: { data } } },
      });
    },
    { evenIfLocked: true },
  );
}

/** A score can be changed until the last leaf has one. Then the model's are shown. */
export async function scoreBlind(
  context: Context,
  id: number,
  severity: number,
): Promise<Validation> {
  requireRole(context, 'EDITOR');
  const where = { scores: { some: { id } }, experiment: visible(context) };
  const { id: validationId, experimentId } =
    (await context.db.validation.findFirst({ where })) ?? notFound('leaf in a sample');
  return editing(
    context,
    experimentId,
    async ({ db, user, journal }) => {
      const validation = await db.validation.findUniqueOrThrow({ where: { id: validationId } });
      if (validation.finishedAt)
        throw new UserError('This check is finished, so scoring is no longer blind.', 'CONFLICT');
      if (validation.rater !== user.name)
        throw new UserError(
          `This is ${validation.rater}'s sample. Draw one of your own.`,
          'FORBIDDEN',
        );
      await db.validationScore.update({
        where: { id },
        data: { personPercent: checkSeverity(severity) },
      });
      if (await db.validationScore.count({ where: { validationId, personPercent: null } }))
        return validation;
      await journal.record('Finished scoring a blind sample');
      return db.validation.update({
        where: { id: validationId },
        data: { finishedAt: new Date() },
      });
    },
    { evenIfLocked: true },
  );
}

export function agreementOf(scores: ValidationScore[], limits: readonly number[]): Agreement {
  return agreement(
    scores.map(({ personPercent, modelPercent }) => ({
      reference: personPercent ?? 0,
      estimate: modelPercent,
    })),
    limits,
  );
}

export interface ModelCheck {
  done: boolean;
  summary: string;
}

/** The lab's latest finished check of an experiment's model, under its protocol. */
export async function modelCheckOf(
  context: Context,
  { id, modelSha256, protocol, protocolId }: Trial,
): Promise<ModelCheck> {
  const last = await context.db.validation.findFirst({
    where: {
      modelSha256,
      finishedAt: { not: null },
      experiment: { ...visible(context), protocolId, OR: [{ id }, { generated: false }] },
    },
    include: { scores: true, experiment: true },
    orderBy: { finishedAt: 'desc' },
  });
  if (!last)
    return {
      done: false,
      summary: 'The model has not been checked against blind scores in this lab.',
    };
  const { leaves, ccc, meanDifference } = agreementOf(last.scores, protocol.gradeLimits);
  const bias = `${Math.abs(meanDifference).toFixed(1)} points ${meanDifference < 0 ? 'lower' : 'higher'}`;
  return {
    done: true,
    summary: `The model was checked against ${last.rater}'s blind scores of ${leaves} leaves of ${last.experiment.name}: concordance ${ccc?.toFixed(2) ?? 'undefined'}, and ${bias} on average.`,
  };
}
