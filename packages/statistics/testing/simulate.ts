import type { LeafRow } from '../src/index.ts';

/** A trial with known truth. Means and standard deviations are on the angular scale. */
export interface Simulation {
  seed: number;
  /** The true mean of each cultivar, or null for an immune one. */
  means: (number | null)[];
  trials?: number;
  isolates?: number;
  replicates?: number;
  leaves?: number;
  /** If given, only this many cultivars are in every trial, and the rest are in one each. */
  checks?: number;
  /** The SD of a cultivar's shift from one trial to the next. */
  trialSd?: number;
  /** The share of leaves that go missing. */
  lost?: number;
}

const SD = { block: 0.05, unit: 0.08, leaf: 0.12 };

/** Uniform numbers in (0, 1): a counter, scrambled by MurmurHash3's finaliser. */
function uniformFrom(seed: number): () => number {
  const scramble = (value: number): number => {
    const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
    const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
    return (twice ^ (twice >>> 16)) >>> 0;
  };
  let counter = scramble(seed);
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    return (scramble(counter) + 0.5) / 2 ** 32;
  };
}

export function cultivarName(index: number): string {
  return `C${String(index).padStart(4, '0')}`;
}

export function evenlySpread(cultivars: number, from = 0.35, to = 1.2): number[] {
  return Array.from({ length: cultivars }, (_, at) => to - ((to - from) * at) / (cultivars - 1));
}

export function simulate(simulation: Simulation): LeafRow[] {
  const { means, trials = 1, isolates = 1, replicates = 3, leaves = 6, lost = 0 } = simulation;
  const { checks = means.length, trialSd = 0.04 } = simulation;
  const uniform = uniformFrom(simulation.seed);
  const normal = (sd: number): number =>
    sd * Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  // Blocks are fixed effects, so the true means are those over the blocks that were run.
  const drawn = Array.from({ length: trials * isolates * replicates }, () => normal(SD.block));
  const centre = drawn.reduce((total, effect) => total + effect) / drawn.length;

  const rows: LeafRow[] = [];
  for (const [index, mean] of means.entries()) {
    const cultivar = cultivarName(index);
    const inTrial = Array.from({ length: trials }, () => (trials > 1 ? normal(trialSd) : 0));
    for (const [block, effect] of drawn.entries()) {
      const batch = Math.floor(block / (isolates * replicates));
      if (index >= checks && index % trials !== batch) continue;
      const trial = `T${batch + 1}`;
      const isolate = `I${(Math.floor(block / replicates) % isolates) + 1}`;
      const replicate = String((block % replicates) + 1);
      const level = (mean ?? 0) + effect - centre + inTrial[batch]! + normal(SD.unit);
      for (let leaf = 1; leaf <= leaves; leaf++) {
        const y = mean === null ? normal(0.02) : level + normal(SD.leaf);
        const severity = 100 * Math.sin(Math.min(Math.PI / 2, Math.max(0, y))) ** 2;
        if (uniform() >= lost) rows.push({ trial, cultivar, isolate, replicate, leaf, severity });
      }
    }
  }
  return rows;
}
