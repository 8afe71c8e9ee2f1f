import type { Bench } from './bench.ts';
import { DATA, mapInTurn, readCsv } from './data.ts';
import { mean, percentWhere } from './scoreboard.ts';

const DOSES = ['0', '0.01', '0.1', '1', '10', '50', '100'];
const FRAMES = ['early', 'middle', 'late'];

/** Spearman's correlation of some values with their order. */
function trend(values: number[]): number {
  const ranks = values.map((value) => values.filter((other) => other < value).length);
  return 1 - (6 * mean(ranks.map((rank, index) => (rank - index) ** 2))) / (values.length ** 2 - 1);
}

export async function realTrays({ split, measure, board }: Bench): Promise<void> {
  // These photos have no validation part.
  if (split !== 'test') return;
  const trays = await mapInTurn(
    readCsv<{ image: string; leaves: string }>('trays/counts.csv'),
    async ({ image, leaves: count }) => {
      const { leaves } = await measure(`${DATA}trays/${image}`, 'any-leaf');
      const right = Math.abs(leaves.length - Number(count)) <= 0.02 * Number(count);
      if (!right) board.details.push(`${image}: found ${leaves.length} of ${count} leaves.`);
      return {
        image,
        right,
        group: image.replace(/-[^-]*$/, ''),
        found: leaves.length,
        severity: mean(leaves.map((leaf) => leaf.severityPercent)),
      };
    },
  );
  board.score(
    'Real trays: count within 2%, %',
    trays,
    (all) => percentWhere(all, ({ right }) => right),
    { atLeast: 90 },
  );

  const named = (image: string) => trays.find((tray) => tray.image === image)!;
  const listed = (values: number[]) => values.map((value) => value.toFixed(1)).join(', ');
  const dishes = DOSES.map((dose) => named(`soybean-dish-dose-${dose}.jpg`));
  const fours = dishes.filter(({ found }) => found === 4).length;
  board.row(
    'Soybean dishes with four leaves',
    dishes.length,
    String(fours),
    '',
    'all',
    fours === dishes.length,
  );
  const byDose = dishes.map(({ severity }) => severity);
  board.row(
    'Soybean: severity by rising dose',
    dishes.length,
    `${listed(byDose)} (ρ = ${trend(byDose).toFixed(2)})`,
    '',
    'ρ ≤ −0.8',
    trend(byDose) <= -0.8,
  );
  const byTime = FRAMES.map((frame) => named(`arabidopsis-tray-${frame}.jpg`).severity);
  board.row(
    'Arabidopsis: severity over time',
    FRAMES.length,
    listed(byTime),
    '',
    'rises',
    trend(byTime) === 1,
  );
}
