import { vi } from 'vitest';
import { tray } from './files.ts';
import { json } from './people.ts';

export const INOCULATED = '2026-03-02';
export const DAY_5 = '2026-03-07T09:30:00+01:00';

export function planOf(cultivars, { replicates = 2, leaves = 2, isolate = 'EU13' } = {}) {
  const names = cultivars.map((name, at) => `{ name: "${name}" ${at ? '' : 'role: SUSCEPTIBLE'} }`);
  return `{ cultivars: [${names}], isolates: ["${isolate}"], replicates: ${replicates}, leaves: ${leaves}, days: [3, 5], dates: ["${INOCULATED}"] }`;
}

export async function brapi(client, path, init) {
  const response = await client.fetch(`/brapi/v2${path}`, init);
  const reply = await response.json();
  if (!response.ok) throw new Error(`${response.status} ${reply.errors[0].message}`);
  return reply;
}

/** Plans an experiment, and scores every leaf on day 5 at about its cultivar's severity. */
export async function planAndScore(client, id, severities, sizes) {
  const plan = planOf(Object.keys(severities), sizes);
  await client.ask(`mutation { savePlan(experimentId: ${id}, plan: ${plan}) { id } }`);
  const path = `/observationunits?studyDbId=${id}&observationUnitLevelName=sample`;
  const scores = (await brapi(client, path)).result.data.map((unit, at) => ({
    observationUnitDbId: unit.observationUnitDbId,
    observationVariableDbId: 'severity',
    observationTimeStamp: DAY_5,
    value: String(severities[unit.germplasmName] + (at % 3) + (at % 7) / 2),
  }));
  return (await brapi(client, '/observations', json(scores))).result.data;
}

/** Uploads a photo of day 3, waits for it, and excludes its first leaf. Returns its leaves. */
export async function photographAndExclude(client, id, path, severities) {
  const query = new URLSearchParams({ path, dpi: '3' });
  const init = { method: 'PUT', body: await tray(severities) };
  const image = await (await client.fetch(`/files/experiments/${id}/images?${query}`, init)).json();
  const state = async () => (await client.ask(`{ image(id: ${image.id}) { state } }`)).image.state;
  await vi.waitUntil(async () => (await state()) !== 'QUEUED', { timeout: 90_000, interval: 300 });
  const { observations } = await client.ask(
    `{ observations(filter: { imageId: ${image.id} }) { nodes { id image { id } currentGrade { id mask { cells } } replicate { id inoculation { id } } } } }`,
  );
  await client.ask(
    `mutation { excludeLeaf(leaf: { id: ${observations.nodes[0].id}, version: 1 }, reason: OTHER, note: "${path}") { id } }`,
  );
  return observations.nodes;
}
