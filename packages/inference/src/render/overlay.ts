import { LESION, type LeafMask, lesionColour } from '#grading';
import { longSide, type Picture, rescaled, type Size } from '../grid/grid.ts';
import type { MeasuredPhoto } from '../measure-photo.ts';
import { fromRaw } from '../photo/sharp.ts';
import { CAPTION_HEIGHT, captionWidth, drawCaption } from './caption.ts';
import { blankGrid, paintMask } from './masks.ts';

// It occurs on no leaf.
const OUTLINE = [0, 225, 255];
const LESION_TINT = 0.22;

function tint({ data }: Picture, at: number, colour: readonly number[], share: number): void {
  for (let channel = 0; channel < 3; channel++) {
    data[3 * at + channel]! += (colour[channel]! - data[3 * at + channel]!) * share;
  }
}

function drawLeaf(picture: Picture, photo: Size, mask: LeafMask): void {
  const window = rescaled(mask.window, photo, picture);
  const line = longSide(window) > 200 && longSide(picture) > 800 ? 2 : 1;
  // A blank frame around the leaf saves checking for the edge at every pixel.
  const framed = blankGrid({ width: window.width + 2 * line, height: window.height + 2 * line });
  paintMask(framed, { ...mask, window: { ...window, x: line, y: line } });
  const { data: cells, width } = framed;
  for (let y = 0; y < window.height; y++) {
    for (let x = 0; x < window.width; x++) {
      const at = (y + line) * width + x + line;
      if (!cells[at]) continue;
      const least = Math.min(
        cells[at - line]!,
        cells[at + line]!,
        cells[at - line * width]!,
        cells[at + line * width]!,
      );
      const pixel = (window.y + y) * picture.width + window.x + x;
      if (least === 0) tint(picture, pixel, OUTLINE, 1);
      else if (cells[at]! >= LESION)
        tint(picture, pixel, lesionColour(cells[at]!), least < cells[at]! ? 1 : LESION_TINT);
    }
  }
}

/** Draws outlines, lesions, and each leaf's number and severity over `overview`, which it alters. */
export function overlayJpeg(photo: MeasuredPhoto, overview: Picture): Promise<Buffer> {
  for (const { mask } of photo.leaves) drawLeaf(overview, photo, mask);
  for (const [index, leaf] of photo.leaves.entries()) {
    const box = rescaled(leaf.box, photo, overview);
    const full = `${index + 1}: ${leaf.severityPercent.toFixed(1)}%`;
    const text = captionWidth(full) <= longSide(box) ? full : `${index + 1}`;
    const dot = Math.max(1, Math.min(3, Math.round(longSide(overview) / 600), longSide(box) >> 6));
    drawCaption(overview, text, box.x, Math.max(0, box.y - CAPTION_HEIGHT * dot), dot);
  }
  return fromRaw(overview).jpeg({ quality: 85, optimiseCoding: false }).toBuffer();
}
