import { gradeOf, LATE_BLIGHT_LIMITS } from '#grading';
import { wholeMask } from '../../packages/inference/src/render/masks.ts';
import { type Bench, mainLeaf, mainSeverity } from './bench.ts';
import { healthySamples, mapInTurn, maskedSamples, maskOf, pathOf, severityOf } from './data.ts';
import { concordance, mean, percentWhere } from './scoreboard.ts';

const CLASSES = [0, 1, 2];

async function scoreMasks({ split, measure }: Bench, disease: string) {
  return mapInTurn(maskedSamples(split, disease), async (sample) => {
    const photo = await measure(pathOf(sample), `potato-${disease}`);
    const [ours, theirs] = [wholeMask(photo).data, (await maskOf(sample)).data];
    const [both, either] = [
      [0, 0, 0],
      [0, 0, 0],
    ];
    for (const [at, wanted] of theirs.entries()) {
      either[wanted]!++;
      if (ours[at] === wanted) both[wanted]!++;
      else either[ours[at]!]!++;
    }
    const uncertainty = mainLeaf(photo)?.uncertainty ?? 100;
    return {
      group: sample.group,
      both,
      either,
      uncertainty,
      truth: severityOf(theirs),
      measured: mainSeverity(photo),
    };
  });
}

type Scored = Awaited<ReturnType<typeof scoreMasks>>;

/** Over background, healthy and lesion, with the pixels of all photos pooled. */
function meanIou(scored: Scored): number {
  return (
    100 *
    mean(
      CLASSES.map(
        (kind) =>
          mean(scored.map(({ both }) => both[kind]!)) /
          mean(scored.map(({ either }) => either[kind]!)),
      ),
    )
  );
}

const errorOf = ({ truth, measured }: Scored[number]) => Math.abs(truth - measured);

function wrongAmongLeastCertain(scored: Scored): number {
  const doubted = scored
    .toSorted((a, b) => b.uncertainty - a.uncertainty)
    .slice(0, Math.round(scored.length / 10));
  const wrong = (leaves: Scored) => leaves.filter((leaf) => errorOf(leaf) > 5).length;
  return (100 * wrong(doubted)) / wrong(scored);
}

export async function masks(bench: Bench): Promise<void> {
  const { board } = bench;
  const [late, early] = [
    await scoreMasks(bench, 'late-blight'),
    await scoreMasks(bench, 'early-blight'),
  ];
  const grade = (severity: number) => gradeOf(severity, LATE_BLIGHT_LIMITS);
  board.score('Late blight: mIoU', late, meanIou, { atLeast: 93 });
  board.score('Late blight: severity CCC', late, concordance, { atLeast: 0.985 }, 3);
  board.score(
    'Late blight: same grade, %',
    late,
    (all) => percentWhere(all, (leaf) => grade(leaf.truth) === grade(leaf.measured)),
    { atLeast: 91 },
  );
  board.score('Late blight: mean error, points', late, (all) => mean(all.map(errorOf)));
  board.score('Early blight: mIoU', early, meanIou, { atLeast: 85 });
  board.score('Early blight: severity CCC', early, concordance, null, 3);
  board.score('Leaves over 5 points wrong, both blights, %', [...late, ...early], (all) =>
    percentWhere(all, (leaf) => errorOf(leaf) > 5),
  );
  const name = 'Leaves over 5 points wrong that are in the least certain tenth';
  board.score(`${name}, both blights, %`, [...late, ...early], wrongAmongLeastCertain, {
    atLeast: 50,
  });
  board.score(`${name}, late blight, %`, late, wrongAmongLeastCertain);
}

export async function healthy({ split, measure, board }: Bench): Promise<void> {
  const leaves = await mapInTurn(healthySamples(split), async (sample) => ({
    ...sample,
    leaf: mainLeaf(await measure(pathOf(sample))),
  }));
  for (const [name, source] of Object.entries({
    PlantVillage: 'potato-plantvillage',
    PLD: 'potato-pld',
  })) {
    const own = leaves.filter(({ image }) => image.startsWith(source));
    board.score(
      `Healthy, ${name}: grade 0, %`,
      own,
      (all) => percentWhere(all, ({ leaf }) => leaf?.grade === 0),
      { atLeast: 90 },
    );
    const atMostOne = (all: typeof own) =>
      percentWhere(all, ({ leaf }) => (leaf?.severityPercent ?? 100) <= 1);
    board.score(`Healthy, ${name}: at most 1% severity, %`, own, atMostOne, { atLeast: 98 });
  }
}
