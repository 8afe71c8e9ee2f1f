import { randomNormal } from 'd3-random';
import { type Head, softmax, TISSUES } from '../model/head.ts';
import type { Sample } from './samples.ts';

export type Layers = Pick<Head, 'hidden' | 'output'>;

const HIDDEN = 24;
const STEPS = 1500;
const BATCH = 96;
const RATE = 0.004;
const DECAY = 0.3;
/** Ten leaves never show every look of a disease, so an even-handed head finds too little. */
const LESION_EMPHASIS = 4;
const NAMING_WEIGHT = 0.3;

/** A dense layer that learns by AdamW. Each row of `values` ends in its bias. */
class Layer {
  readonly inputs: number;
  readonly values: Float32Array[];
  private readonly slopes: Float32Array[];
  private readonly moments: Float32Array[];
  private readonly squares: Float32Array[];

  constructor(inputs: number, outputs: number, start: () => number) {
    const rows = () => Array.from({ length: outputs }, () => new Float32Array(inputs + 1));
    this.inputs = inputs;
    this.values = rows().map((row) => row.map(start));
    [this.slopes, this.moments, this.squares] = [rows(), rows(), rows()];
  }

  output(index: number, from: Float32Array): number {
    const [row, count] = [this.values[index]!, this.inputs];
    let sum = row[count]!;
    for (let at = 0; at < count; at++) sum += row[at]! * from[at]!;
    return sum;
  }

  blame(index: number, from: Float32Array, error: number): void {
    const [row, count] = [this.slopes[index]!, this.inputs];
    for (let at = 0; at < count; at++) row[at]! += error * from[at]!;
    row[count]! += error;
  }

  learn(rate: number, step: number): void {
    const [fresh, freshSquare] = [1 - 0.9 ** step, 1 - 0.99 ** step];
    for (const [index, row] of this.values.entries()) {
      const [slopes, moments] = [this.slopes[index]!, this.moments[index]!];
      const squares = this.squares[index]!;
      for (let at = 0; at < row.length; at++) {
        moments[at] = 0.9 * moments[at]! + 0.1 * slopes[at]!;
        squares[at] = 0.99 * squares[at]! + 0.01 * slopes[at]! ** 2;
        const push = moments[at]! / fresh / (Math.sqrt(squares[at]! / freshSquare) + 1e-6);
        row[at]! -= rate * (push + DECAY * row[at]!);
      }
      slopes.fill(0);
    }
  }
}

/** The mean of each input, and the factor that gives it about unit spread. */
function standardisation(samples: Sample[]) {
  const count = samples[0]!.inputs.length;
  const [means, squares] = [new Float64Array(count), new Float64Array(count)];
  for (const { inputs } of samples) {
    for (let at = 0; at < count; at++) {
      means[at]! += inputs[at]! / samples.length;
      squares[at]! += inputs[at]! ** 2 / samples.length;
    }
  }
  // The floor keeps a map that is nearly silent on these leaves from shouting on others.
  const scales = squares.map((square, at) => 1 / Math.sqrt(square - means[at]! ** 2 + 0.002));
  return { means, scales };
}

/** A rare disease is named as carefully as a common one, or nearly. */
function namingWeights(samples: Sample[], diseases: number): number[] {
  const counts = new Array<number>(diseases).fill(0);
  for (const { disease } of samples) if (disease >= 0) counts[disease]!++;
  const most = Math.max(...counts);
  return counts.map((count) => NAMING_WEIGHT * Math.sqrt(most / (count || 1)));
}

/** Fits a head by cross-entropy. It starts at zero, which is the network as it was. */
export function fitHead(samples: Sample[], random: () => number): Layers {
  const { means, scales } = standardisation(samples);
  const outputs = samples[0]!.logits.length;
  const naming = namingWeights(samples, outputs - TISSUES);
  const first = new Layer(
    means.length,
    HIDDEN,
    randomNormal.source(random)(0, means.length ** -0.5),
  );
  const second = new Layer(HIDDEN, outputs, () => 0);
  const [inputs, hidden] = [new Float32Array(means.length), new Float32Array(HIDDEN)];
  const errors = new Float64Array(outputs);

  function study(sample: Sample): void {
    for (let at = 0; at < inputs.length; at++) {
      inputs[at] = (sample.inputs[at]! - means[at]!) * scales[at]!;
    }
    for (let unit = 0; unit < HIDDEN; unit++)
      hidden[unit] = Math.max(0, first.output(unit, inputs));
    for (let at = 0; at < outputs; at++)
      errors[at] = sample.logits[at]! + second.output(at, hidden);
    softmax(errors, 0, TISSUES);
    softmax(errors, TISSUES, outputs);
    for (let at = 0; at < outputs; at++) {
      errors[at] =
        at < TISSUES
          ? (errors[at]! - sample.tissue[at]!) *
            sample.weight *
            (1 + LESION_EMPHASIS * sample.tissue[2]!)
          : (errors[at]! - Number(at - TISSUES === sample.disease)) * (naming[sample.disease] ?? 0);
      second.blame(at, hidden, errors[at]!);
    }
    for (let unit = 0; unit < HIDDEN; unit++) {
      if (!hidden[unit]) continue;
      let error = 0;
      for (let at = 0; at < outputs; at++) error += errors[at]! * second.values[at]![unit]!;
      first.blame(unit, inputs, error);
    }
  }

  for (let step = 1; step <= STEPS; step++) {
    for (let drawn = 0; drawn < BATCH; drawn++)
      study(samples[Math.floor(random() * samples.length)]!);
    for (const layer of [first, second]) layer.learn(RATE * (1 - step / (STEPS + 1)), step);
  }

  // The standardisation is folded into the first layer.
  const weights = first.values.map((row) => Array.from(scales, (scale, at) => scale * row[at]!));
  const biases = weights.map((row, unit) =>
    row.reduce((bias, weight, at) => bias - weight * means[at]!, first.values[unit]!.at(-1)!),
  );
  return {
    hidden: { weights, biases },
    output: {
      weights: second.values.map((row) => Array.from(row.subarray(0, HIDDEN))),
      biases: second.values.map((row) => row[HIDDEN]!),
    },
  };
}
