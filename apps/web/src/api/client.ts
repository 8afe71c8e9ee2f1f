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

/** Reads a reply in GraphQL's shape, which the upload route's errors share. */
export async function send<Reply>(url: string, init: RequestInit): Promise<Reply> {
  const response = await fetch(url, init).catch(() => {
    throw new Error('The server cannot be reached. Is leafgrade still running?');
  });
  const reply = await response.json();
  if (reply.errors?.length) throw new Error(reply.errors[0].message);
  return reply;
}

export async function request<Data, Variables>(
  document: TadaDocumentNode<Data, Variables>,
  variables: Variables,
): Promise<Data> {
  const body = JSON.stringify({ query: print(document), variables });
  const headers = { 'content-type': 'application/json' };
  return (await send<{ data: Data }>('/graphql', { method: 'POST', headers, body })).data;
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
