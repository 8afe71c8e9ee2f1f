import { useSearchParams } from 'next/navigation';

type Value = string | number | boolean | null | undefined;
export type Params = Record<string, Value | Value[]>;

function withParams(base: URLSearchParams, params: Params): string {
  const search = new URLSearchParams(base);
  for (const [name, values] of Object.entries(params)) {
    search.delete(name);
    for (const value of [values].flat()) {
      if (value || value === 0) search.append(name, String(value));
    }
  }
  return `?${search}`;
}

export function href(path: string, params: Params): string {
  return path + withParams(new URLSearchParams(), params);
}

export interface Url {
  text(name: string): string | null;
  number(name: string): number | null;
  all(name: string): string[];
  set(params: Params): void;
}

/** Filters live in the URL, so that any view can be bookmarked or sent to a colleague. */
export function useUrl(): Url {
  const search = useSearchParams();
  return {
    text: (name) => search.get(name),
    number: (name) =>
      /^\d+(\.\d+)?$/.test(search.get(name) ?? '') ? Number(search.get(name)) : null,
    all: (name) => search.getAll(name),
    set: (params) =>
      history.replaceState(null, '', withParams(new URLSearchParams(location.search), params)),
  };
}
