import { graphql, type ResultOf } from '../api/client.ts';

export const LeafFields = graphql(`
  fragment LeafFields on Observation @_unmask {
    id
    dpi
    position
    exclusion
    replicate { block cultivar { name } inoculation { date isolate { name } } }
    currentGrade { severityPercent grade source }
    modelGrade {
      flags { name meaning }
      mask { window { x y width height } width height cells pictureUrl }
    }
  }
`);

export type Leaf = ResultOf<typeof LeafFields>;
export type Mask = NonNullable<NonNullable<Leaf['modelGrade']>['mask']>;
