import {
  compareNames,
  hasPhotoExtension,
  isOtherPicture,
  isSystemFile,
  type ListedPhoto,
  uploadQueries,
} from '#grading';
import { graphql, request } from '../api/client.ts';

const NamesQuery = graphql(`
  query Names($id: ID!, $uploads: [String!]!) { previewNames(experimentId: $id, uploads: $uploads) { path place problem known } }
`);

export interface Dropped {
  path: string;
  file: File;
}

export interface Named extends Dropped {
  /** The query string of its upload. */
  query: string;
  place: string | null;
  problem: string | null;
  /** The experiment has a photo of this path. */
  known: boolean;
}

export interface Batch {
  photos: Named[];
  /** Files that are not named as pictures. */
  passedOver: string[];
}

const AT_ONCE = 500;

/** Picks the pictures among some files, and asks the server how it would read their names. */
export async function readNames(
  id: string,
  files: Dropped[],
  details: Record<string, string>,
  sheet: ListedPhoto[],
): Promise<Batch> {
  const isPicture = ({ path }: Dropped) => hasPhotoExtension(path) || isOtherPicture(path);
  const own = files.filter(({ path }) => !isSystemFile(path));
  const pictures = own.filter(isPicture).sort((a, b) => compareNames(a.path, b.path));
  if (pictures.length === 0)
    throw new Error('There are no JPEG, PNG, WebP, HEIC or TIFF photos there.');
  const queries = uploadQueries(
    pictures.map(({ path }) => path),
    details,
    sheet,
  );
  const photos: Named[] = [];
  while (photos.length < pictures.length) {
    const first = photos.length;
    const { previewNames } = await request(NamesQuery, {
      id,
      uploads: queries.slice(first, first + AT_ONCE),
    });
    photos.push(
      ...previewNames.map((name, at) => ({
        ...name,
        ...(pictures[first + at] as Dropped),
        query: queries[first + at] ?? '',
      })),
    );
  }
  return { photos, passedOver: own.filter((file) => !isPicture(file)).map(({ path }) => path) };
}
