import type { Picture } from '../grid/grid.ts';

/** Drawing text through sharp needs fonts that a server may lack. */
const GLYPHS: Record<string, number[]> = Object.fromEntries(
  Object.entries({
    '0': '.###. #...# #...# #...# #...# #...# .###.',
    '1': '..#.. .##.. ..#.. ..#.. ..#.. ..#.. .###.',
    '2': '.###. #...# ....# ...#. ..#.. .#... #####',
    '3': '####. ....# ....# .###. ....# ....# ####.',
    '4': '...#. ..##. .#.#. #..#. ##### ...#. ...#.',
    '5': '##### #.... ####. ....# ....# #...# .###.',
    '6': '.###. #.... #.... ####. #...# #...# .###.',
    '7': '##### ....# ...#. ..#.. ..#.. .#... .#...',
    '8': '.###. #...# #...# .###. #...# #...# .###.',
    '9': '.###. #...# #...# .#### ....# ....# .###.',
    '.': '..... ..... ..... ..... ..... .##.. .##..',
    ':': '..... .##.. .##.. ..... .##.. .##.. .....',
    '%': '##..# ##..# ...#. ..#.. .#... #..## #..##',
    A: '.###. #...# #...# ##### #...# #...# #...#',
    D: '####. #...# #...# #...# #...# #...# ####.',
    E: '##### #.... #.... ####. #.... #.... #####',
    G: '.###. #...# #.... #.### #...# #...# .###.',
    N: '#...# ##..# ##..# #.#.# #..## #..## #...#',
    R: '####. #...# #...# ####. #.#.. #..#. #...#',
    T: '##### ..#.. ..#.. ..#.. ..#.. ..#.. ..#..',
  }).map(([letter, rows]) => [letter, [...rows].map((dot) => Number(dot === '#'))]),
);
const [PITCH, ROWS, PADDING] = [6, 7, 2];
export const CAPTION_HEIGHT = ROWS + 2 * PADDING;

export function captionWidth(text: string): number {
  return text.length * PITCH - 1 + 2 * PADDING;
}

/** White on black, with its top left corner at (x, y) unless that would leave the picture. */
export function drawCaption(
  picture: Picture,
  text: string,
  x: number,
  y: number,
  dot: number,
): void {
  const width = Math.min(picture.width, captionWidth(text) * dot);
  const height = Math.min(picture.height, CAPTION_HEIGHT * dot);
  const [left, top] = [Math.min(x, picture.width - width), Math.min(y, picture.height - height)];
  for (let down = 0; down < height; down++) {
    const row = Math.floor(down / dot) - PADDING;
    for (let across = 0; across < width; across++) {
      const column = Math.floor(across / dot) - PADDING;
      const inked =
        GLYPHS[text[Math.floor(column / PITCH)] ?? '']?.[row * PITCH + (column % PITCH)];
      const at = 3 * ((top + down) * picture.width + left + across);
      picture.data.fill(inked ? 255 : 20, at, at + 3);
    }
  }
}
