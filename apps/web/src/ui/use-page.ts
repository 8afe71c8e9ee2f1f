import { useUrl } from './url.ts';

export interface Page<Item> {
  found: Item[];
  shown: Item[];
  pager: { page: number; size: number; total: number; onChange(page: number): void };
  search: { value: string | null; onChange(text: string): void };
}

/** One page of the items whose name contains what was typed. Both are kept in the URL. */
export function usePage<Item>(
  items: Item[],
  nameOf: (item: Item) => string,
  size: number,
): Page<Item> {
  const url = useUrl();
  const wanted = (url.text('find') ?? '').trim().toLowerCase();
  const found = items.filter((item) => nameOf(item).toLowerCase().includes(wanted));
  const page = Math.min(url.number('page') ?? 0, Math.max(0, Math.ceil(found.length / size) - 1));
  return {
    found,
    shown: found.slice(page * size, (page + 1) * size),
    pager: { page, size, total: found.length, onChange: (next) => url.set({ page: next || null }) },
    search: { value: url.text('find'), onChange: (find) => url.set({ find, page: null }) },
  };
}
