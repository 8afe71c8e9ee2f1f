import type { Sharp } from 'sharp';
import { sharp } from '../../packages/inference/src/photo/sharp.ts';
import { type Bench, mainSeverity } from './bench.ts';
import { mapInTurn, maskedSamples, pathOf } from './data.ts';
import { mean } from './scoreboard.ts';

const CHANGES: Record<string, (image: Sharp) => Sharp> = {
  'Brightness × 0.6': (image) => image.linear(0.6, 0),
  'Brightness × 1.3': (image) => image.linear(1.3, 0),
  'Warm cast (red + 15%, blue − 15%)': (image) => image.linear([1.15, 1, 0.85], [0, 0, 0]),
  'Cool cast (red − 15%, blue + 15%)': (image) => image.linear([0.85, 1, 1.15], [0, 0, 0]),
  'Blur (σ = 1.2 of 256 pixels)': (image) =>
    image.blur({ sigma: 1.2, minAmplitude: 0.01, precision: 'float' }),
};

export async function lighting({ split, measure, board }: Bench): Promise<void> {
  const samples = maskedSamples(split, 'late-blight');
  const before = await mapInTurn(samples, async (sample) =>
    mainSeverity(await measure(pathOf(sample))),
  );
  for (const [name, change] of Object.entries(CHANGES)) {
    const moves = await mapInTurn(samples, async (sample, index) => {
      const after = mainSeverity(
        await measure(
          await change(sharp(pathOf(sample)))
            .png()
            .toBuffer(),
        ),
      );
      return { group: sample.group, move: Math.abs(after - before[index]!) };
    });
    board.score(
      `${name}: severity moves, points`,
      moves,
      (all) => mean(all.map(({ move }) => move)),
      { atMost: 1.5 },
      2,
    );
  }
}
