import 'graphiql/setup-workers/webpack';
import 'graphiql/style.css';
import { createTransport } from '@graphiql/toolkit';
import { GraphiQL } from 'graphiql';
import type { ReactNode } from 'react';

const FIRST_QUERY = `{
  experiments(first: 5) {
    nodes {
      name
      analysis {
        headline
        cultivars {
          nodes { rank cultivar observed verdict }
        }
      }
    }
  }
}
`;

const transport = createTransport({ url: '/graphql', enableIncrementalDelivery: false });

export default function Explorer(): ReactNode {
  return <GraphiQL transport={transport} defaultQuery={FIRST_QUERY} />;
}
