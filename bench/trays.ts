import { trayOf } from '../packages/inference/src/draw/testing.ts';
import { drawTray } from '../packages/inference/src/draw/tray.ts';
import { fromRaw } from '../packages/inference/src/photo/sharp.ts';

export function trayJpeg(megapixels: number, leaves: number): Promise<Buffer> {
  const severities = Array.from({ length: leaves }, (_, index) => (index * 37) % 80);
  const tray = drawTray(trayOf(severities, 1, { pitch: Math.round(2400 / Math.sqrt(leaves)) }));
  const width = Math.round(Math.sqrt((1e6 * megapixels * tray.width) / tray.height));
  return fromRaw(tray).resize(width).jpeg({ quality: 92 }).toBuffer();
}
