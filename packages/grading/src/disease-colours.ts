import { LESION } from './severity.ts';

type Colour = readonly [red: number, green: number, blue: number];

// They stand out from green and from cyan outlines, and differ in lightness as well as hue.
const COLOURS: readonly Colour[] = [
  [225, 0, 160],
  [30, 80, 255],
  [255, 255, 255],
  [255, 30, 20],
  [255, 235, 0],
  [180, 140, 255],
  [255, 140, 0],
  [0, 0, 0],
];

/** The colour in which lesions of this mask value are drawn. */
export function lesionColour(maskValue: number): Colour {
  return COLOURS[(maskValue - LESION) % COLOURS.length] as Colour;
}
