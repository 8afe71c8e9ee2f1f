import { request } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openDatabase } from '../apps/api/src/db/database.ts';
import { leafgrade, serve } from './support/command.ts';
import { onBothDatabases } from './support/databases.ts';
import { folderOf } from './support/files.ts';
import {
  clientOf,
  emailOf,
  joined,
  joining,
  json,
  PASSWORD,
  tokenOf,
  withCookiesOf,
} from './support/people.ts';

const ME = '{ me { name role readOnly } }';
const codeOf = (reply) => reply.errors?.[0].extensions.code;
const refusalOf = async (response) => [response.status, (await response.json()).errors[0].message];
const signIn = ({ url }, name, password = PASSWORD, headers = {}) =>
  fetch(`${url}/auth/sign-in`, json({ email: emailOf(name), password }, headers));
const isIn = async (client) => !(await client.post(ME)).errors;
const update = (person, change) =>
  `mutation { updatePerson(id: "${person.id}", ${change}) { id } }`;

// One lab's story: each test carries on from the one before.
onBothDatabases((newDatabase) => {
  let [data, databaseUrl, server, ada] = [];
  beforeAll(async () => {
    [data, databaseUrl] = [await folderOf(), await newDatabase()];
    server = await serve(data, databaseUrl);
  });
  afterAll(() => server.stop());
  const accept = (body) => fetch(`${server.url}/auth/join`, json(body));

  test('the printed link makes one admin, however many try it at once', async () => {
    await expect.poll(server.output).toMatch(/\/join\/#/);
    expect(server.output().split('\n')[0]).toBe(`leafgrade is at ${server.url}`);
    const code = /\/join\/#(\S+)/.exec(server.output())[1];
    const as = (name) => ({ code, name, email: emailOf(name), password: PASSWORD });
    expect((await accept({ ...as('Eve'), code: '' })).status).toBe(404);
    const replies = await Promise.all([accept(as('Ada')), accept(as('Ada'))]);
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 404]);
    const reply = replies.find(({ ok }) => ok);
    expect(reply.headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Strict$/);
    ada = withCookiesOf(server.url, reply);
    ada.id = (await ada.ask('{ me { id } }')).me.id;
    expect((await ada.ask(ME)).me).toEqual({ name: 'Ada', role: 'ADMIN', readOnly: false });
    expect((await accept(as('Eve'))).status).toBe(404);
  });

  test('an invitation outlasts mistakes, works once, and gives only its own role', async () => {
    const bo = await joining(ada, 'Bo', 'VIEWER');
    for (const [mistake, message] of [
      [{ name: ' a\u200bDA' }, /called aDA already/],
      [{ name: 'admin' }, /the server itself/],
      [{ email: 'ADA@lab.example' }, /has an account/],
      [{ email: 'bo' }, /not an email address/],
      [{ password: 'short' }, /12 to 128 characters/],
      [{ password: 'abababababab' }, /too easy/],
      [{ name: 7 }, /^name: /],
    ])
      expect((await refusalOf(await accept({ ...bo, ...mistake })))[1]).toMatch(message);
    const person = withCookiesOf(server.url, await accept({ ...bo, role: 'ADMIN' }));
    expect((await person.ask(ME)).me.role).toBe('VIEWER');
    expect((await accept({ ...bo, name: 'Eve', email: emailOf('Eve') })).status).toBe(404);

    const withdrawn = await joining(ada, 'Eve', 'ADMIN');
    const [{ id }] = (await ada.ask('{ invitations { id } }')).invitations;
    await ada.ask(`mutation { withdrawInvitation(id: ${id}) { id } }`);
    expect((await accept(withdrawn)).status).toBe(404);
  });

  test('a token follows its owner, and ends when it is revoked or they are disabled', async () => {
    const cy = await joined(ada, 'Cy', 'EDITOR');
    const [kept, revoked] = [await tokenOf(cy, false), await tokenOf(cy, false)];
    const create = (name) => `mutation { createExperiment(name: "${name}") { owner } }`;
    expect((await kept.ask(create('A'))).createExperiment.owner).toBe('Cy');
    const { tokens } = await cy.ask('{ tokens { id lastUsedAt } }');
    expect(tokens.map(({ lastUsedAt }) => lastUsedAt !== null)).toEqual([false, true]);
    const revoke = `mutation { revokeToken(id: ${tokens[0].id}) { id } }`;
    expect(codeOf(await ada.post(revoke))).toBe('NOT_FOUND');
    await cy.ask(revoke);
    expect([await isIn(kept), await isIn(revoked)]).toEqual([true, false]);

    await ada.ask(update(cy, 'role: VIEWER'));
    expect(codeOf(await kept.post(create('B')))).toBe('FORBIDDEN');
    await ada.ask(update(cy, 'disabled: true'));
    expect([await isIn(kept), await isIn(cy)]).toEqual([false, false]);
    const refused = await signIn(server, 'Cy');
    expect([refused.status, refused.headers.get('set-cookie')]).toEqual([403, null]);
    await ada.ask(update(cy, 'disabled: false'));
    expect([(await signIn(server, 'Cy')).status, await isIn(kept)]).toEqual([200, false]);
  });

  test("the last admin stays, and a former admin's links die", async () => {
    for (const change of ['role: EDITOR', 'disabled: true'])
      expect(codeOf(await ada.post(update(ada, change)))).toBe('CONFLICT');
    const di = await joined(ada, 'Di', 'ADMIN');
    const wayBack = await joining(di, 'Di again', 'ADMIN');
    await ada.ask(update(di, 'role: VIEWER'));
    expect((await accept(wayBack)).status).toBe(404);
    expect(
      (await ada.ask('{ labChanges(first: 1) { nodes { author summary } } }')).labChanges,
    ).toEqual({ nodes: [{ author: 'Ada', summary: 'Changed Di from admin to viewer' }] });
  });

  test('a new password signs other browsers out, and so does signing out for this one', async () => {
    const here = await joined(ada, 'Ed', 'VIEWER');
    const there = withCookiesOf(server.url, await signIn(server, 'Ed'));
    const password = 'żółty liść ziemniaka';
    const change = (current) => here.fetch('/auth/password', json({ current, password }));
    expect(await refusalOf(await change('a guess'))).toEqual([
      400,
      'The current password is wrong.',
    ]);
    const renewed = withCookiesOf(server.url, await change(PASSWORD));
    expect([await isIn(renewed), await isIn(there)]).toEqual([true, false]);
    expect((await signIn(server, 'Ed')).status).toBe(401);
    expect((await signIn(server, 'Ed', password)).status).toBe(200);
    await renewed.fetch('/auth/sign-out', json({}));
    expect(await isIn(renewed)).toBe(false);
  });

  test('guessing is cut off, for that account alone, until the command resets it', async () => {
    const bo = withCookiesOf(server.url, await signIn(server, 'Bo'));
    expect(await refusalOf(await signIn(server, 'Nobody'))).toEqual(
      await refusalOf(await signIn(server, 'Di', 'a guess')),
    );
    const guesses = await Promise.all(
      Array.from({ length: 13 }, (_, at) =>
        signIn(server, 'Bo', `guess ${at}`, { 'x-forwarded-for': `192.0.2.${at}` }),
      ),
    );
    expect(guesses.filter(({ status }) => status === 429)).toHaveLength(3);
    const blocked = await signIn(server, 'Bo');
    expect(Number(blocked.headers.get('retry-after'))).toBeGreaterThan(800);
    expect(codeOf(await blocked.json())).toBe('RATE_LIMITED');
    expect((await signIn(server, 'Ada')).status).toBe(200);

    const { stdout } = await leafgrade(['reset-password', 'bo', '--data', data], databaseUrl);
    expect((await signIn(server, 'Bo', stdout.trim().split(' ').at(-1))).status).toBe(200);
    expect(await isIn(bo)).toBe(false);
  });

  test('no secret is stored, what has expired is dead, and a reset needs no server', async () => {
    const [token, late] = [await tokenOf(ada, true), await joining(ada, 'Late', 'VIEWER')];
    await server.stop();
    const { db, close } = await openDatabase(join(data, 'postgres'), databaseUrl);
    const tables = [db.apiToken, db.invitation, db.account, db.change];
    const stored = JSON.stringify(await Promise.all(tables.map((table) => table.findMany())));
    for (const table of [db.apiToken, db.invitation])
      await table.updateMany({ data: { expiresAt: new Date('2020-02-03') } });
    await close();
    for (const secret of [PASSWORD, late.code, token.headers.authorization.slice(-20)])
      expect(stored).not.toContain(secret);

    const reset = await leafgrade(['reset-password', emailOf('Di'), '--data', data], databaseUrl);
    server = await serve(data, databaseUrl);
    expect((await signIn(server, 'Di', reset.stdout.trim().split(' ').at(-1))).status).toBe(200);
    const { errors } = await clientOf(server.url, token.headers).post(ME);
    expect(errors[0].message).toBe('This token expired on 2020-02-03.');
    expect((await accept(late)).status).toBe(404);
    expect(await isIn(clientOf(server.url, ada.headers))).toBe(true);
    expect(server.output()).not.toContain('/join/');
  });
});

describe('a server on the network, behind a proxy', () => {
  const PUBLIC = 'https://leaves.example';
  let [server, ada] = [];
  beforeAll(async () => {
    server = await serve(await folderOf(), undefined, {
      args: ['--host', '0.0.0.0'],
      env: { LEAFGRADE_PUBLIC_URL: `${PUBLIC}/`, LEAFGRADE_RATE_LIMIT: '20' },
    });
    ada = await joined(server, 'Ada', 'ADMIN');
  });
  afterAll(() => server.stop());

  /** `fetch` would not send another Host. */
  const reply = (path, body, headers) =>
    new Promise((resolve) => {
      const init = json(body, { ...ada.headers, ...headers });
      request(server.url + path, init, (response) => resolve(response.resume())).end(init.body);
    });

  test.each([
    ['a phone, by IP address', { host: '192.0.2.7:4000', origin: 'http://192.0.2.7:4000' }, 200],
    ['IPv6', { host: '[2001:db8::7]:4000', origin: 'http://[2001:db8::7]:4000' }, 200],
    ['a proxy that keeps the name', { host: 'leaves.example', origin: PUBLIC }, 200],
    ['a proxy that does not', { origin: PUBLIC }, 200],
    ['a rebound name', { host: 'rebound.example', origin: 'http://rebound.example' }, 403],
    ['a name that starts as an address', { host: '127.0.0.1.rebound.example' }, 403],
    ['another site', { origin: 'https://other.example' }, 403],
    ['another port', { host: '192.0.2.7:4000', origin: 'http://192.0.2.7:8888' }, 403],
    ['a sandboxed page', { origin: 'null' }, 403],
    ['a sibling site', { 'sec-fetch-site': 'same-site' }, 403],
  ])('%s', async (_, headers, status) => {
    expect((await reply('/graphql', { query: ME }, headers)).statusCode).toBe(status);
  });

  test('links use the public address, and cookies are Secure only over https', async () => {
    expect(server.output()).toContain(`${PUBLIC}/join/#`);
    expect((await ada.ask('mutation { invite(role: VIEWER) }')).invite).toContain(
      `${PUBLIC}/join/#`,
    );
    const from = (origin) => signIn(server, 'Ada', PASSWORD, { origin });
    expect((await from(PUBLIC)).headers.get('set-cookie')).toMatch(/; Secure$/);
    expect((await from(server.url)).headers.get('set-cookie')).not.toMatch(/Secure/);
    expect((await from('https://other.example')).status).toBe(403);
  });

  test("the rate limit is each person's own, and spares files", async () => {
    const bo = await joined(server, 'Bo', 'VIEWER');
    const many = (send) => Promise.all(Array.from({ length: 25 }, send));
    const pictures = await many(() => bo.fetch('/files/grades/1/small.jpg'));
    expect(new Set(pictures.map(({ status }) => status))).toEqual(new Set([404]));
    const codes = (await many(() => bo.post(ME))).map(codeOf);
    expect(codes.filter(Boolean)).toEqual(Array(6).fill('RATE_LIMITED'));
    expect([await isIn(ada), await isIn(server)]).toEqual([true, true]);
  });
});
