import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { strFromU8, unzipSync } from 'fflate';
import * as z from 'zod/mini';
import { UserError } from '#grading';

const side = z.int().check(z.gte(64), z.lte(2048));
const manifestSchema = z.object({
  format: z.literal(1),
  name: z.string(),
  /** SHA-256 of the model that this one was adapted from. */
  parent: z.nullable(z.string()),
  /** Long side, in pixels, at which the finder first looks at a photo. */
  finderSide: side,
  /** Long side, in pixels, of a simple leaf's crop. */
  cropSide: side,
  tissueClasses: z.array(z.string()).check(z.length(3)),
  /** The plant whose diseases `diagnoses` names. */
  crop: z.string(),
  diagnoses: z.array(z.string()),
});
export type Manifest = z.infer<typeof manifestSchema>;

export interface ModelFile {
  sha256: string;
  manifest: Manifest;
  graphs: Record<'finder' | 'tissue' | 'diagnosis', Uint8Array>;
}

const MAX_ENTRY_BYTES = 500e6;

export function shippedModelPath(): string {
  return createRequire(import.meta.url).resolve('#root/packages/inference/models/potato.lgm');
}

/** A model is a zip of `manifest.json` and one ONNX graph for each network. */
export async function readModelFile(path: string): Promise<ModelFile> {
  try {
    const bytes = await readFile(path);
    const entries = unzipSync(bytes, { filter: (entry) => entry.originalSize <= MAX_ENTRY_BYTES });
    const entry = (name: string) => {
      if (!entries[name]) throw new Error(`it has no ${name}`);
      return entries[name];
    };
    const manifest = manifestSchema.safeParse(JSON.parse(strFromU8(entry('manifest.json'))));
    if (!manifest.success) throw new Error('this version cannot read its manifest');
    return {
      sha256: createHash('sha256').update(bytes).digest('hex'),
      manifest: manifest.data,
      graphs: {
        finder: entry('finder.onnx'),
        tissue: entry('tissue.onnx'),
        diagnosis: entry('diagnosis.onnx'),
      },
    };
  } catch (error) {
    throw new UserError(`Cannot use ${path} as a leafgrade model: ${(error as Error).message}`);
  }
}
