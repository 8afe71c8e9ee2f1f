import type pg from 'pg';

const EVERY_MS = 20_000;

/** Tables that have grown by a fifth since they were last looked at. */
const GROWN = `
  SELECT oid::regclass::text AS name FROM pg_class
  WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace
    AND pg_relation_size(oid) / current_setting('block_size')::int > 1.2 * relpages + 8`;

/** A table at a time, so that requests get their turns. */
export async function tidy(pool: pg.Pool): Promise<void> {
  for (const { name } of (await pool.query<{ name: string }>(GROWN)).rows)
    await pool.query(`VACUUM (ANALYZE) ${name}`);
}

/** PGlite has no autovacuum. Without this, it would plan blindly and never reuse a dead row's space. */
export function startUpkeep(pool: pg.Pool): () => Promise<void> {
  let round = Promise.resolve();
  const timer = setInterval(() => {
    round = round.then(() => tidy(pool)).catch((error) => console.error('Upkeep:', error));
  }, EVERY_MS).unref();
  return () => {
    clearInterval(timer);
    return round;
  };
}
