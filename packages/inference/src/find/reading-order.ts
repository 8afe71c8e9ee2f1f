import type { Box } from '#grading';

const middle = ({ y, height }: Box) => y + height / 2;

/** Row by row, left to right. A row is followed from leaf to leaf, so it may slope or bow. */
export function inReadingOrder<Leaf extends { box: Box }>(leaves: Leaf[]): Leaf[] {
  const rows: Leaf[][] = [];
  const fromLeft = leaves.toSorted((a, b) => a.box.x + a.box.width / 2 - b.box.x - b.box.width / 2);
  for (const leaf of fromLeft) {
    // The step up or down from a row's last leaf, as a share of the two leaves' mean height.
    const step = (row: Leaf[]) => {
      const last = row.at(-1)!.box;
      return Math.abs(middle(last) - middle(leaf.box)) / ((last.height + leaf.box.height) / 2);
    };
    const [nearest] = rows.filter((row) => step(row) < 0.55).sort((a, b) => step(a) - step(b));
    if (nearest) nearest.push(leaf);
    else rows.push([leaf]);
  }
  const level = (row: Leaf[]) => row.reduce((sum, { box }) => sum + middle(box), 0) / row.length;
  return rows.sort((a, b) => level(a) - level(b)).flat();
}
