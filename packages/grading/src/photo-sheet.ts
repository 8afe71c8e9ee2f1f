import { UserError } from './user-error.ts';

/** One replicate in one photo. A photo of several has a row for each, in reading order. */
export type ListedPhoto = Record<'file' | 'cultivar' | 'replicate', string> &
  Partial<Record<'isolate' | 'date' | 'dpi' | 'side' | 'layout', string>>;

const plainPath = (path: string) =>
  path
    .normalize()
    .toLowerCase()
    .replaceAll('\\', '/')
    .replace(/^\.?\/|\.(jpe?g|jfif|png|webp|hei[cf]|tiff?)$/g, '');

/** A path from its fullest form down to the bare file name. */
function endingsOf(path: string): string[] {
  const parts = plainPath(path).split('/');
  return parts.map((_, at) => parts.slice(at).join('/'));
}

/**
 * The query string of each photo's upload: its path, the `details` of the whole upload, and what a
 * sheet says of it. A sheet may leave out folders and the extension, unless two files would then fit.
 */
export function uploadQueries(
  paths: string[],
  details: Record<string, string>,
  sheet: ListedPhoto[] = [],
): string[] {
  const listed = new Map<string, ListedPhoto[]>();
  for (const row of sheet)
    listed.set(plainPath(row.file), [...(listed.get(plainPath(row.file)) ?? []), row]);
  const taken = new Map<string, string>();
  return paths.map((path) => {
    const query = new URLSearchParams(
      Object.entries({ ...details, path }).filter(([, value]) => value),
    );
    const ending = endingsOf(path).find((own) => listed.has(own));
    if (ending === undefined) return query.toString();
    if (taken.has(ending))
      throw new UserError(
        `"${ending}" in the sheet fits both ${taken.get(ending)} and ${path}. Give its folder too.`,
      );
    taken.set(ending, path);
    const rows = listed.get(ending) ?? [];
    for (const { cultivar, replicate } of rows) {
      query.append('cultivar', cultivar);
      query.append('replicate', replicate);
    }
    for (const name of ['isolate', 'date', 'dpi', 'side', 'layout'] as const) {
      const [value, other] = new Set(rows.flatMap((row) => row[name] ?? []));
      if (other)
        throw new UserError(
          `The sheet gives ${path} more than one ${name}: ${value} and ${other}.`,
        );
      if (value) query.set(name, value);
    }
    return query.toString();
  });
}
