import type { LeafMask } from '#grading';
import type { Grid, Picture } from '../grid/grid.ts';
import type { Model } from '../model/networks.ts';

export interface Diagnosis {
  name: string;
  /** Calibrated probability that the name is right. */
  confidence: number;
}

/** The network takes pure black for "not this leaf", so the leaf itself is never quite black. */
function onBlack(crop: Picture, { cells }: LeafMask): Picture {
  const data = new Uint8Array(crop.data.length);
  for (let at = 0, byte = 0; at < cells.length; at++, byte += 3) {
    if (!cells[at]) continue;
    data[byte] = crop.data[byte]!;
    data[byte + 1] = crop.data[byte + 1] || 1;
    data[byte + 2] = crop.data[byte + 2]!;
  }
  return { ...crop, data };
}

/** The likeliest diagnosis, and the Grad-CAM map of where the evidence for it lies. */
export async function diagnose(
  model: Model,
  crop: Picture,
  mask: LeafMask,
): Promise<{ diagnosis: Diagnosis; heat: Grid<Float32Array> }> {
  const { chances, heat } = await model.diagnose(onBlack(crop, mask));
  const best = chances.indexOf(Math.max(...chances));
  const { width, height } = heat;
  return {
    diagnosis: { name: model.manifest.diagnoses[best]!, confidence: chances[best]! },
    heat: {
      width,
      height,
      data: heat.data.subarray(best * width * height, (best + 1) * width * height),
    },
  };
}
