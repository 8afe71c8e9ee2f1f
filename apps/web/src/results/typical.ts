import { graphql, useData } from '../api/client.ts';
import { type Leaf, LeafFields } from '../leaves/fields.ts';
import { useSettings } from './analysis.ts';

const TypicalQuery = graphql(
  `query Typical($ids: [ID!]!, $settings: AnalysisSettings!, $names: [String!]!, $count: Int!) {
    analysis(experimentIds: $ids, settings: $settings) {
      cultivars(names: $names) { nodes { cultivar typicalLeaves(count: $count) { ...LeafFields } } }
    }
  }`,
  [LeafFields],
);

/** Each cultivar's typical leaves, by name. */
export function useTypicalLeaves(
  ids: string[],
  names: string[],
  count: number,
): Map<string, Leaf[]> {
  const results = useData(TypicalQuery, { ids, settings: useSettings(), names, count }).data
    ?.analysis.cultivars.nodes;
  return new Map(results?.map(({ cultivar, typicalLeaves }) => [cultivar, typicalLeaves]));
}
