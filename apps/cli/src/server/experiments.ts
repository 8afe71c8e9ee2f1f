import { existsSync } from 'node:fs';
import { UserError } from '#grading';
import type { Client, Target } from './connect.ts';

export interface Found {
  id: string;
  protocol: { name: string };
  progress: { queued: number; inbox: number };
}

export async function experimentNamed(client: Client, name: string): Promise<Found | undefined> {
  const query =
    'query ($name: String!) { experiments(name: $name) { nodes { id protocol { name } progress { queued inbox } } } }';
  return (await client.ask<{ experiments: { nodes: Found[] } }>(query, { name })).experiments
    .nodes[0];
}

/** A command that only reads must not make a data folder of a mistyped path. */
export function checkDataFolder({ data, url }: Target): void {
  if (!url && !existsSync(data)) throw new UserError(`There is no data folder "${data}".`);
}
