import {
  keepPreviousData,
  type UseQueryResult,
  useMutation,
  useQuery,
  useQueryClient,
} from '@tanstack/react-query';
import type { TadaDocumentNode } from 'gql.tada';
import { print } from 'graphql';

export { graphql, type ResultOf, type VariablesOf } from 'gql.tada';

export const SIGN_IN = '/sign-in/';
/** The pages for people who are not signed in. */
export const isEntrance = (path: string): boolean => [SIGN_IN, '/join/'].includes(path);

/** Leaves for the sign-in page, which comes back here. Never settles, so that no error flashes. */
function signInFirst(): Promise<never> {
  const next = location.pathname + location.search;
  location.replace(next === '/' ? SIGN_IN : `${SIGN_IN}?${new URLSearchParams({ next })}`);
  return new Promise(() => {});
}

/** Reads a reply in GraphQL's shape, which the upload route's errors share. */
export async function send<Reply>(url: string, init: RequestInit): Promise<Reply> {
  const response = await fetch(url, init).catch(() => {
    throw new Error('The server cannot be reached. Is leafgrade still running?');
  });
  if (response.status === 401 && !isEntrance(location.pathname)) return signInFirst();
  const reply = await response.json();
  if (reply.errors?.length) throw new Error(reply.errors[0].message);
  return reply;
}

export function post<Reply>(url: string, body: object): Promise<Reply> {
  const headers = { 'content-type': 'application/json' };
  return send(url, { method: 'POST', headers, body: JSON.stringify(body) });
}

export async function request<Data, Variables>(
  document: TadaDocumentNode<Data, Variables>,
  variables: Variables,
): Promise<Data> {
  return (await post<{ data: Data }>('/graphql', { query: print(document), variables })).data;
}

/** The last answer stays on the page while the next loads. */
export function useData<Data, Variables>(
  document: TadaDocumentNode<Data, Variables>,
  variables: Variables,
  pollEvery?: (data: Data | undefined) => number | false,
): UseQueryResult<Data> {
  return useQuery({
    queryKey: [print(document), variables],
    queryFn: () => request(document, variables),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => pollEvery?.(state.data) ?? false,
  });
}

/** After any change, everything on the page is asked for again. */
export function useChange<Data, Variables>(document: TadaDocumentNode<Data, Variables>) {
  const queries = useQueryClient();
  return useMutation({
    mutationFn: (variables: Variables) => request(document, variables),
    onSuccess: () => queries.invalidateQueries(),
  });
}
