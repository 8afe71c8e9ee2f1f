import pg from 'pg';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { adminTokenOf, startServer } from '#api';
import { given, QUERIES } from './access/rules.ts';
import { everythingBelow } from './support/every-field.ts';
import { folderOf } from './support/files.ts';
import { joined, withToken } from './support/people.ts';
import { photographAndExclude, planAndScore } from './support/scored-trial.ts';

/** Each of these reads an experiment as a whole, once for each experiment. */
const BY_EXPERIMENT = [
  'Experiment.analysis',
  'Experiment.monitor',
  'Observation.exclusion',
  'Observation.thrownOut',
  'Observation.sites',
  'Observation.diseases',
  'Observation.level',
];

const sent = vi.spyOn(pg.Client.prototype, 'query');
let [server, admin, ids] = [];

async function addTrial(name, cultivars) {
  const { id } = (await admin.ask(`mutation { createExperiment(name: "${name}") { id } }`))
    .createExperiment;
  await planAndScore(admin, id, cultivars, { leaves: 1 });
  const [leaf] = await photographAndExclude(admin, id, 'Cara/1/a.jpg', [20, 30]);
  return { experiment: id, leaf: leaf.id, image: leaf.image.id, cultivar: 'Cara' };
}

async function callsOfEachQuery(skip) {
  const queries = Object.entries(QUERIES).map(([name, [, args]]) => [
    name,
    everythingBelow(name, given(args, ids), { skip }),
  ]);
  queries.push(['all observations', everythingBelow('observations', '', { skip, pageSize: 20 })]);
  const calls = {};
  for (const [name, query] of queries) {
    // A write, so that nothing is answered from memory.
    await admin.ask('mutation { createToken(name: "R") }');
    sent.mockClear();
    await admin.ask(query);
    // The grading queue looks for work now and then.
    calls[name] = sent.mock.calls.filter(([sql]) => !/SKIP LOCKED/.test(sql.text ?? sql)).length;
  }
  return calls;
}

beforeAll(async () => {
  const data = await folderOf();
  server = await startServer({ data, host: '127.0.0.1', port: 0 });
  admin = await joined(withToken(server.url, await adminTokenOf(data)), 'Ada', 'ADMIN');
  ids = await addTrial('First', { Cara: 70, Sarpo: 4, Orla: 30 });
});
afterAll(() => server.close());

test('more cultivars, leaves, photos and exclusions take no more calls', async () => {
  const few = await callsOfEachQuery([]);
  expect(Math.min(...Object.values(few))).toBeGreaterThan(0);
  await planAndScore(
    admin,
    ids.experiment,
    { Cara: 70, Sarpo: 4, Orla: 30, Kondor: 20 },
    { leaves: 3 },
  );
  await photographAndExclude(admin, ids.experiment, 'Sarpo/2/a.jpg', [4, 6, 8]);
  expect(await callsOfEachQuery([])).toEqual(few);
});

test('more experiments take no more calls', async () => {
  await addTrial('Second', { Cara: 70, Sarpo: 4 });
  const few = await callsOfEachQuery(BY_EXPERIMENT);
  await addTrial('Third', { Cara: 70, Sarpo: 4 });
  expect(await callsOfEachQuery(BY_EXPERIMENT)).toEqual(few);
});
