import Papa from 'papaparse';
import { expect } from 'vitest';

export const csvRows = (text) => Papa.parse(text, { header: true, skipEmptyLines: true }).data;

export async function table(client, id, file = 'leaf.csv') {
  const response = await client.fetch(`/files/experiments/${id}/tables/${file}`);
  if (!response.ok) throw new Error(await response.text());
  return Buffer.from(await response.arrayBuffer());
}

/** Parameters are pairs, or an object. */
export async function put(client, route, body, parameters = {}) {
  const query = new URLSearchParams(parameters);
  const response = await client.fetch(`/files/${route}?${query}`, { method: 'PUT', body });
  const reply = await response.json();
  return { status: response.status, message: reply.errors?.[0].message, ...reply };
}

export async function leafRows(client, args, fields) {
  return (await client.ask(`{ leafRows(${args}) { nodes { ${fields} } } }`)).leafRows.nodes;
}

export async function analysisOf(client, id, settings = '{}') {
  const query = `{ experiment(id: ${id}) { analysis(settings: ${settings}) {
    headline batches { status } notes { message }
    cultivars { nodes { cultivar verdict leaves adjusted { value lower upper } } } } } }`;
  return (await client.ask(query)).experiment.analysis;
}

/** Each of a server's experiments gives the same rows and analysis after a trip through an archive. */
export async function expectArchivesToRestore(server) {
  const local = { trial: '', experiment: '', leaf_id: '', observation_id: '' };
  const stateOf = async (id) => [
    csvRows(`${await table(server, id)}`).map((row) => ({ ...row, ...local })),
    await analysisOf(server, id),
  ];
  const { nodes } = (await server.ask('{ experiments { nodes { id } } }')).experiments;
  expect(nodes).not.toEqual([]);
  for (const { id } of nodes) {
    const archive = await (
      await server.fetch(`/files/experiments/${id}/archive.zip`)
    ).arrayBuffer();
    const copy = await put(server, 'archives', archive, { name: `Archive ${id}` });
    expect(copy.message).toBeUndefined();
    expect(await stateOf(copy.id)).toEqual(await stateOf(id));
  }
}
