/** "A, B and C", or "A, B, C, D, E and 7 more". */
export function list(items: readonly (string | number)[], most = 6): string {
  const shown =
    items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} more`] : items;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

export function rounded(value: number): number {
  return Number(value.toPrecision(3));
}
