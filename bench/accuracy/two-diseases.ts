import { randomLcg } from 'd3-random';
import {
  BACKGROUND,
  diseaseShares,
  LESION,
  LEVELS,
  levelOf,
  type PixelsByDisease,
  protocolNamed,
  type Stage,
} from '#grading';
import type { Picture } from '../../packages/inference/src/grid/grid.ts';
import { areasInPhoto } from '../../packages/inference/src/leaf/areas.ts';
import { fromRaw, toPicture } from '../../packages/inference/src/photo/sharp.ts';
import { type Bench, mainLeaf } from './bench.ts';
import {
  asJpeg,
  type Classes,
  mapInTurn,
  maskOf,
  pictureOf,
  type Sample,
  samplesOf,
} from './data.ts';
import { mean, percentWhere } from './scoreboard.ts';
import { type Donor, infect, lesionOf } from './stamps.ts';
import { GROUNDS, ground } from './trays.ts';

const { diseases: DISEASES } = protocolNamed('apple');
/** Those whose lesions people have outlined. */
const OUTLINED = ['rust', 'alternaria', 'grey-spot', 'brown-spot'];
const EACH_LEVEL = 20;
/** Shares are drawn evenly over the whole of each stage, right up to its limits. */
const PERCENTS: Record<Stage, [number, number]> = {
  initial: [1, 10],
  mid: [10, 25],
  severe: [25, 50],
  end: [50, 70],
};
const LIMITS = [10, 25, 50];
const MOST_COVERED = 95;
/** Level 3 would need two diseases that each cover more than half of the leaf. */
const POSSIBLE_LEVELS = [...LEVELS.keys()].filter((level) => LEVELS[level]![0] !== 'end');

type Random = () => number;

interface Composed {
  picture: Picture;
  classes: Classes;
}

interface Condition {
  atLeast: number;
  /** Keeps the orchard around the leaf, where the others put it on paper. */
  inOrchard?: boolean;
  alter?(leaf: Composed, random: Random): Promise<Picture> | Picture;
}

/** A finger's width, from the edge of the photo well into the leaf. The truth is what still shows. */
function covered({ picture, classes }: Composed, random: Random): Picture {
  const turn = 2 * Math.PI * random();
  const shade = 0.6 + 0.5 * random();
  for (let at = 0; at < classes.data.length; at++) {
    const [x, y] = [(at % picture.width) / picture.width - 0.5, at / classes.data.length - 0.5];
    const along = x * Math.cos(turn) + y * Math.sin(turn);
    const off =
      Math.hypot(Math.min(0, along - 0.18), y * Math.cos(turn) - x * Math.sin(turn)) / 0.09;
    if (off > 1) continue;
    classes.data[at] = BACKGROUND;
    picture.data.set(
      [215, 165, 140].map((level) => level * shade * (1 - 0.25 * off ** 2)),
      3 * at,
    );
  }
  return picture;
}

const CONDITIONS: Record<string, Condition> = {
  'on paper': { atLeast: 96 },
  'blurred (σ = 1.2 of 256 pixels)': {
    atLeast: 93,
    alter: ({ picture }) =>
      toPicture(fromRaw(picture).blur({ sigma: 1.2, minAmplitude: 0.01, precision: 'float' })),
  },
  'partly covered': { atLeast: 93, alter: covered },
  'in dim light (× 0.5)': {
    atLeast: 93,
    alter: ({ picture }) => toPicture(fromRaw(picture).linear(0.5, 0)),
  },
  'in orchard clutter': { atLeast: 93, inOrchard: true },
};

function onPaper({ picture, classes }: Composed, colour: number[], random: Random): Picture {
  const paper = ground(picture.width, picture.height, colour, random);
  for (const [at, kind] of classes.data.entries()) {
    if (kind) paper.data.set(picture.data.subarray(3 * at, 3 * at + 3), 3 * at);
  }
  return paper;
}

function areasOf({ data, ...size }: Classes) {
  return areasInPhoto({ window: { x: 0, y: 0, ...size }, ...size, cells: data }, DISEASES);
}

export async function twoDiseaseLeaves(split: Bench['split']) {
  const random = randomLcg(5);
  const anyOf = <Item>(items: Item[]) => items[Math.floor(random() * items.length)]!;
  const orchardHosts = samplesOf(split, 'apple-atldsd', 'healthy');
  const labHosts = samplesOf(split, 'apple-plantvillage', 'healthy');
  const donors = new Map<string, Donor[]>();
  for (const disease of OUTLINED) {
    const lesions = await mapInTurn(samplesOf(split, 'apple-atldsd', disease), lesionOf);
    donors.set(
      disease,
      lesions.filter(({ area }) => area >= 50),
    );
  }

  async function attempt(
    host: Sample,
    level: number,
    condition: Condition,
  ): Promise<Composed | null> {
    const shares = LEVELS[level]!.map((stage) => {
      const [low, high] = PERCENTS[stage];
      return low + random() * (high - low);
    });
    if (shares[0]! + shares[1]! > MOST_COVERED) return null;
    const leaf = { picture: await pictureOf(host), classes: await maskOf(host) };
    const first = anyOf(OUTLINED);
    const pair = [first, anyOf(OUTLINED.filter((disease) => disease !== first))];
    const leafPixels = areasOf(leaf.classes).leafPixels;
    for (const [index, disease] of pair.entries()) {
      const [donor, share] = [anyOf(donors.get(disease)!), shares[index]!];
      // Lesions keep their own size, unless that would take more than twenty, or fewer than two.
      const stampShare = Math.min(share / 200, Math.max(donor.area / leafPixels, share / 2000));
      const value = LESION + DISEASES.indexOf(disease);
      infect(leaf.picture, leaf.classes, donor, stampShare, share, random, value);
    }
    if (!condition.inOrchard) leaf.picture = onPaper(leaf, anyOf(GROUNDS), random);
    leaf.picture = (await condition.alter?.(leaf, random)) ?? leaf.picture;
    const areas = areasOf(leaf.classes);
    return levelOf(areas.pixelsByDisease, areas.leafPixels) === level ? leaf : null;
  }

  return async (level: number, condition: Condition): Promise<Composed> => {
    for (;;) {
      const host = anyOf(condition.inOrchard ? orchardHosts : anyOf([orchardHosts, labHosts]));
      const leaf = await attempt(host, level, condition);
      if (leaf) return leaf;
    }
  };
}

function largestTwo(leaf: { pixelsByDisease: PixelsByDisease; leafPixels: number }) {
  return diseaseShares(leaf.pixelsByDisease, leaf.leafPixels)
    .filter(({ pixels }) => pixels > 0)
    .sort((a, b) => b.pixels - a.pixels)
    .slice(0, 2);
}

export async function twoDiseases({ split, measure, board }: Bench): Promise<void> {
  const compose = await twoDiseaseLeaves(split);
  const levels = POSSIBLE_LEVELS.flatMap((level) => new Array<number>(EACH_LEVEL).fill(level));
  for (const [name, condition] of Object.entries(CONDITIONS)) {
    const scored = await mapInTurn(levels, async (level, index) => {
      const { picture, classes } = await compose(level, condition);
      const leaf = mainLeaf(await measure(await asJpeg(picture), 'apple'));
      const [truth, ours] = [largestTwo(areasOf(classes)), leaf ? largestTwo(leaf) : []];
      const found = truth.map(({ disease }) => ours.find((share) => share.disease === disease));
      return {
        group: String(index),
        right: leaf !== undefined && levelOf(leaf.pixelsByDisease, leaf.leafPixels) === level,
        named: found.every(Boolean),
        error: mean(truth.map(({ percent }, at) => Math.abs(percent - (found[at]?.percent ?? 0)))),
        clear: truth.every(({ percent }) => LIMITS.every((limit) => Math.abs(percent - limit) > 2)),
      };
    });
    const right = (all: typeof scored) => percentWhere(all, (leaf) => leaf.right);
    board.score(`Two diseases, ${name}: level right, %`, scored, right, {
      atLeast: condition.atLeast,
    });
    board.score(
      '… where both shares are over 2 points from a limit',
      scored.filter(({ clear }) => clear),
      right,
    );
    board.score('… both diseases named right, %', scored, (all) =>
      percentWhere(all, ({ named }) => named),
    );
    board.score("… error of a disease's share, points", scored, (all) =>
      mean(all.map(({ error }) => error)),
    );
  }
}
