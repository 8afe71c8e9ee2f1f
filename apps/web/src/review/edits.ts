import { graphql, type ResultOf } from '../api/client.ts';
import { LeafFields } from '../leaves/fields.ts';

export const ReviewFields = graphql(
  `fragment ReviewFields on Observation @_unmask {
    ...LeafFields
    diseases { disease percent stage } level
    sites { reaction confirmed sporulation diameterMm }
    course { id dpi thrownOut currentGrade { severityPercent grade source lesionDiameterMm } measuredGrade { mask { pictureUrl } } }
  }`,
  [LeafFields],
);

export type ReviewedLeaf = ResultOf<typeof ReviewFields>;

/** What the tools need to know of an experiment. */
export interface Rules {
  gradeLimits: number[];
  /** Those that are measured separately. */
  diseases: string[];
  readsSites: boolean;
}

export const RulesFields = graphql(`
  fragment RulesFields on Experiment @_unmask { diseases protocol { gradeLimits readsSites } }
`);

export const rulesOf = ({ diseases, protocol }: ResultOf<typeof RulesFields>): Rules => ({
  ...protocol,
  diseases,
});

/** Each edit answers with the leaf's history, whose first entry undoes it. */
export interface Edited {
  leaf: { changes: { id: string }[] };
}

export const Accept = graphql(
  `mutation Accept($leaf: SeenLeaf!) { leaf: acceptLeaf(leaf: $leaf) { changes { id } } }`,
);
export const UseModel = graphql(
  `mutation UseModel($leaf: SeenLeaf!) { leaf: useModelGrade(leaf: $leaf) { changes { id } } }`,
);
export const Include = graphql(
  `mutation Include($leaf: SeenLeaf!) { leaf: includeLeaf(leaf: $leaf) { changes { id } } }`,
);
export const Remove = graphql(
  `mutation Remove($leaf: SeenLeaf!) { leaf: removeLeaf(leaf: $leaf) { changes { id } } }`,
);
export const Score = graphql(`
  mutation Score($leaf: SeenLeaf!, $severity: Float, $grade: Int) {
    leaf: scoreLeaf(leaf: $leaf, severityPercent: $severity, grade: $grade) { changes { id } }
  }
`);
export const ScoreSites = graphql(`
  mutation ScoreSites($leaf: SeenLeaf!, $sites: [SiteInput!]!) { leaf: scoreSites(leaf: $leaf, sites: $sites) { changes { id } } }
`);
export const Exclude = graphql(`
  mutation Exclude($leaf: SeenLeaf!, $reason: ExclusionReason!, $note: String, $fromDpi: Int, $toDpi: Int) {
    leaf: excludeLeaf(leaf: $leaf, reason: $reason, note: $note, fromDpi: $fromDpi, toDpi: $toDpi) { changes { id } }
  }
`);
export const Paint = graphql(`
  mutation Paint($leaf: SeenLeaf!, $cells: String!, $diseases: [String!]!) { leaf: paintLeaf(leaf: $leaf, cells: $cells, diseases: $diseases) { changes { id } } }
`);
export const Revert = graphql(`mutation Revert($id: ID!) { revertChange(id: $id) { id } }`);

/** Sends an edit. The leaf's page waits for it; the queue moves on at once. */
export type Send = (edit: () => Promise<Edited>) => void;
