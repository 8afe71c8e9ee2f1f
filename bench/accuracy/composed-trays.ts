import type { MeasuredLeaf } from '#inference';
import { blankGrid, paintMask } from '../../packages/inference/src/render/masks.ts';
import type { Bench } from './bench.ts';
import { asJpeg, mapInTurn, maskedSamples } from './data.ts';
import { concordance, mean } from './scoreboard.ts';
import { composeTray, GROUNDS, type Tray } from './trays.ts';

const TRAYS = 60;

/** Pairs each found leaf with the true leaf that it overlaps by an IoU above a half. */
function matches(tray: Tray, leaves: MeasuredLeaf[]): { truth: number; measured: number }[] {
  const [areas, lesions] = [new Int32Array(tray.count + 1), new Int32Array(tray.count + 1)];
  for (let at = 0; at < tray.owners.length; at++) {
    areas[tray.owners[at]!]!++;
    if (tray.classes[at]! > 1) lesions[tray.owners[at]!]!++;
  }
  return leaves.flatMap((leaf) => {
    const painted = blankGrid(tray.picture);
    paintMask(painted, leaf.mask);
    const shared = new Int32Array(tray.count + 1);
    for (let at = 0; at < painted.data.length; at++)
      if (painted.data[at]) shared[tray.owners[at]!]!++;
    const owner = shared.findIndex(
      (both, index) => index > 0 && both / (areas[index]! + leaf.leafPixels - both) > 0.5,
    );
    return owner < 0
      ? []
      : { truth: (100 * lesions[owner]!) / areas[owner]!, measured: leaf.severityPercent };
  });
}

export async function composedTrays({ split, measure, board }: Bench): Promise<void> {
  const samples = maskedSamples(split, 'late-blight');
  const trays = await mapInTurn([...Array(TRAYS).keys()], async (index) => {
    const tray = await composeTray(
      samples,
      7919 * (index + 1),
      Math.floor(index / GROUNDS.length) % 2 === 1,
    );
    const { leaves } = await measure(await asJpeg(tray.picture));
    return {
      group: String(index),
      count: tray.count,
      found: leaves.length,
      pairs: matches(tray, leaves),
    };
  });
  const matchedOver = (total: 'found' | 'count') => (all: typeof trays) =>
    (100 * mean(all.map(({ pairs }) => pairs.length))) / mean(all.map((tray) => tray[total]));
  board.score('Composed trays: precision, %', trays, matchedOver('found'), { atLeast: 99 });
  board.score('Composed trays: recall, %', trays, matchedOver('count'), { atLeast: 99 });
  board.score(
    'Composed trays: severity CCC',
    trays,
    (all) => concordance(all.flatMap(({ pairs }) => pairs)),
    { atLeast: 0.97 },
    3,
  );
}
