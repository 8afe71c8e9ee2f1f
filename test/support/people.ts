export const PASSWORD = 'correct horse battery';

export const emailOf = (name) => `${name.toLowerCase().replace(/\W+/g, '.')}@lab.example`;

export const json = (body, headers = {}) => ({
  method: 'POST',
  headers: { 'content-type': 'application/json', ...headers },
  body: JSON.stringify(body),
});

/** Sends `headers` with every request: a token, a cookie, or neither for a stranger. */
export function clientOf(url, headers = {}) {
  const send = (path, init = {}) =>
    fetch(url + path, { ...init, headers: { ...headers, ...init.headers } });
  const post = async (query, variables = {}) =>
    (await send('/graphql', json({ query, variables }))).json();
  return {
    url,
    headers,
    fetch: send,
    post,
    async ask(query, variables = {}) {
      const { data, errors } = await post(query, variables);
      if (errors) throw new Error(errors[0].message);
      return data;
    },
  };
}

export const withToken = (url, token) => clientOf(url, { authorization: `Bearer ${token}` });

/** The browser that got this reply. */
export function withCookiesOf(url, response) {
  const cookies = response.headers.getSetCookie().map((cookie) => cookie.split(';')[0]);
  return clientOf(url, { cookie: cookies.join('; ') });
}

/** What `/auth/join` takes, with the code of a new invitation. */
export async function joining(admin, name, role) {
  const { invite } = await admin.ask(`mutation { invite(role: ${role}) }`);
  return { code: invite.split('#')[1], name, email: emailOf(name), password: PASSWORD };
}

/** A new person, signed in. */
export async function joined(admin, name, role) {
  const response = await fetch(`${admin.url}/auth/join`, json(await joining(admin, name, role)));
  if (!response.ok) throw new Error(await response.text());
  const person = withCookiesOf(admin.url, response);
  return { ...person, name, id: (await person.ask('{ me { id } }')).me.id };
}

/** A client with a new personal token of someone who is signed in. */
export async function tokenOf(person, readOnly) {
  const made = await person.ask(`mutation { createToken(name: "R", readOnly: ${readOnly}) }`);
  return withToken(person.url, made.createToken);
}
