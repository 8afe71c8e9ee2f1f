import { createHash } from 'node:crypto';
import { UserError } from '#grading';

export interface Design {
  seed: number;
  /** By key. */
  cultivars: { key: string; isCheck: boolean }[];
  /** The most cultivars, checks included, that can be inoculated on one day. */
  perBatch: number | null;
}

/** The order depends on the seed and the names alone, and not on how they were listed. */
export function shuffled(keys: string[], seed: number, ...purpose: (string | number)[]): string[] {
  const lot = (key: string) =>
    createHash('sha256')
      .update(JSON.stringify([seed, ...purpose, key]))
      .digest('hex');
  return keys
    .map((key) => ({ key, lot: lot(key) }))
    .sort((a, b) => (a.lot < b.lot ? -1 : 1))
    .map(({ key }) => key);
}

/**
 * The keys in each batch: all the checks, and a random, even share of the rest. Cultivars that are
 * `settled` in a batch, by its index, stay there.
 */
export function batchesOf(
  { seed, cultivars, perBatch }: Design,
  settled = new Map<string, number>(),
): string[][] {
  const checks = cultivars.filter(({ isCheck }) => isCheck).map(({ key }) => key);
  const others = cultivars.filter(({ isCheck }) => !isCheck).map(({ key }) => key);
  const room = (perBatch ?? cultivars.length) - checks.length;
  if (room < Math.min(1, others.length))
    throw new UserError(`A batch of ${perBatch} has no room beside the ${checks.length} checks.`);
  const count = Math.max(
    1,
    Math.ceil(others.length / room) || 1,
    ...others.map((key) => 1 + (settled.get(key) ?? 0)),
  );
  if (count > 1 && checks.length === 0)
    throw new UserError(
      'Batches can be compared only through checks that each of them has. Mark a check.',
    );
  const batches = Array.from({ length: count }, (_, at) =>
    others.filter((key) => settled.get(key) === at),
  );
  for (const key of shuffled(
    others.filter((own) => !settled.has(own)),
    seed,
    'batch',
  )) {
    batches
      .reduce((emptiest, batch) => (batch.length < emptiest.length ? batch : emptiest))
      .push(key);
  }
  return batches.map((batch) => [...checks, ...batch]);
}
