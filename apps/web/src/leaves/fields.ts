import { packCells, unpackCells } from '#grading';
import { graphql, type ResultOf } from '../api/client.ts';

export const LeafFields = graphql(`
  fragment LeafFields on Observation @_unmask {
    id
    version
    dpi
    position
    reviewedBy
    thrownOut
    exclusion { reason note }
    replicate { id block cultivar { name } inoculation { date isolate { name } } }
    currentGrade { severityPercent grade source lesionDiameterMm }
    modelGrade { flags { name meaning } }
    measuredGrade { mask { window { x y width height } width height cells diseases pictureUrl } }
  }
`);

export type Leaf = ResultOf<typeof LeafFields>;
export type Mask = NonNullable<NonNullable<Leaf['measuredGrade']>['mask']>;

/** What an edit sends, so that the server can tell if someone else was first. */
export const seen = ({ id, version }: Pick<Leaf, 'id' | 'version'>) => ({ id, version });

export const severityOf = ({
  thrownOut,
  currentGrade,
}: Pick<Leaf, 'thrownOut' | 'currentGrade'>): number | null =>
  thrownOut ? 100 : (currentGrade?.severityPercent ?? null);

export const largePicture = ({ pictureUrl }: Mask): string => pictureUrl.replace('small', 'large');

export const cellsOf = (packed: string): Uint8Array =>
  unpackCells(Uint8Array.from(atob(packed), (byte) => byte.charCodeAt(0)));

export const packed = (cells: Uint8Array): string =>
  btoa(Array.from(packCells(cells), (byte) => String.fromCharCode(byte)).join(''));
