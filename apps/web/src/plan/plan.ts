import { graphql, type ResultOf, type VariablesOf } from '../api/client.ts';

export const PlanQuery = graphql(`
  query Plan($id: ID!) {
    experiment(id: $id) {
      protocol { replicates leaves dpi unit readsSites }
      entries(first: 5000) { nodes { role cultivar { name } } }
      plan { seed isolates mock replicates leaves droplets days dates perBatch cultivars { name role } }
    }
  }
`);
export const AdviceQuery = graphql(`
  query Advice($id: ID!, $plan: PlanInput!) {
    planAdvice(experimentId: $id, plan: $plan) {
      dates replicates leaves photos checkPercent detectablePercent variancesFrom
      names { name takenAs nearMisses }
    }
  }
`);
export const SavePlan = graphql(
  `mutation SavePlan($id: ID!, $plan: PlanInput!) { savePlan(experimentId: $id, plan: $plan) { id } }`,
);

export type Planned = NonNullable<ResultOf<typeof PlanQuery>['experiment']>;
export type Advice = ResultOf<typeof AdviceQuery>['planAdvice'];
export type PlanInput = VariablesOf<typeof SavePlan>['plan'];
export type PlannedCultivar = PlanInput['cultivars'][number];
