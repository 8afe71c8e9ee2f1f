import { UserError } from '#grading';
import { list } from '#statistics';
import type { Experiment } from '../../generated/prisma/client.ts';
import type { User } from '../access.ts';
import type { Context } from '../context.ts';
import { editing } from '../editing.ts';
import { notFound } from '../names.ts';

export function mayChooseMembers(user: User, { owner }: Pick<Experiment, 'owner'>): boolean {
  if (user.readOnly) return false;
  return user.role === 'ADMIN' || (user.role === 'EDITOR' && owner === user.name);
}

/** Limits an experiment to some people and the admins, or with null opens it to everyone. */
export function setMembers(
  context: Context,
  experimentId: number,
  personIds: string[] | null,
): Promise<Experiment> {
  return editing(
    context,
    experimentId,
    async ({ db, user, journal, experiment }) => {
      if (!mayChooseMembers(user, experiment))
        throw new UserError(
          "Only an admin, or the editor who created it, may choose an experiment's members.",
          'FORBIDDEN',
        );
      // An editor who left themselves out could not get back in.
      const self = user.role === 'ADMIN' || !user.id ? [] : [user.id];
      const ids = personIds ? [...new Set([...personIds, ...self])] : [];
      const people = await db.person.findMany({
        where: { id: { in: ids } },
        orderBy: { key: 'asc' },
      });
      if (people.length < ids.length) notFound('person');
      await db.member.deleteMany({ where: { experimentId } });
      await db.member.createMany({ data: ids.map((userId) => ({ experimentId, userId })) });
      await journal.record(
        personIds
          ? `Limited to ${list([...people.map(({ name }) => name), 'the admins'])}`
          : 'Opened to everyone with an account',
      );
      return db.experiment.update({
        where: { id: experimentId },
        data: { restricted: personIds !== null },
      });
    },
    { evenIfLocked: true },
  );
}
