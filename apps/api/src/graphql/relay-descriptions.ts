import { type GraphQLSchema, isObjectType } from 'graphql';

const GENERATED: [name: RegExp, description: string, fields: Record<string, string>][] = [
  [
    /Connection$/,
    'One page of a list.',
    {
      nodes: 'The items on this page.',
      edges: 'The items on this page, each with its cursor.',
      pageInfo: 'How to get the next page or the one before.',
      totalCount: 'The number of items on all pages.',
    },
  ],
  [
    /Edge$/,
    'An item with its place in the list.',
    { node: 'The item.', cursor: 'Give it as `after` for the items that follow.' },
  ],
  [
    /^PageInfo$/,
    'Where a page lies in its list.',
    {
      hasNextPage: 'Whether items follow this page.',
      hasPreviousPage: 'Whether items come before this page.',
      startCursor: 'Give it as `before` for the page before. Null on an empty page.',
      endCursor: 'Give it as `after` for the next page. Null on an empty page.',
    },
  ],
];

/** Pothos makes these types for each list, and does not describe them. */
export function describeRelayTypes(schema: GraphQLSchema): GraphQLSchema {
  for (const type of Object.values(schema.getTypeMap()).filter(isObjectType)) {
    const [, description, fields] = GENERATED.find(([name]) => name.test(type.name)) ?? [];
    type.description ??= description;
    for (const field of Object.values(type.getFields())) field.description ??= fields?.[field.name];
  }
  return schema;
}
