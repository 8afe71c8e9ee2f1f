import type { UseQueryResult } from '@tanstack/react-query';
import { graphql, type ResultOf, useData, type VariablesOf } from '../api/client.ts';
import { words } from '../ui/format.ts';
import { href, type Params, useUrl } from '../ui/url.ts';

const AnalysisQuery = graphql(`
  query Analysis($ids: [ID!]!, $settings: AnalysisSettings!) {
    analysis(experimentIds: $ids, settings: $settings) {
      headline check scale days gradeLimits validated methods diseases
      trait { key label unit days }
      inoculations { id batch isolate mock counted }
      notes { code level message fix }
      modelChecks { done summary }
      batches { name inoculationId status overrideReason controls { kind cultivar isolate severity limit passed } }
      groups {
        cultivarCount formula heritability
        variances { term variance }
        cultivarTest { f df1 df2 p }
        interactionTest { f df1 df2 p }
      }
      cultivars(first: 5000) {
        nodes {
          cultivar role group rank observed verdict letters leaves blup diseaseIndex susceptibility gradeCounts
          adjusted { value lower upper }
          versusCheck { p }
        }
      }
    }
  }
`);

/** What only the cultivars on the page need. */
const DetailQuery = graphql(`
  query Detail($ids: [ID!]!, $settings: AnalysisSettings!, $names: [String!]) {
    analysis(experimentIds: $ids, settings: $settings) {
      cultivars(names: $names, first: 5000) {
        nodes {
          cultivar severities levelCounts
          diseases { disease meanPercent stageCounts }
          replicates { batch isolate replicate mean leaves }
          byIsolate { isolate observed verdict adjusted { value lower upper } }
        }
      }
      curves(names: $names, first: 5000) { nodes { cultivar raudpc points { dpi mean se } } }
    }
  }
`);

export type Analysis = ResultOf<typeof AnalysisQuery>['analysis'];
export type Result = Analysis['cultivars']['nodes'][number];
type Details = ResultOf<typeof DetailQuery>['analysis'];
export type Row = Result &
  Details['cultivars']['nodes'][number] & { curve?: Details['curves']['nodes'][number] };
export type Settings = VariablesOf<typeof AnalysisQuery>['settings'];

export function useSettings(): Settings {
  const url = useUrl();
  return {
    trait: url.text('trait') as Settings['trait'],
    scale: url.text('scale') as Settings['scale'],
    dpi: url.number('day'),
    isolate: url.text('isolate'),
    disease: url.text('disease'),
    pooled: Boolean(url.text('pooled')),
    susceptibleCheckValue: url.number('checkValue'),
  };
}

/** The settings as URL parameters, to carry to another page. */
export function settingsParams({
  trait,
  scale,
  dpi,
  isolate,
  disease,
  pooled,
  susceptibleCheckValue,
}: Settings): Params {
  return { trait, scale, day: dpi, isolate, disease, pooled, checkValue: susceptibleCheckValue };
}

export function useAnalysis(ids: string[]): UseQueryResult<ResultOf<typeof AnalysisQuery>> {
  return useData(AnalysisQuery, { ids, settings: useSettings() });
}

/** The given results, with their replicates, leaves and curves once those have come. */
export function useRows(ids: string[], results: Result[]): Row[] {
  const names = results.map(({ cultivar }) => cultivar).sort();
  const details = useData(DetailQuery, { ids, settings: useSettings(), names }).data?.analysis;
  const byName = new Map(details?.cultivars.nodes.map((detail) => [detail.cultivar, detail]));
  const curves = new Map(details?.curves.nodes.map((curve) => [curve.cultivar, curve]));
  return results.map((result) => ({
    severities: [],
    replicates: [],
    byIsolate: [],
    diseases: [],
    levelCounts: [],
    ...result,
    ...byName.get(result.cultivar),
    curve: curves.get(result.cultivar),
  }));
}

/** The adjusted mean where the data allows one, and else the mean of replicate means. */
export function shownValue({ adjusted, observed }: Pick<Result, 'adjusted' | 'observed'>): number {
  return adjusted?.value ?? observed;
}

export function verdictText(verdict: Result['verdict']): string {
  return verdict === 'UNTESTED' ? 'Not tested' : verdict === 'CHECK' ? 'The check' : words(verdict);
}

export type LeavesLink = (filter: Params & { batch?: string; isolate?: string }) => string;

/** Links to the leaves behind a number, which are not those of mocks and withheld batches. */
export function leavesLink(
  ids: string[],
  { trait, inoculations }: { trait: { days: number[] }; inoculations: Analysis['inoculations'] },
): LeavesLink {
  const dpi = trait.days.length === 1 ? trait.days[0] : null;
  return ({ batch, isolate, ...filter }) => {
    const behind = inoculations.filter(
      (own) =>
        own.counted &&
        own.batch === (batch ?? own.batch) &&
        own.isolate === (isolate ?? own.isolate),
    );
    const inoculation = behind.length < inoculations.length ? behind.map(({ id }) => id) : null;
    return href(ids.length > 1 ? '/across/leaves/' : '/experiment/leaves/', {
      id: ids,
      dpi,
      inoculation,
      ...filter,
    });
  };
}

export function traitName({ trait: { key, label } }: Analysis): string {
  return key === 'raudpc' ? label : words(label);
}

export function traitTitle(analysis: Analysis): string {
  const { unit, days } = analysis.trait;
  const when =
    days.length > 1
      ? `, days ${days[0]} to ${days.at(-1)}`
      : days.length
        ? ` on day ${days[0]}`
        : '';
  return `${traitName(analysis)}${when}${unit && ` (${unit})`}`;
}
