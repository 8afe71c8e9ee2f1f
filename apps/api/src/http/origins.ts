import { isIP } from 'node:net';
import { hostname } from 'node:os';
import type { RequestHandler } from 'express';
import { UserError } from '#grading';

export function isLoopback(host: string): boolean {
  return /^(localhost|.+\.localhost|127(\.\d{1,3}){3}|\[?::1\]?)$/i.test(host);
}

/** The dashboard's own links start at the root, so the address can have no path. */
export function checkedPublicUrl(given: string): string {
  const url = URL.parse(given);
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new UserError(
    `LEAFGRADE_PUBLIC_URL is "${given}". Give an address with no path, such as https://leaves.example.org.`,
  );
}

/**
 * A web page elsewhere can point its own name at this server, and its requests then carry that name.
 * It cannot do so with an IP address.
 */
export function onlyOwnNames(host: string, publicUrl: string | undefined): RequestHandler {
  const machine = isLoopback(host) ? [] : [host, hostname(), `${hostname()}.local`];
  const names = [...machine, ...(publicUrl ? [new URL(publicUrl).hostname] : [])];
  return (request, response, next) => {
    const name = URL.parse(`http://${request.headers.host}`)?.hostname ?? '';
    const isOwn = names.some((own) => own.toLowerCase() === name);
    if (isOwn || isLoopback(name) || isIP(name.replace(/^\[|\]$/g, ''))) return next();
    response
      .status(403)
      .type('text')
      .send(
        'This leafgrade does not answer to that name. Use its IP address, or set LEAFGRADE_PUBLIC_URL.',
      );
  };
}

/**
 * Refuses what a browser sends for a page of any other origin, such as another port of this machine.
 * `Sec-Fetch-Site` comes only over https and to localhost, and `Origin` with all but a plain GET.
 */
export function onlyOwnPages(publicUrl: string | undefined): RequestHandler {
  return ({ headers: { origin, host, 'sec-fetch-site': site } }, _, next) => {
    const isOwn = site
      ? site === 'same-origin' || site === 'none'
      : !origin || origin === publicUrl || URL.parse(origin)?.host === host;
    if (!isOwn) throw new UserError('Requests from other sites are refused.', 'FORBIDDEN');
    next();
  };
}
