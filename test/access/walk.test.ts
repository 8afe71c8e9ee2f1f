import { getNamedType, isObjectType } from 'graphql';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startApollo } from '../../apps/api/src/graphql/apollo.ts';
import { schema } from '../../apps/api/src/graphql/schema.ts';
import { createApp } from '../../apps/api/src/http/app.ts';
import { serve } from '../support/command.ts';
import { put } from '../support/data.ts';
import { called, everythingBelow } from '../support/every-field.ts';
import { folderOf } from '../support/files.ts';
import { clientOf, emailOf, joined, json, tokenOf } from '../support/people.ts';
import { brapi, INOCULATED, photographAndExclude, planAndScore } from '../support/scored-trial.ts';
import {
  ALLOWED,
  GUARDED_TYPES,
  given,
  MOUNTS,
  MUTATIONS,
  ONLY_REFUSED,
  QUERIES,
  ROUTES,
  SHARED_TYPES,
} from './rules.ts';

/** In every name that only the restricted experiment has. */
const MARK = /(Mari| )zqx/;
const RELAY = /(Connection|Edge|PageInfo)$/;
const fieldsOf = (type) => Object.keys(type.getFields()).sort();
const ownTypes = () =>
  Object.values(schema.getTypeMap()).filter(
    (type) => isObjectType(type) && !/^(__|Query$|Mutation$)/.test(type.name),
  );

function routesOf(stack, prefix = '') {
  return stack.flatMap((layer) => {
    const { route, handle } = layer;
    if (route)
      return Object.keys(route.methods).map(
        (method) => `${method.toUpperCase()} ${prefix}${route.path}`,
      );
    if (!handle.stack) return [];
    const mount = layer.slash ? '' : MOUNTS.find((path) => layer.match(path));
    return routesOf(handle.stack, prefix + (mount ?? '/(not in MOUNTS)'));
  });
}

describe('there is a rule for', () => {
  test('every query and mutation', () => {
    expect(Object.keys(QUERIES).sort()).toEqual(fieldsOf(schema.getQueryType()));
    expect(Object.keys(MUTATIONS).sort()).toEqual(fieldsOf(schema.getMutationType()));
  });

  test('every other field', () => {
    const names = ownTypes()
      .map(({ name }) => name)
      .filter((name) => !RELAY.test(name));
    expect([...GUARDED_TYPES, ...Object.keys(SHARED_TYPES)].sort()).toEqual(names.sort());
    for (const [name, fields] of Object.entries(SHARED_TYPES))
      expect(fields.toSorted()).toEqual(fieldsOf(schema.getType(name)));
  });

  test('every route', async () => {
    const apollo = await startApollo();
    const app = createApp({}, apollo, {}, { host: '127.0.0.1' });
    await apollo.stop();
    expect(Object.keys(ROUTES).sort()).toEqual(routesOf(app.router.stack).sort());
  });
});

function graphqlCalls(operation, type, rules) {
  return Object.entries(rules).map(([name, [who, args]]) => {
    const field = type.getFields()[name];
    const result = getNamedType(field.type);
    const selection = !isObjectType(result)
      ? ''
      : RELAY.test(result.name)
        ? '{ nodes { __typename } }'
        : '{ __typename }';
    async function send(client, ids) {
      const reply = await client.post(
        `${operation} { ${called(field, given(args, ids))} ${selection} }`,
      );
      return {
        code: reply.errors?.[0].extensions.code,
        text: JSON.stringify([reply.data, reply.errors?.[0].message]),
      };
    }
    return { name, who, takesIds: typeof args === 'function', send };
  });
}

const routeCalls = Object.entries(ROUTES).map(([name, [who, request]]) => {
  const [method, own] = name.split(' ');
  async function send(client, ids) {
    const { path = own, body } = given(request, ids) ?? {};
    // Signing out is tried without the cookie, which is still needed.
    const headers = { 'apollo-require-preflight': 'yes', ...(who === 'public' && { cookie: '' }) };
    const response = await client.fetch(path, {
      headers,
      ...(body && json(body, headers)),
      method,
    });
    const text = await response.text();
    return { code: response.ok ? undefined : JSON.parse(text).errors[0].extensions.code, text };
  }
  return { name, who, takesIds: typeof request === 'function', send };
});

const CALLS = [
  ...routeCalls,
  ...graphqlCalls('query', schema.getQueryType(), QUERIES),
  ...graphqlCalls('mutation', schema.getMutationType(), MUTATIONS),
];

describe('with a restricted experiment beside an open one', () => {
  const [people, walked] = [{}, new Set()];
  let [server, open, secret, absent, before] = [];

  async function create(name) {
    const { editor, viewer } = people;
    const { id } = (await editor.ask(`mutation { createExperiment(name: "${name}") { id } }`))
      .createExperiment;
    if (MARK.test(name))
      await editor.ask(
        `mutation { setMembers(experimentId: ${id}, personIds: ["${viewer.id}"]) { id } }`,
      );
    return id;
  }

  /** Gives an experiment one of everything, and returns the ids. */
  async function fill(experiment, cultivar, severities, isolate) {
    const { editor } = people;
    const scores = await planAndScore(
      editor,
      experiment,
      { ...severities, [cultivar]: 20 },
      { isolate },
    );
    const leaves = await photographAndExclude(
      editor,
      experiment,
      `Cara/1/${cultivar}.jpg`,
      Array(10).fill(20),
    );
    const [unit, synonym] = [scores[0].observationUnitDbId, `${cultivar} too`];
    const { sample } = await editor.ask(`mutation {
      paintLeaf(leaf: { id: ${leaves[2].id}, version: 1 }, cells: "${leaves[2].currentGrade.mask.cells}") { id }
      mergeCultivars(name: "${synonym}", into: "${cultivar}") { id }
      updateEntry(experimentId: ${experiment}, cultivar: "Sarpo", note: "Like ${cultivar}") { note }
      sample: startValidation(experimentId: ${experiment}) { leaves { id } } }`);
    const imported = await put(editor, 'scores', 'cultivar,rep,dpi,severity\nSarpo,2,3,2', {
      experimentId: experiment,
      name: `${cultivar}.csv`,
      isolate: isolate ?? 'EU13',
      date: INOCULATED,
    });
    const { changes } = (
      await editor.ask(`{ experiment(id: ${experiment}) { changes { nodes { id } } } }`)
    ).experiment;
    const photos = await brapi(editor, '/images', json([{ observationUnitDbId: unit }]));
    const [{ id: leaf, image, currentGrade, replicate }, other] = leaves;
    return {
      experiment,
      cultivar,
      synonym,
      unit,
      leaf,
      otherLeaf: other.id,
      image: image.id,
      grade: currentGrade.id,
      replicate: replicate.id,
      inoculation: replicate.inoculation.id,
      change: changes.nodes[0].id,
      posted: photos.result.data[0].imageDbId,
      scoreImport: imported.id,
      blindLeaves: sample.leaves,
    };
  }

  /** All that someone can read, starting from the open experiment and from every list. */
  async function viewOf(client) {
    const view = {};
    const ids = { ...open, cultivar: 'Sarpo' };
    for (const [name, [who, args]] of Object.entries(QUERIES)) {
      const query = everythingBelow(name, given(args, ids), { seen: walked });
      if (who === 'reader') view[name] = await client.ask(query);
    }
    view.deleted = await client.ask('{ experiments(deleted: true) { totalCount nodes { name } } }');
    view.leaves = await client.ask('{ observations { totalCount nodes { id } } }');
    view.rows = await client.ask('{ leafRows { totalCount nodes { cultivar } } }');
    view.photographed = await client.ask(
      `{ analysis(experimentIds: [${open.experiment}], settings: { dpi: 3 }) { modelChecks { summary } } }`,
    );
    view.found = await client.ask('{ cultivars(containing: "zqx") { totalCount } }');
    for (const route of Object.keys(ROUTES).filter((name) => /^GET \/brapi[^:]+$/.test(name)))
      view[route] = await (await client.fetch(route.slice(4))).json();
    return view;
  }

  beforeAll(async () => {
    server = await serve(await folderOf());
    const roles = { viewer: 'VIEWER', editor: 'EDITOR', outsider: 'EDITOR', admin: 'ADMIN' };
    for (const [name, role] of Object.entries(roles))
      people[name] = await joined(server, `The ${name}`, role);
    people.readOnlyToken = await tokenOf(people.admin, true);
    people.adminToken = await tokenOf(people.admin, false);
    people.stranger = clientOf(server.url);

    // The restricted one is the older, since a cultivar's history comes from earlier experiments.
    const [hidden, shown] = [await create('Project zqx'), await create('Open')];
    open = await fill(shown, 'Marizqa', { Cara: 70, Sarpo: 4, Orla: 30, Kondor: 3 });
    before = await viewOf(people.outsider);
    secret = await fill(hidden, 'Marizqx', { Cara: 70, Sarpo: 4, Orla: 30, Kondor: 80 });
    secret.deleted = await create('Former zqx');
    await people.editor.ask(`mutation { deleteExperiment(id: ${secret.deleted}) { id } }`);
    for (const { id } of secret.blindLeaves)
      await people.editor.ask(`mutation { scoreBlind(id: ${id}, severityPercent: ${id}) { id } }`);
    secret.blindLeaf = secret.blindLeaves[0].id;
    absent = Object.fromEntries(Object.keys(secret).map((name) => [name, '999999']));
    absent.unit = 'replicate-999999-leaf-1';
  });
  afterAll(() => server.stop());

  test('nothing that a non-member can read changes when it fills with data', async () => {
    const after = await viewOf(people.outsider);
    expect(after).toEqual(before);
    expect(JSON.stringify(after)).not.toMatch(MARK);
    expect(after.experiments.experiments.totalCount).toBe(1);
    const unread = ownTypes()
      .flatMap((type) => fieldsOf(type).map((field) => `${type.name}.${field}`))
      .filter((key) => !walked.has(key));
    const onlyFromMutations = /^(ProposedMask|NewPassword)\./;
    expect(unread.filter((key) => !onlyFromMutations.test(key))).toEqual([]);
  });

  test('a member does see it by those same paths, and cannot read emails', async () => {
    const view = await viewOf(people.viewer);
    const { monitor } = view.experiment.experiment;
    expect(monitor.alerts.map(({ code }) => code)).toContain('FAR_FROM_HISTORY');
    expect(view.photographed.analysis.modelChecks[0].summary).toMatch(MARK);
    const near = view.cultivars.cultivars.nodes.find(({ name }) => name === 'Marizqa').nearMisses;
    expect(near).toEqual(['Marizqx']);
    expect(view.models.models.corrections).toBe(2);
    for (const path of ['cultivar', 'planAdvice', 'deleted', 'GET /brapi/v2/observations'])
      expect(JSON.stringify(view[path]), path).toMatch(MARK);
    expect(view.people.people.flatMap(({ email }) => email ?? [])).toEqual([emailOf('The viewer')]);
  });

  test('a cursor that a member was given tells a non-member nothing', async () => {
    for (const [own, all] of [
      [`observations(filter: { imageId: ${secret.image} }`, 'observations(order: MOST_SEVERE'],
      ['cultivars(containing: "zqx"', 'cultivars('],
    ]) {
      const { page } = await people.viewer.ask(`{ page: ${own}) { pageInfo { endCursor } } }`);
      const next = `{ page: ${all} after: "${page.pageInfo.endCursor}") { nodes { id } } }`;
      expect((await people.viewer.ask(next)).page.nodes).not.toEqual([]);
      expect((await people.outsider.ask(next)).page.nodes).toEqual([]);
    }
  });

  test('whoever a rule leaves out is refused, and a non-member finds nothing there', async () => {
    const history = () =>
      server.ask(
        '{ labChanges { nodes { id } } experiments { nodes { changes { totalCount } } } }',
      );
    const start = await history();
    // Messages repeat the name or the unit that was asked for.
    const plain = ({ code, text }) => [
      code,
      text.replace(/Marizqx( too)?|999999/g, '').replace(/replicate-[\w-]*/, ''),
    ];
    for (const { name, who, takesIds, send } of CALLS) {
      for (const [person, client] of Object.entries(people)) {
        if (ALLOWED[who].includes(person)) continue;
        const refusal = person === 'stranger' ? 'UNAUTHENTICATED' : 'FORBIDDEN';
        expect.soft((await send(client, secret)).code, `${name} as ${person}`).toBe(refusal);
      }
      if (!takesIds) continue;
      const [real, none] = [
        await send(people.outsider, secret),
        await send(people.outsider, absent),
      ];
      expect.soft(plain(real), `${name} as a non-member`).toEqual(plain(none));
    }
    expect(await history()).toEqual(start);
  });

  test('an editor cannot open up, or merge away the cultivars of, what is not theirs', async () => {
    for (const change of [
      `setMembers(experimentId: ${open.experiment}, personIds: [])`,
      'mergeCultivars(name: "Orla", into: "Kondor")',
    ]) {
      const { errors } = await people.outsider.post(`mutation { ${change} { id } }`);
      expect(errors[0].extensions.code).toBe('FORBIDDEN');
    }
  });

  /** Any edit makes the server work results out afresh, which must change nothing. */
  async function expectNothingStale(after) {
    const results = () =>
      server.post(`{ experiment(id: ${secret.experiment}) {
        monitor { done leaves toReview alerts { message dismissedBy } }
        analysis { headline methods notes { message } cultivars { nodes { cultivar role observed } } } } }`);
    const remembered = await results();
    await server.post(
      `mutation { updateEntry(experimentId: ${secret.experiment}, cultivar: "Orla", note: "${after}") { note } }`,
    );
    expect.soft(await results(), `results after ${after}`).toEqual(remembered);
  }

  test('the least of those whom a rule allows gets through, with the same ids', async () => {
    for (const { name, who, takesIds, send } of CALLS) {
      if (ONLY_REFUSED.includes(name)) continue;
      const [least] = ALLOWED[who];
      for (const person of who === 'reader' ? [least, 'readOnlyToken'] : [least]) {
        const reply = await send(people[person], secret);
        if (who !== 'reader') await expectNothingStale(name);
        const passable = [undefined, 'BAD_INPUT', 'CONFLICT', ...(takesIds ? [] : ['NOT_FOUND'])];
        expect
          .soft(passable, `${name} as ${person}: ${reply.text.slice(0, 200)}`)
          .toContain(reply.code);
        if (takesIds)
          expect
            .soft(reply, `${name} has real ids`)
            .not.toEqual(await send(people[person], absent));
      }
    }
  });
});
