import type { Context } from './context.ts';

/**
 * Postgres's snapshot changes with every write by any process. So an answer is reused only while
 * nothing at all has changed, and follows every correction and exclusion at once.
 */
export async function remembered<Answer>(
  { db, analyst: { recent } }: Context,
  question: unknown[],
  workOut: () => Promise<Answer>,
): Promise<Answer> {
  const snapshot = await db.$queryRaw`SELECT pg_current_snapshot()::text`;
  const key = JSON.stringify([snapshot, question]);
  const answer = (recent.get(key) as Promise<Answer> | undefined) ?? workOut();
  recent.set(key, answer);
  answer.catch(() => recent.delete(key));
  return answer;
}
