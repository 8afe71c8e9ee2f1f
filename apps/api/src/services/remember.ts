import { LRUCache } from 'lru-cache';
import { type Ledger, ledgerOf } from '../analysis/ledger.ts';
import type { Context } from './context.ts';
import type { Trial } from './editing.ts';

/** Answers are weighed by the readings behind them, at about a kilobyte each. */
const READINGS_KEPT = 400_000;
const LEAST_WEIGHT = 200;

/**
 * Keeps what has been worked out from experiments. Every change to one raises its revision, in any
 * process, so an answer follows each correction at once and outlasts changes to other experiments.
 */
export class Memory {
  private readonly answers = new LRUCache<string, { revisions: string; answer: Promise<unknown> }>({
    maxSize: READINGS_KEPT,
    ttl: 600_000,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });

  recall<Answer>(
    experiments: Pick<Trial, 'id' | 'revision'>[],
    question: unknown[],
    workOut: () => Promise<Answer>,
    readingsIn: (answer: Answer) => number,
  ): Promise<Answer> {
    const { answers } = this;
    const key = JSON.stringify([experiments.map(({ id }) => id), question]);
    const revisions = experiments.map(({ revision }) => revision).join();
    const known = answers.get(key);
    if (known?.revisions === revisions) return known.answer as Promise<Answer>;
    const entry = { revisions, answer: workOut() };
    answers.set(key, entry, { size: LEAST_WEIGHT });
    entry.answer.then(
      (answer) => {
        if (answers.peek(key) === entry)
          answers.set(key, { ...entry }, { size: LEAST_WEIGHT + readingsIn(answer) });
      },
      () => answers.delete(key),
    );
    return entry.answer;
  }
}

/** Shared by all who ask, so it must not be changed. The caller has checked that it may be seen. */
export function wholeLedger({ db, memory }: Context, experiment: Trial): Promise<Ledger> {
  return memory.recall(
    [experiment],
    ['ledger'],
    () => ledgerOf(db, experiment),
    ({ readings }) => readings.length,
  );
}
