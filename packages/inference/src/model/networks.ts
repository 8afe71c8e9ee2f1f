import { createRequire } from 'node:module';
import type { InferenceSession, Tensor } from 'onnxruntime-node';
import type { Picture } from '../grid/grid.ts';
import { type ModelFile, readModelFile } from './file.ts';
import { withHead } from './head.ts';
import { type Chances, type FeatureMap, planesOf, type Tissue } from './tissue.ts';

export type Device = 'cpu' | 'gpu';

export interface Model extends ModelFile {
  /** Leaf, core of a blade, seam between two leaves, and perhaps whether the scene is foliage. */
  find(picture: Picture): Promise<Chances>;
  tissue(picture: Picture): Promise<Tissue>;
  /** The tissue network alone, without what a lab has taught it. */
  untaughtTissue(picture: Picture): Promise<Tissue>;
  /** For each diagnosis, its probability and its Grad-CAM map. */
  diagnose(leafOnBlack: Picture): Promise<{ chances: Float32Array; heat: FeatureMap }>;
}

function asMap({ dims, data }: Tensor): FeatureMap {
  return { channels: dims[1]!, height: dims[2]!, width: dims[3]!, data: data as Float32Array };
}

function asPlanes({ dims, data }: Tensor): Chances {
  return planesOf(data as Uint8Array, dims[2]! * dims[3]!) as Chances;
}

export async function loadModel(path: string, device: Device = 'cpu'): Promise<Model> {
  // The runtime reads this switch as it loads.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const ort: typeof import('onnxruntime-node') = createRequire(import.meta.url)('onnxruntime-node');
  const file = await readModelFile(path);
  const { graphs, head } = file;

  /** Gives the outputs that `wanted` passes. Copying the others out would cost time. */
  function network(graph: Uint8Array) {
    let loading: Promise<InferenceSession> | undefined;
    return async ({ data, width, height }: Picture, wanted = (_: string) => true) => {
      loading ??= ort.InferenceSession.create(graph, {
        executionProviders: [device === 'gpu' ? 'webgpu' : 'cpu'],
        intraOpNumThreads: 1,
        // Every leaf has a size of its own, so a plan kept for each size would grow without end.
        enableMemPattern: false,
        logSeverityLevel: 3,
      });
      const session = await loading;
      const pixels = new ort.Tensor('uint8', data, [1, height, width, 3]);
      return session.run({ pixels }, session.outputNames.filter(wanted));
    };
  }

  const [finder, tissue] = [network(graphs.finder), network(graphs.tissue)];
  const diagnosis = network(graphs.diagnosis);

  async function readTissue(picture: Picture, withFeatures: boolean): Promise<Tissue> {
    const wanted = (name: string) => withFeatures || !name.startsWith('features');
    const { chances, diseases, ...features } = await tissue(picture, wanted);
    return {
      crop: picture,
      chances: asPlanes(chances!),
      diseases: diseases ? asPlanes(diseases) : [],
      features: Object.keys(features)
        .sort()
        .map((name) => asMap(features[name]!)),
    };
  }

  return {
    ...file,
    find: async (picture) => asPlanes((await finder(picture)).chances!),
    async tissue(picture) {
      const read = await readTissue(picture, head !== undefined);
      return head ? withHead(head, read) : read;
    },
    untaughtTissue: (picture) => readTissue(picture, true),
    async diagnose(picture) {
      const { chances, heat } = await diagnosis(picture);
      return { chances: chances!.data as Float32Array, heat: asMap(heat!) };
    },
  };
}
