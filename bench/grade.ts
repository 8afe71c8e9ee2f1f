import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { sharp } from '../packages/inference/src/photo/sharp.ts';
import { cpuSeconds } from './cpu-time.ts';
import { trayJpeg } from './trays.ts';

// Times `leafgrade grade` as a whole process, beside a bare decoding of the same JPEG.

const CASES = [
  { megapixels: 1, leaves: 6, copies: 60 },
  { megapixels: 12, leaves: 8, copies: 40 },
  { megapixels: 12, leaves: 180, copies: 6 },
  { megapixels: 100, leaves: 8, copies: 6 },
];
const root = mkdtempSync(join(tmpdir(), 'leafgrade-bench-'));

async function decodingMs(jpeg: Buffer): Promise<number> {
  const before = process.cpuUsage();
  for (let run = 0; run < 5; run++) await sharp(jpeg).raw().toBuffer();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 5000;
}

function gradingMs(jpeg: Buffer, copies: number, ...options: string[]): number {
  const photos = join(root, 'photos');
  rmSync(photos, { recursive: true, force: true });
  mkdirSync(photos);
  for (let copy = 0; copy < copies; copy++) writeFileSync(join(photos, `${copy}.jpg`), jpeg);
  const command = ['bin/leafgrade.js', 'grade', photos, '--out', join(root, 'out'), ...options];
  return 1000 * cpuSeconds([process.execPath, ...command]);
}

console.log(`CPU milliseconds on ${cpus()[0]?.model}.\n`);
console.log(
  '| Photo | Bare decoding | Each further photo | Ratio | With overlays | One photo from cold |\n|---|---|---|---|---|---|',
);
for (const { megapixels, leaves, copies } of CASES) {
  const jpeg = await trayJpeg(megapixels, leaves);
  // Both batches start every worker, so their difference is the photos alone.
  const few = cpus().length;
  const further = (...options: string[]) =>
    (gradingMs(jpeg, few + copies, ...options) - gradingMs(jpeg, few, ...options)) / copies;
  const [decoding, plain] = [await decodingMs(jpeg), further('--no-overlays')];
  const cells = [
    decoding.toFixed(0),
    plain.toFixed(0),
    (plain / decoding).toFixed(1),
    further().toFixed(0),
    gradingMs(jpeg, 1).toFixed(0),
  ];
  console.log(`| ${megapixels} MP, ${leaves} leaves | ${cells.join(' | ')} |`);
}
rmSync(root, { recursive: true });
