import { HEALTHY, LESION } from '#grading';
import type { Picture } from '../grid/grid.ts';
import { type CorrectedLeaf, ELSEWHERE } from './corrected.ts';

export interface View {
  crop: Picture;
  truth: Uint8Array;
  /** Whether its lesions have other colours, and so say nothing of which disease they are. */
  recoloured: boolean;
}

type Random = () => number;

const isLesion = (value: number) => value >= LESION && value !== ELSEWHERE;
const between = (random: Random, low: number, high: number) => low + random() * (high - low);

/** One of the eight ways to mirror and turn a picture. */
function turned({ crop, truth }: CorrectedLeaf, way: number) {
  const [width, height] = way & 4 ? [crop.height, crop.width] : [crop.width, crop.height];
  const [data, values] = [new Uint8Array(crop.data.length), new Uint8Array(truth.length)];
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      const [across, down] = [way & 1 ? width - 1 - x : x, way & 2 ? height - 1 - y : y];
      const from = way & 4 ? across * crop.width + down : down * crop.width + across;
      values[at] = truth[from]!;
      for (let channel = 0; channel < 3; channel++) {
        data[3 * at + channel] = crop.data[3 * from + channel]!;
      }
    }
  }
  return { crop: { width, height, data }, truth: values };
}

function meanColour({ crop, truth }: Omit<View, 'recoloured'>, counts: (value: number) => boolean) {
  const places = [...truth.keys()].filter((at) => counts(truth[at]!));
  return [0, 1, 2].map(
    (channel) => places.reduce((sum, at) => sum + crop.data[3 * at + channel]!, 0) / places.length,
  );
}

/** Makes lesions lighter and fainter, in place: young ones are what ten leaves most often lack. */
function paleLesions(view: Omit<View, 'recoloured'>, random: Random): void {
  const { crop, truth } = view;
  const [green, lesion] = [
    meanColour(view, (value) => value === HEALTHY),
    meanColour(view, isLesion),
  ];
  const contrast = (green[0]! + green[1]! + green[2]!) / (1 + lesion[0]! + lesion[1]! + lesion[2]!);
  if (Number.isNaN(contrast)) return;
  const gain = Math.max(1, 1.4 * contrast) ** random() * between(random, 1, 1.25);
  const fade = between(random, 0, 0.55);
  const around = [0, -1, 1, -crop.width, crop.width];
  for (let at = 0; at < truth.length; at++) {
    let share = 0;
    for (const step of around) if (isLesion(truth[at + step] ?? 0)) share += 1 / around.length;
    for (let channel = 0; share && channel < 3; channel++) {
      const level = crop.data[3 * at + channel]!;
      const paled = Math.min(255, level * gain) * (1 - fade) + green[channel]! * fade;
      crop.data[3 * at + channel] = level + share * (paled - level);
    }
  }
}

/** Another lamp and camera, in place. */
function relight({ data }: Picture, random: Random): void {
  const factor = (low: number, high: number) => Math.exp(between(random, low, high));
  const [light, warmth, gamma] = [factor(-0.3, 0.3), factor(-0.08, 0.08), factor(-0.5, 0.35)];
  const [red, green, blue] = [warmth, factor(-0.03, 0.03), 1 / warmth].map((gain) =>
    Float32Array.from(
      { length: 256 },
      (_, level) => 255 * Math.min(1, (level * light * gain) / 255) ** gamma,
    ),
  );
  const saturation = factor(-0.4, 0.3);
  const clamped = new Uint8ClampedArray(data.buffer);
  for (let at = 0; at < data.length; at += 3) {
    const levels = [red![data[at]!]!, green![data[at + 1]!]!, blue![data[at + 2]!]!] as const;
    const grey = (levels[0] + levels[1] + levels[2]) / 3;
    for (let channel = 0; channel < 3; channel++) {
      clamped[at + channel] = grey + saturation * (levels[channel]! - grey);
    }
  }
}

/** The leaf as it might also have looked. The first two views keep its colours. */
export function viewOf(leaf: CorrectedLeaf, index: number, random: Random): View {
  const view = turned(leaf, index % 8);
  const recoloured = index >= 5;
  if (recoloured) paleLesions(view, random);
  if (index >= 2) relight(view.crop, random);
  return { ...view, recoloured };
}
