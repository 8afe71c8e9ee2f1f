import { access, constants, mkdir, rename, stat, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { counted, protocolNamed, UserError } from '#grading';
import {
  type Adaptation,
  type Errors,
  InferencePool,
  measuredDiseases,
  shippedModelPath,
} from '#inference';
import type { AdaptOptions } from './command.ts';
import { findCorrections, readClasses } from './corrections.ts';

const FIGURES: [keyof Errors, string, number][] = [
  ['severity', 'Severity error, points', 2],
  ['lesionIou', 'Lesion overlap (IoU), %', 1],
  ['namedRight', 'Disease named right, %', 1],
];

function errorTable({ before, after }: Adaptation): string {
  const line = (label: string, ...cells: string[]) =>
    label.padEnd(30) + cells.map((cell) => cell.padStart(8)).join('');
  const rows = FIGURES.filter(([figure]) => after[figure] !== null).map(([figure, label, digits]) =>
    line(label, ...[before, after].map((errors) => errors[figure]?.toFixed(digits) ?? '-')),
  );
  return [line('On leaves left out of the fit', 'before', 'after'), ...rows].join('\n');
}

/** Fails now, and not after a minute's work. */
async function checkWritable(path: string): Promise<void> {
  try {
    if ((await stat(path).catch(() => null))?.isDirectory()) throw new Error('it is a folder');
    await mkdir(dirname(path), { recursive: true });
    await access(dirname(path), constants.W_OK);
  } catch (error) {
    throw new UserError(`Cannot write to "${path}": ${(error as Error).message}`);
  }
}

export async function adapt(folder: string, options: AdaptOptions): Promise<void> {
  const protocol = protocolNamed(options.protocol);
  const { examples, unpaired } = await findCorrections(folder);
  const classes = await readClasses(folder);
  await checkWritable(options.out);
  for (const name of unpaired)
    console.error(`warning: ${name}: It has no partner, and was not used.`);
  console.log(`Learning from ${counted(examples.length, 'photo')}…`);

  const path = options.model ? resolve(options.model) : shippedModelPath(protocol);
  const pool = new InferencePool(1);
  const adapted = await pool
    .run('adapt', { model: { path, device: 'cpu' }, protocol, examples, classes })
    .finally(() => pool.close());
  await writeFile(`${options.out}.partial`, adapted.bytes);
  await rename(`${options.out}.partial`, options.out);

  for (const warning of adapted.warnings) console.error(`warning: ${warning}`);
  const diseases = measuredDiseases(adapted.manifest, protocol);
  console.log(`\n${errorTable(adapted)}\n`);
  if (diseases.length) console.log(`It names ${diseases.join(', ')}.`);
  if (adapted.manifest.terms) console.log(adapted.manifest.terms);
  console.log(`Fitted to ${counted(adapted.leaves, 'leaf', 'leaves')}: ${options.out}`);
}
