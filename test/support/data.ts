import Papa from 'papaparse';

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
