import type { Request } from 'express';
import { parameter } from '../http/files.ts';
import { wholeNumber } from '../services/names.ts';

export const PAGE_SIZE = { usual: 1000, most: 10_000 };

export interface Paging {
  page?: unknown;
  pageSize?: unknown;
}

export function envelope<Result>(result: Result, currentPage = 0, pageSize = 1, totalCount = 1) {
  const totalPages = pageSize && Math.ceil(totalCount / pageSize);
  return {
    metadata: {
      pagination: { currentPage, pageSize, totalCount, totalPages },
      status: [],
      datafiles: [],
    },
    result,
  };
}

export function whole<Item>(data: Item[]) {
  return envelope({ data }, 0, data.length, data.length);
}

/** Field Book counts the rows that it gets against `totalCount`, so a page is never cut short. */
export function paged<Item>(
  paging: Paging,
  items: Item[],
  shape: (item: Item) => unknown = (item) => item,
) {
  const page = wholeNumber(Number(paging.page || 0), 'page', 0, 1e6);
  const size = wholeNumber(
    Number(paging.pageSize || PAGE_SIZE.usual),
    'pageSize',
    1,
    PAGE_SIZE.most,
  );
  const data = items.slice(page * size, (page + 1) * size).map(shape);
  return envelope({ data }, page, size, items.length);
}

/** Keeps the items that match each of these parameters that the request gives. */
export function matching<Item>(
  request: Request,
  items: Item[],
  fields: Record<string, (item: Item) => unknown>,
): Item[] {
  const asked = Object.entries(fields).flatMap(([name, read]) => {
    const value = parameter(request, name);
    return value === null ? [] : { value, read };
  });
  return items.filter((item) => asked.every(({ value, read }) => String(read(item)) === value));
}
