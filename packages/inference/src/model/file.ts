import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { type Protocol, UserError } from '#grading';
import { type Head, headSchema } from './head.ts';
import { type Manifest, manifestSchema } from './manifest.ts';

export interface ModelParts {
  manifest: Manifest;
  graphs: Record<'finder' | 'tissue' | 'diagnosis', Uint8Array>;
  /** What a lab has taught it. */
  head?: Head;
}

export interface ModelFile extends ModelParts {
  sha256: string;
}

const MAX_ENTRY_BYTES = 500e6;
const POME_FRUITS = ['apple', 'pear'];

/** The model that a protocol uses unless it is given another. With no protocol, the general one. */
export function shippedModelPath(protocol?: Pick<Protocol, 'crop'>): string {
  const name = POME_FRUITS.includes(protocol?.crop ?? '') ? 'apple' : 'potato';
  return createRequire(import.meta.url).resolve(`#root/packages/inference/models/${name}.lgm`);
}

export function sha256Of(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex');
}

/** A model is a zip of `manifest.json`, one ONNX graph for each network, and perhaps `head.json`. */
export async function readModelFile(path: string): Promise<ModelFile> {
  try {
    const bytes = await readFile(path);
    const entries = unzipSync(bytes, { filter: (entry) => entry.originalSize <= MAX_ENTRY_BYTES });
    const entry = (name: string) => {
      if (!entries[name]) throw new Error(`it has no ${name}`);
      return entries[name];
    };
    const json = (name: string): unknown => JSON.parse(strFromU8(entry(name)));
    const manifest = manifestSchema.safeParse(json('manifest.json'));
    if (!manifest.success) throw new Error('this version cannot read its manifest');
    const head = manifest.data.adapted && headSchema.safeParse(json('head.json'));
    if (head && !head.success) throw new Error('this version cannot read its head.json');
    return {
      sha256: sha256Of(bytes),
      manifest: manifest.data,
      graphs: {
        finder: entry('finder.onnx'),
        tissue: entry('tissue.onnx'),
        diagnosis: entry('diagnosis.onnx'),
      },
      head: head?.data,
    };
  } catch (error) {
    throw new UserError(`Cannot use ${path} as a leafgrade model: ${(error as Error).message}`);
  }
}

/** Entries carry a fixed date, so the same parts always give the same SHA-256. */
export function modelBytes({ manifest, graphs, head }: ModelParts): Uint8Array {
  const entries = {
    'manifest.json': strToU8(JSON.stringify(manifest, null, 2)),
    ...Object.fromEntries(Object.entries(graphs).map(([name, graph]) => [`${name}.onnx`, graph])),
    ...(head && { 'head.json': strToU8(JSON.stringify(head)) }),
  };
  return zipSync(entries, { level: 0, mtime: new Date(1980, 0, 2) });
}
