const LATIN = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';
const FIRST_IDEOGRAPH = 0x4e00;

/** Always one character, so that sharing a letter is sharing a character. */
function letterAt(index: number): string {
  const alphabet = `${LATIN}αβγδεζηθλμξπσφψω`;
  return alphabet[index] ?? String.fromCodePoint(FIRST_IDEOGRAPH + index - alphabet.length);
}

/**
 * Letters for means numbered from the lowest up, such that two share a letter exactly when they
 * are not among the pairs that differ. Groups are sets of means, held as bits.
 */
export function compactLetters(means: number, differing: [number, number][]): string[] {
  const bit = (index: number): bigint => 1n << BigInt(means - 1 - index);
  let groups = [(1n << BigInt(means)) - 1n];
  for (const [a, b] of differing) {
    const both = bit(a) | bit(b);
    const intact = groups.filter((group) => (group & both) !== both);
    const halves = groups
      .filter((group) => (group & both) === both)
      .flatMap((group) => [group ^ bit(a), group ^ bit(b)]);
    const needed = halves.filter((half) => !intact.some((group) => (half & group) === half));
    groups = [...intact, ...needed];
  }
  groups.sort((a, b) => (a > b ? -1 : 1));
  return Array.from({ length: means }, (_, index) =>
    groups.map((group, at) => (group & bit(index) ? letterAt(at) : '')).join(''),
  );
}
