// Nothing here loads sharp or onnxruntime: those stay in the pool's processes.

export type { Adaptation } from './adapt/adapt.ts';
export { checkDiseaseNames, MAX_DISEASES } from './adapt/classes.ts';
export type { Example } from './adapt/corrected.ts';
export type { DrawnTray } from './draw/tray.ts';
export type { Line, MeasuredMask } from './leaf/edit.ts';
export type { Lesion } from './leaf/lesions.ts';
export type { MeasuredLeaf } from './leaf/measure-leaf.ts';
export type { Shape } from './leaf/shape.ts';
export type { MeasuredPhoto } from './measure-photo.ts';
export { readModelFile, shippedModelPath } from './model/file.ts';
export {
  diseasesOf,
  type Errors,
  type Manifest,
  measuredDiseases,
  namingNotice,
} from './model/manifest.ts';
export type { Device } from './model/networks.ts';
export type { SeenLabel } from './photo/label.ts';
export { MAX_FILE_BYTES } from './photo/limits.ts';
export { InferencePool } from './pool/pool.ts';
export type { Graded, ModelChoice } from './pool/worker.ts';
