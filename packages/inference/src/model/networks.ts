import { createRequire } from 'node:module';
import type { InferenceSession, Tensor } from 'onnxruntime-node';
import type { Picture } from '../grid/grid.ts';
import { type Manifest, readModelFile } from './file.ts';

export type Device = 'cpu' | 'gpu';

/** Three planes of the picture's size, each a probability from 0 to 255. */
export type Chances = [Uint8Array, Uint8Array, Uint8Array];

export interface Model {
  sha256: string;
  manifest: Manifest;
  /** Leaf, core of a blade, seam between two leaves. */
  find(picture: Picture): Promise<Chances>;
  /** Background, healthy, lesion. */
  tissue(picture: Picture): Promise<Chances>;
  /** For each diagnosis, its probability and its Grad-CAM map at a sixteenth of the size. */
  diagnose(leafOnBlack: Picture): Promise<{ chances: Float32Array; heat: Float32Array }>;
}

export async function loadModel(path: string, device: Device = 'cpu'): Promise<Model> {
  // The runtime reads this switch as it loads.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const ort: typeof import('onnxruntime-node') = createRequire(import.meta.url)('onnxruntime-node');
  const { sha256, manifest, graphs } = await readModelFile(path);

  function network(graph: Uint8Array): (picture: Picture) => Promise<Record<string, Tensor>> {
    let session: Promise<InferenceSession> | undefined;
    return async ({ data, width, height }) => {
      session ??= ort.InferenceSession.create(graph, {
        executionProviders: [device === 'gpu' ? 'webgpu' : 'cpu'],
        intraOpNumThreads: 1,
        // Every leaf has a size of its own, so a plan kept for each size would grow without end.
        enableMemPattern: false,
        logSeverityLevel: 3,
      });
      return (await session).run({ pixels: new ort.Tensor('uint8', data, [1, height, width, 3]) });
    };
  }

  function segmenter(graph: Uint8Array): (picture: Picture) => Promise<Chances> {
    const run = network(graph);
    return async (picture) => {
      const planes = (await run(picture)).chances!.data as Uint8Array;
      const size = planes.length / 3;
      return [planes.subarray(0, size), planes.subarray(size, 2 * size), planes.subarray(2 * size)];
    };
  }

  const diagnosis = network(graphs.diagnosis);
  return {
    sha256,
    manifest,
    find: segmenter(graphs.finder),
    tissue: segmenter(graphs.tissue),
    async diagnose(picture) {
      const { chances, heat } = await diagnosis(picture);
      return { chances: chances!.data as Float32Array, heat: heat!.data as Float32Array };
    },
  };
}
