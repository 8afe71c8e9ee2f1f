import { graphql, type ResultOf, useData } from '../api/client.ts';

const EntriesQuery = graphql(`
  query Entries($id: ID!) {
    experiment(id: $id) { entries(first: 5000) { nodes { role decision note cultivar { name } } } }
  }
`);

export const UpdateEntry = graphql(`
  mutation UpdateEntry($id: ID!, $cultivar: String!, $role: CheckRole, $decision: Decision, $note: String) {
    updateEntry(experimentId: $id, cultivar: $cultivar, role: $role, decision: $decision, note: $note) { role }
  }
`);

export type Entry = NonNullable<
  ResultOf<typeof EntriesQuery>['experiment']
>['entries']['nodes'][number];

export function useEntries(id: string): Entry[] {
  return useData(EntriesQuery, { id }).data?.experiment?.entries.nodes ?? [];
}
