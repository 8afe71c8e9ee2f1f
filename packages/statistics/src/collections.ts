export function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function sum(values: readonly number[]): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

export function sumOfSquares(values: readonly number[]): number {
  const centre = mean(values);
  return sum(values.map((value) => (value - centre) ** 2));
}

/** The order of UTF-8 bytes, which is that of code points and does not depend on the locale. */
export function byteOrder(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

export function sortedNames(names: Iterable<string>): string[] {
  return [...new Set(names)].sort(byteOrder);
}

export function remembered<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key)!;
  };
}

/** Splits items into the sets that shared keys connect, directly or through other items. */
export function connectedSets<Item>(
  items: readonly Item[],
  keysOf: (item: Item) => [left: string, right: string],
): Item[][] {
  const parents: number[] = [];
  const newNode = (): number => parents.push(parents.length) - 1;
  const [leftNode, rightNode] = [remembered(newNode), remembered(newNode)];
  const root = (start: number): number => {
    let node = start;
    while (parents[node] !== node) {
      parents[node] = parents[parents[node]!]!;
      node = parents[node]!;
    }
    return node;
  };
  for (const item of items) {
    const [left, right] = keysOf(item);
    const [a, b] = [root(leftNode(left)), root(rightNode(right))];
    parents[a] = b;
  }
  return [...groupBy(items, (item) => root(leftNode(keysOf(item)[0]))).values()];
}
